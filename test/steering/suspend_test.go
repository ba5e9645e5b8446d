package steering

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestSuspensionStopsEveryWriteAndResumingCatchesUp(t *testing.T) {
	for _, kind := range []string{"policy", "member"} {
		t.Run(kind, func(t *testing.T) {
			member, witness := fleet.Members[0], fleet.Members[1]
			register(t, member, nil)
			register(t, witness, nil)
			name := "suspended-" + kind
			hub, in := fleet.HubCluster.For(t), member.For(t)
			trigger := func(suffix string) testbed.Ref {
				return testbed.RefOf(in.Apply(fmt.Sprintf(
					`{apiVersion: v1, kind: ServiceAccount, metadata: {namespace: default, name: %s-%s, labels: {%[1]s: "yes"}}}`, name, suffix)))
			}
			downstream := func(suffix string) testbed.Ref { return testbed.ConfigMap("default", name+"-"+suffix) }
			policy := apply(t, fmt.Sprintf(`
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata: {name: %[1]s}
spec:
  evaluation: {synchronize: {enabled: true}}
  matchConstraints:
    objectSelector: {matchLabels: {%[1]s: "yes"}}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [serviceaccounts], operations: [CREATE]}]
  generate:
    - expression: |
        generator.apply("default", [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": object.metadata.name}, "data": {"value": "kept"}}])`, name))
			apply(t, settings(name+"-witness", `"kept"`, "clusterSelector: {matchLabels: {testbed/name: "+witness.Name+"}}"))
			hub.Await(policy, testbed.Ready)
			trigger("edited")
			gone := trigger("gone")
			in.Await(downstream("edited"))
			in.Await(downstream("gone"))

			suspended := map[string]testbed.Ref{"policy": policy, "member": testbed.MemberCluster(member.Name)}[kind]
			hub.Patch(suspended, "spec: {suspend: true}")
			hub.Await(policy, testbed.NotReady(v1.ReasonSuspended))
			before := len(in.Requests().WriteAttempts())
			in.Patch(downstream("edited"), "data: {value: mine}")
			in.Delete(gone)
			trigger("new")

			// Another member is served meanwhile, both before and after a restart.
			witnessed := testbed.ConfigMap("default", name+"-witness")
			witness.For(t).Await(witnessed)
			enforces(t, witness, witnessed, "kept")
			fleet.Hub.Kill()
			require.NoError(t, fleet.Hub.Start())
			enforces(t, witness, witnessed, "kept")
			require.Len(t, in.Requests().WriteAttempts(), before)

			hub.Patch(suspended, "spec: {suspend: false}")
			in.Await(downstream("edited"), value("kept"))
			in.Await(downstream("new"))
			in.AwaitGone(downstream("gone"))
			hub.Await(policy, testbed.Ready)
		})
	}
}
