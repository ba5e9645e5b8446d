package e2e

import (
	"context"

	"github.com/fleetgen/fleetgen/test/testbed"
)

// sentinels is the namespace of the sentinel policy's triggers and downstreams.
const sentinels = "sentinels"

func installSentinel(ctx context.Context) error {
	err := fleet.HubCluster.Apply(ctx, `
		apiVersion: fleetgen.io/v1
		kind: GeneratingPolicy
		metadata: {name: sentinel}
		spec:
		  evaluation: {synchronize: {enabled: true}}
		  matchConstraints:
		    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE]}]
		    objectSelector: {matchLabels: {trigger: sentinel}}
		  generate:
		    - template:
		        interpolate: cel
		        value: "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: `+sentinels+`, name: (( object.metadata.name ))-seen}}"`)
	if err != nil {
		return err
	}
	_, err = fleet.HubCluster.Await(ctx, testbed.Policy("sentinel"), testbed.Ready)
	return err
}

// settle lets a test show that something did not happen in a member. It has the hub generate, repair and prune an
// object there, one after another, through the watches and the queue that any earlier change went through.
func (c site) settle() {
	c.t.Helper()
	name := uniqueName()
	seen := testbed.ConfigMap(sentinels, name+"-seen")
	c.put(testbed.ConfigMap(sentinels, name), `metadata: {labels: {trigger: sentinel}}`)
	c.Await(seen)
	c.Delete(seen)
	c.Await(seen)
	c.Delete(testbed.ConfigMap(sentinels, name))
	c.AwaitGone(seen)
}
