package fleet

import (
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide/ledger"
)

func TestHandOverSetsNoRecordBack(t *testing.T) {
	status := func(cluster string, served ledger.Record, kinds ...string) v1.PolicyAssignmentStatus {
		s := v1.PolicyAssignmentStatus{ClusterID: cluster, Ledger: v1.Ledger{Triggers: served.Encode()}}
		for _, kind := range kinds {
			s.Kinds = append(s.Kinds, metav1.GroupVersionResource{Resource: kind})
		}
		return s
	}
	owner := status("here", ledger.Record{1: 20}, "secrets")
	for name, c := range map[string]struct{ other, want v1.PolicyAssignmentStatus }{
		"behind":          {status("here", ledger.Record{1: 10}), owner},
		"ahead":           {status("here", ledger.Record{1: 30, 2: 30}), status("here", ledger.Record{1: 30, 2: 30}, "secrets")},
		"another kind":    {status("here", nil, "configmaps"), status("here", ledger.Record{1: 20}, "configmaps", "secrets")},
		"another cluster": {status("there", ledger.Record{2: 30}, "configmaps"), owner},
	} {
		require.Equal(t, c.want, withRecordsOf(owner, c.other), name)
	}
}
