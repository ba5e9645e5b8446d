package fleet

import (
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

func TestHandOverSetsNoRecordBack(t *testing.T) {
	status := func(cluster string, before int64, pending, served []string, kinds ...string) v1.PolicyAssignmentStatus {
		s := v1.PolicyAssignmentStatus{ClusterID: cluster}
		s.Ledger.Events = v1.Mark{ServedBefore: metav1.Unix(before, 0), Pending: pending, Served: served}
		for _, kind := range kinds {
			s.Kinds = append(s.Kinds, metav1.GroupVersionResource{Resource: kind})
		}
		return s
	}
	type tokens = []string
	owner := status("here", 20, tokens{"p"}, tokens{"s"}, "secrets")
	for name, c := range map[string]struct{ other, want v1.PolicyAssignmentStatus }{
		"behind":          {status("here", 10, tokens{"q"}, tokens{"t"}), owner},
		"level":           {status("here", 20, tokens{"q"}, tokens{"t"}), status("here", 20, tokens{"p"}, tokens{"s", "t"}, "secrets")},
		"ahead":           {status("here", 30, tokens{"q"}, tokens{"t"}), status("here", 30, tokens{"p", "q"}, tokens{"s", "t"}, "secrets")},
		"another kind":    {status("here", 10, nil, nil, "configmaps"), status("here", 20, tokens{"p"}, tokens{"s"}, "configmaps", "secrets")},
		"another cluster": {status("there", 30, nil, nil, "configmaps"), owner},
	} {
		require.Equal(t, c.want, withRecordsOf(owner, c.other), name)
	}
}
