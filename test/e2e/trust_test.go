package e2e

import (
	"errors"
	"fmt"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestTextFromATriggerStaysText(t *testing.T) {
	s := begin(t)
	s.enforce(template(`
		apiVersion: v1
		kind: ConfigMap
		metadata: {namespace: $ID, name: (( variables.name ))}
		data:
		  whole: (( object.metadata.annotations.text ))
		  quoted: "before (( object.metadata.annotations.text )) after"
		  block: |
		    (( object.metadata.annotations.text ))`))
	texts := []string{
		"x\n---\napiVersion: v1\nkind: Secret\nmetadata: {namespace: " + s.id + ", name: injected}",
		"x\ninjected: key", `(( cluster.id ))`, `\(( 1 )) ))`, `" ' # : &a *a !!binary {[`, "true", "0123", "null",
	}
	for i, text := range texts {
		name := strconv.Itoa(i)
		s.addTrigger(name, fmt.Sprintf(`metadata: {annotations: {text: %q}}`, text))
		assert.Equal(t, map[string]any{"whole": text, "quoted": "before " + text + " after", "block": text},
			testbed.Field(s.one.Await(s.output(name)), "data"))
	}
	s.awaitPolicy(testbed.Ready, testbed.Has(fmt.Sprintf(`status: {downstreams: %d}`, len(texts))))
	s.one.VerifyAbsent(testbed.Secret(s.id, "injected"))
}

func TestHubIsReadOnlyInItsSourceNamespaces(t *testing.T) {
	t.Parallel()
	for name, read := range map[string]string{
		"a member's credentials": `hub.get("v1", "secrets", "fleetgen-system", "member-1")`,
		"the hub's namespace":    `hub.list("v1", "secrets", "fleetgen-system")`,
		"another namespace":      `hub.get("v1", "secrets", "default", "$ID")`,
		"every namespace":        `hub.list("v1", "secrets", "")`,
		"a cluster-scoped kind":  `hub.get("fleetgen.io/v1", "memberclusters", "fleetgen-sources", "member-1")`,
	} {
		t.Run(name, func(t *testing.T) {
			s := begin(t)
			s.hub.put(testbed.Secret("default", s.id))
			s.enforce(valued(`json.marshal(` + read + `)`))
			s.addTrigger("a")
			s.awaitPolicy(testbed.NotReady(""), testbed.Has(`status: {failedTriggers: 1}`))
			s.one.VerifyAbsent(s.output("a"))
		})
	}
}

func TestRegistrationInASourceNamespaceIsStillNoSource(t *testing.T) {
	useFlags(t, "--source-namespaces="+testbed.SourceNamespace+","+testbed.HubNamespace)
	s := beginAlone(t)
	s.putOnHub(testbed.ConfigMap(testbed.HubNamespace, s.output("a").Name), value("first"))
	s.enforce(cloning("hub", testbed.HubNamespace))
	s.serve("a")

	s.submit(expression(`generator.apply("$ID", [hub.get("v1", "secrets", "fleetgen-system", "member-2")])`))
	s.awaitPolicy(testbed.NotReady(""), func(policy *testbed.Object) error {
		if testbed.Field(policy, "status", "problems") == nil {
			return errors.New("no problem is reported")
		}
		return nil
	})
	s.one.VerifyAbsent(testbed.Secret(s.id, "member-2"))
}
