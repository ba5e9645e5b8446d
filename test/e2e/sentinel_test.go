package e2e

import (
	"context"
	"fmt"
	"testing"
	"time"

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

// settle lets a test show that something did not happen in a member. It returns once the hub has heard of earlier
// changes there, and has finished all the work that they made due.
func (c site) settle() {
	c.t.Helper()
	c.passSentinel()
	heard := time.Now()
	testbed.Eventually(c.t, func() error {
		since := time.Since(heard)
		metrics, err := fleet.Hub.Metrics(c.t.Context())
		if err != nil {
			return err
		}
		lag, found := metrics[fmt.Sprintf("fleetgen_queue_lag_seconds{member=%q}", c.name)]
		if !found || lag > since.Seconds() {
			return fmt.Errorf("the hub has yet to finish work in %s that has been due for %.1f s", c.name, lag)
		}
		return nil
	})
}

// passSentinel has the hub generate, repair and prune an object, one after another, over the connection that the events
// of any earlier change came by.
func (c site) passSentinel() {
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

func TestSettleWaitsForAWriteThatIsUnderWay(t *testing.T) {
	s := beginAlone(t)
	s.enforce()
	s.one.Mutate(s.id, func(object *testbed.Object, _ bool) {
		if testbed.RefOf(object) == s.output("slow") {
			time.Sleep(3 * time.Second)
		}
	})
	s.addTrigger("slow")
	s.one.settle()
	s.one.Verify(s.output("slow"))
}
