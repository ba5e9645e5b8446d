package policy

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

func TestNamesOfPredecessorsAreDroppedUnlessTheyAreReplacedOrStillInUse(t *testing.T) {
	named := func(name string, replaces ...string) *v1.GeneratingPolicy {
		return &v1.GeneratingPolicy{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: v1.PolicySpec{Replaces: replaces}}
	}
	going, elsewhere := named("first"), named("second", "first")
	going.DeletionTimestamp, elsewhere.Namespace = new(metav1.Now()), "tenant"
	for name, test := range map[string]struct {
		replaces []string
		others   []*v1.GeneratingPolicy
		dropped  []string
	}{
		"a first rename":             {[]string{"second"}, []*v1.GeneratingPolicy{named("second")}, nil},
		"a second rename":            {[]string{"second"}, []*v1.GeneratingPolicy{named("second", "first")}, []string{"first"}},
		"both names are replaced":    {[]string{"second", "first"}, []*v1.GeneratingPolicy{named("second", "first")}, nil},
		"the first still runs":       {[]string{"second"}, []*v1.GeneratingPolicy{named("second", "first"), named("first")}, nil},
		"the first is being deleted": {[]string{"second"}, []*v1.GeneratingPolicy{named("second", "first"), going}, []string{"first"}},
		"another namespace's":        {[]string{"second"}, []*v1.GeneratingPolicy{elsewhere}, nil},
	} {
		assert.ElementsMatch(t, test.dropped, DroppedNames(named("third", test.replaces...), nil, test.others), name)
	}
}
