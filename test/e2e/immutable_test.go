package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

const recreating = `recreateOnImmutable: true`

// binding generates a RoleBinding of a role to one subject of a kind.
func binding(role, subjectKind string) string {
	return template(`
		apiVersion: rbac.authorization.k8s.io/v1
		kind: RoleBinding
		metadata: {namespace: $ID, name: binding}
		roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: ` + role + `}
		subjects: [{apiGroup: rbac.authorization.k8s.io, kind: ` + subjectKind + `, name: someone}]`)
}

func TestImmutableFieldIsReportedAndReplacedOnlyOnRequest(t *testing.T) {
	s := begin(t)
	downstream := ref(rbac+"RoleBinding", s.id, "binding")
	s.enforce(binding("view", "User"))
	s.addTrigger("a")
	original := s.one.Await(downstream)

	s.submit(binding("edit", "User"))
	s.awaitPolicy(testbed.Problem(v1.ReasonImmutable, "roleRef"))
	s.one.Verify(downstream, testbed.Unchanged(original))

	s.enforce(binding("edit", "User"), recreating)
	s.one.Await(downstream, testbed.Has(`roleRef: {name: edit}`))
	s.one.settle()
	assert.Len(t, s.one.writes(downstream).Verb("delete"), 1)
}

func TestInvalidObjectNeverCostsTheLiveOne(t *testing.T) {
	s := begin(t)
	downstream := ref(rbac+"RoleBinding", s.id, "binding")
	s.enforce(binding("view", "User"), recreating)
	s.addTrigger("a")
	original := s.one.Await(downstream)

	for _, role := range []string{"view", "edit"} {
		s.submit(binding(role, "Nonsense"), recreating)
		s.awaitPolicy(testbed.NotReady("", "subjects[0].kind"))
		s.one.Verify(downstream, testbed.Unchanged(original))
	}
}

func TestStatefulObjectIsNotRecreated(t *testing.T) {
	s := begin(t)
	claim := ref("v1/PersistentVolumeClaim", s.id, "claim")
	s.enforce(recreating, template(`
		apiVersion: v1
		kind: PersistentVolumeClaim
		metadata: {namespace: $ID, name: claim}
		spec: {storageClassName: (( object.data.value )), accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}`))
	s.addTrigger("a")
	s.one.Await(claim)
	s.one.edit(s.trigger("a"), value("second"))
	s.awaitPolicy(testbed.Problem(v1.ReasonImmutable, "prune.stateful"))
	assert.Empty(t, s.one.requests(claim).Verb("delete"))
}
