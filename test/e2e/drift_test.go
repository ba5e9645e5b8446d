package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestAddedIngressRuleIsRemovedWhateverItsFieldManager(t *testing.T) {
	s := begin(t)
	deny := ref("networking.k8s.io/v1/NetworkPolicy", s.id, "deny")
	s.enforce(inBothMembers, template(`
		apiVersion: networking.k8s.io/v1
		kind: NetworkPolicy
		metadata: {namespace: $ID, name: deny}
		spec: {podSelector: {}, policyTypes: [Ingress]}`))
	for _, member := range s.members() {
		s.addTriggerIn(member, "a")
		original := member.Await(deny)
		for _, manager := range []string{"kubectl-edit", "kube-controller-manager", v1.ManagedBy} {
			allowAll := client.RawPatch(types.MergePatchType, []byte(`{"spec": {"ingress": [{}]}}`))
			require.NoError(t, member.Cluster.Client.Patch(t.Context(), deny.Object(), allowAll, client.FieldOwner(manager)))
			member.Await(deny, testbed.Has(`spec: {ingress: null}`), testbed.SameAs(original))
		}
	}
}

func TestEditedDownstreamIsRevertedInPlace(t *testing.T) {
	forEach(t, everyOrigin, func(_ *testing.T, s *scenario) {
		s.enforce()
		original := s.serve("a")
		for _, edit := range []string{value("edited"), `data: {added: key}`, `data: null`} {
			s.one.edit(s.output("a"), edit)
			s.one.Await(s.output("a"), testbed.Has(`data: {value: first, added: null}`), testbed.SameAs(original))
		}
	})
}

func TestDeletedDownstreamReturnsEveryTime(t *testing.T) {
	s := begin(t)
	s.enforce(rule("configmaps", "CREATE"))
	s.serve("a")
	for range 4 {
		s.one.Delete(s.output("a"))
		s.one.Await(s.output("a"), hasValue("first"))
	}
}

func TestStrippedLabelsAreRestoredInPlace(t *testing.T) {
	s := begin(t)
	s.enforce()
	original := s.serve("a")
	s.one.edit(s.output("a"), `metadata: {labels: null}`)
	restored := s.one.Await(s.output("a"), testbed.Has(`metadata: {labels: {fleetgen.io/policy: `+s.id+`}}`), testbed.SameAs(original))
	assert.Equal(t, original.GetLabels(), restored.GetLabels())
}

func TestDownstreamThatIsReplacedWithoutItsMarksIsRepairedInPlace(t *testing.T) {
	s := begin(t)
	s.enforce()
	original := s.serve("a")
	require.NoError(t, s.one.Cluster.Client.Update(t.Context(), s.one.object(s.output("a"), value("edited"))))
	repaired := s.one.Await(s.output("a"), hasValue("first"), testbed.SameAs(original))
	assert.Equal(t, original.GetAnnotations(), repaired.GetAnnotations())
}

func TestRepairKeepsOtherPeoplesMetadataAndLeavesAnEvent(t *testing.T) {
	const theirs = `metadata: {labels: {theirs: kept}, annotations: {theirs: kept}, finalizers: [example.com/theirs]}`
	s := begin(t)
	s.enforce()
	s.serve("a")
	s.one.edit(s.output("a"), theirs+"\n"+value("edited"))
	s.one.Await(s.output("a"), hasValue("first"), testbed.Has(theirs))
	s.one.awaitEvent(s.id, func(e corev1.Event) bool {
		return e.InvolvedObject.Name == s.output("a").Name && e.Reason == "Repaired"
	})
}

func TestServerSideApplyOwnsOnlyDeclaredFields(t *testing.T) {
	s := begin(t)
	s.enforce(serverSideApply)
	original := s.serve("a")
	s.one.edit(s.output("a"), `data: {value: edited, added: key}`)
	s.one.Await(s.output("a"), testbed.Has(`data: {value: first, added: key}`), testbed.SameAs(original))
}

func TestServerSideApplyRemovesAFieldThatIsNoLongerDeclared(t *testing.T) {
	s := begin(t)
	s.enforce(serverSideApply)
	s.serve("a")
	s.enforce(serverSideApply, template(`{apiVersion: v1, kind: ConfigMap, metadata: {namespace: $ID, name: $ID-a}, data: {other: key}}`))
	s.one.Await(s.output("a"), testbed.Has(`data: {value: null, other: key}`))
}

func TestIgnoredFieldIsSetAtCreationAndThenLeft(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{`useServerSideApply: false`, serverSideApply} {
		t.Run(mode, func(t *testing.T) {
			s := begin(t)
			s.enforce(mode, `ignoreFields: [/data/value]`, template(`
				{apiVersion: v1, kind: ConfigMap, metadata: {namespace: $ID, name: $ID-a}, data: {value: first, fixed: ours}}`))
			s.serve("a")
			s.one.edit(s.output("a"), `data: {value: theirs, fixed: theirs}`)
			s.one.Await(s.output("a"), testbed.Has(`data: {value: theirs, fixed: ours}`))
		})
	}
}
