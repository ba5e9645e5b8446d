package policy

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

func TestPolicyOfALegacyRuleOrphansUnlessTheHubDeletedIt(t *testing.T) {
	for name, annotations := range map[string]map[string]string{
		"no note":                nil,
		"a note from its backup": {v1.AnnotationRuleRemoved: "earlier"},
	} {
		hosted := &v1.GeneratingPolicy{ObjectMeta: metav1.ObjectMeta{
			UID: "uid", DeletionTimestamp: new(metav1.Now()), Labels: map[string]string{v1.LabelLegacyPolicy: "p"}, Annotations: annotations,
		}}
		s := situation{policy: hosted, assignments: []v1.PolicyAssignment{{Spec: v1.PolicyAssignmentSpec{PolicyUID: hosted.UID}}}}
		orphans, err := new(Controller).orphansByRequest(t.Context(), s)
		assert.NoError(t, err, name)
		assert.True(t, orphans, name)
	}
}
