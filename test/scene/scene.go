// Package scene gives a fleet of two members something to see: a rollout under way, a conflict, a held deletion, an exception, and a
// third member that is down.
package scene

import (
	"context"
	"fmt"
	"strings"
	"time"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// Policy returns one that makes an object, given in YAML, in each namespace with the label tier. It runs in the members with the label stage.
func Policy(name, object string, spec ...string) string {
	return fmt.Sprintf(`apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata: {name: %s}
spec:
  clusterSelector: {matchExpressions: [{key: stage, operator: Exists}]}
  evaluation: {synchronize: {enabled: true}, generateExisting: {enabled: true}}
  matchConstraints:
    objectSelector: {matchExpressions: [{key: tier, operator: Exists}]}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [CREATE, UPDATE]}]
  generate: [{template: {interpolate: cel, value: %q}}]
  %s
`, name, strings.Replace(object, "metadata: {", `metadata: {namespace: "(( object.metadata.name ))", `, 1), strings.Join(spec, "\n  "))
}

const (
	denyEgress = `{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: deny-egress}, spec: {podSelector: {}, policyTypes: [Egress]}}`
	podQuota   = `{apiVersion: v1, kind: ResourceQuota, metadata: {name: pods}, spec: {hard: {pods: "%d"}}}`
	proxy      = `{apiVersion: v1, kind: ConfigMap, metadata: {name: old-proxy}, data: {host: proxy.example.com}}`
	waves      = `rollout: {waves: [{name: canary, clusterSelector: {matchLabels: {stage: canary}}}, {name: prod, manual: true}]}`
)

// Down is the member that is.
const Down = "edge-1"

// Stage sets the scene, and waits until the hub reports all of it. The exception ends at expiry.
func Stage(ctx context.Context, fleet *testbed.Fleet, expiry time.Time) error {
	s := &stage{ctx: ctx, hub: fleet.HubCluster}
	for i, m := range fleet.Members {
		s.do(func() error {
			return fleet.Register(ctx, m.Name, m.HubKubeconfig(), map[string]string{"stage": []string{"canary", "prod"}[i]})
		})
		s.await(testbed.MemberCluster(m.Name), testbed.Ready, testbed.Has("metadata: {labels: {stage: "+[]string{"canary", "prod"}[i]+"}}"))
		// Commands list triggers by age in seconds, then by name. Made in this order, they come out the same on any run.
		for _, name := range []string{"batch", "checkout", "search"} {
			s.apply(m.Cluster, `{apiVersion: v1, kind: Namespace, metadata: {name: `+name+`, labels: {tier: web}}}`)
		}
	}
	s.apply(fleet.Members[1].Cluster, `{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {namespace: search, name: deny-egress}, spec: {podSelector: {}}}`)
	s.apply(s.hub, fmt.Sprintf(`{apiVersion: fleetgen.io/v1, kind: PolicyException, metadata: {namespace: %s, name: batch-migration}, spec: {expiresAt: %q,
		policyRefs: [{kind: GeneratingPolicy, name: deny-egress}], matchConditions: [{name: batch, expression: 'object.metadata.name == "batch"'}]}}`,
		testbed.HubNamespace, expiry.UTC().Format(time.RFC3339)))
	s.await(testbed.Ref{APIVersion: "fleetgen.io/v1", Kind: v1.KindPolicyException, Namespace: testbed.HubNamespace, Name: "batch-migration"},
		testbed.Condition(v1.ConditionAccepted, "True", v1.ReasonCompiled))

	s.apply(s.hub, Policy("deny-egress", denyEgress))
	s.apply(s.hub, Policy("pod-quota", fmt.Sprintf(podQuota, 50)))
	s.apply(s.hub, Policy("old-proxy", proxy, "prune: {limit: 2}"))
	s.await(testbed.Policy("deny-egress"), testbed.NotReady(v1.ReasonConflict), testbed.Has("status: {downstreams: 3, exemptTriggers: 2}"))
	s.await(testbed.Policy("pod-quota"), testbed.Ready)
	s.await(testbed.Policy("old-proxy"), testbed.Ready)

	s.apply(s.hub, Policy("pod-quota", fmt.Sprintf(podQuota, 80), waves))
	s.do(func() error { return s.hub.Delete(ctx, testbed.Policy("old-proxy")) })
	nowhere := testbed.Endpoint{URL: "https://127.0.0.1:1", CA: s.hub.CA}
	s.do(func() error { return fleet.Register(ctx, Down, nowhere.Kubeconfig("none"), nil) })
	s.await(testbed.Policy("pod-quota"), testbed.Has("status: {rollout: {gate: wave/prod, updatedMembers: 1}}"))
	s.await(testbed.Policy("old-proxy"), testbed.Has("status: {heldDeletions: 6}"))
	s.await(testbed.MemberCluster(Down), testbed.NotReady(v1.ReasonUnreachable))
	return s.err
}

// stage does nothing more after its first error.
type stage struct {
	ctx context.Context
	hub *testbed.Cluster
	err error
}

func (s *stage) do(step func() error) {
	if s.err == nil {
		s.err = step()
	}
}

func (s *stage) apply(cluster *testbed.Cluster, document string) {
	s.do(func() error { return cluster.Apply(s.ctx, document) })
}

func (s *stage) await(ref testbed.Ref, checks ...testbed.Check) {
	s.do(func() error {
		_, err := s.hub.Await(s.ctx, ref, checks...)
		return err
	})
}
