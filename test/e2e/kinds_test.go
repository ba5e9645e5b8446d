package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// addKind installs a CRD in the scenario's own API group, and creates a trigger of that kind.
func (s *scenario) addKind(member site, kind string) {
	s.t.Helper()
	plural := strings.ToLower(kind) + "s"
	member.put(ref("apiextensions.k8s.io/v1/CustomResourceDefinition", "", plural+"."+s.id+".example.com"), `
		spec:
		  group: $ID.example.com
		  scope: Namespaced
		  names: {kind: `+kind+`, plural: `+plural+`}
		  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]`)
	member.put(ref(s.id+".example.com/v1/"+kind, s.id, "a"), `metadata: {labels: {trigger: $ID}}`)
}

var namedForItsKind = []string{outputNamed(`object.kind.lowerAscii()`), valued(`"first"`)}

func TestWildcardRuleTakesUpKindsAsTheyArrive(t *testing.T) {
	s := begin(t)
	s.addKind(s.one, "Widget")
	s.enforce(append(namedForItsKind, generateExisting, groupRule("$ID.example.com", "*", "CREATE"))...)
	s.one.Await(s.output("widget"))
	s.addKind(s.one, "Gadget")
	s.one.Await(s.output("gadget"))
}

func TestMissingKindIsReportedAndTakenUpWhenItArrives(t *testing.T) {
	s := begin(t)
	s.submit(append(namedForItsKind, groupRule("$ID.example.com", "widgets", "CREATE"))...)
	s.awaitPolicy(testbed.Problem(v1.ReasonKindMissing, s.one.name, "widgets"))
	s.hub.awaitEvent("default", func(e corev1.Event) bool { return e.InvolvedObject.Name == s.id && e.Reason == v1.ReasonKindMissing })
	s.addKind(s.one, "Widget")
	s.one.Await(s.output("widget"))
	s.awaitPolicy(testbed.Ready)
}

func TestDeclaredStatusIsEnforcedOnceItsKindHasLostTheSubresource(t *testing.T) {
	s := begin(t)
	define := func(subresources string) {
		s.one.put(ref("apiextensions.k8s.io/v1/CustomResourceDefinition", "", "dials."+s.id+".example.com"), `
			spec:
			  group: $ID.example.com
			  scope: Namespaced
			  names: {kind: Dial, plural: dials}
			  versions:
			  - {name: v1, served: true, storage: true, subresources: `+subresources+`,
			     schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}`)
	}
	define(`{status: {}}`)
	s.enforce(template(`{apiVersion: $ID.example.com/v1, kind: Dial, metadata: {namespace: $ID, name: d}, spec: {size: 1}, status: {phase: Open}}`))
	s.addTrigger("a")
	dial := ref(s.id+".example.com/v1/Dial", s.id, "d")
	assert.NotContains(t, s.one.Await(dial).Object, "status")

	define(`{}`)
	s.one.Await(dial, testbed.Has(`status: {phase: Open}`))
	s.one.edit(dial, `status: {phase: Closed}`)
	s.one.Await(dial, testbed.Has(`status: {phase: Open}`))
	s.awaitPolicy(testbed.Ready)
}
