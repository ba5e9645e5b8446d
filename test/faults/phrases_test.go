package faults

import (
	"encoding/base64"
	"fmt"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

var on = v1.Toggle{Enabled: new(true)}

// sameData gives an output the data of its trigger.
const sameData = `"data": object.data`

// change edits a policy's spec.
type change func(*v1.PolicySpec)

func oneShot(spec *v1.PolicySpec) { spec.Evaluation.Synchronize = v1.Toggle{} }

func orphaning(spec *v1.PolicySpec) { spec.Evaluation.OrphanDownstreamOnPolicyDelete = on }

func limited(deletions int32) change {
	return func(spec *v1.PolicySpec) { spec.Prune.Limit = &deletions }
}

func selecting(member string) change {
	return func(spec *v1.PolicySpec) { spec.ClusterSelector = labelled(testbed.LabelName, member) }
}

func labelled(key, value string) *v1.ClusterSelector {
	return &v1.ClusterSelector{MatchLabels: map[string]v1.LabelValue{key: v1.LabelValue(value)}}
}

func triggeredBy(group, resource string) change {
	return func(spec *v1.PolicySpec) {
		rule := &spec.MatchConstraints.ResourceRules[0]
		rule.APIGroups, rule.Resources = []string{group}, []string{resource}
	}
}

// applying generates objects, given in CEL, in the trigger's namespace.
func applying(objects string) change {
	return func(spec *v1.PolicySpec) {
		spec.Generate = []v1.Generation{{Expression: `generator.apply(object.metadata.namespace, [` + objects + `])`}}
	}
}

// generating generates NAME-out of a core kind, with further fields in CEL.
func generating(kind, fields string) change { return applying(output(kind, fields)) }

func output(kind, fields string) string {
	return fmt.Sprintf(`{"apiVersion": "v1", "kind": %q, "metadata": {"name": object.metadata.name + "-out"}, %s}`, kind, fields)
}

// hubSource reads a Secret on the hub.
func hubSource(name string) string {
	return fmt.Sprintf(`hub.get("v1", "secrets", %q, %q)`, testbed.SourceNamespace, name)
}

func putSecret(cluster testbed.Driver, namespace, name, text string) testbed.Ref {
	return testbed.RefOf(cluster.Apply(fmt.Sprintf(
		`{apiVersion: v1, kind: Secret, metadata: {namespace: %s, name: %s}, %s}`, namespace, name, value(encoded(text)))))
}

func value(text string) string { return fmt.Sprintf(`data: {value: %q}`, text) }

func hasValue(text string) testbed.Check { return testbed.Has(value(text)) }

func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func hasStatus(format string, args ...any) testbed.Check {
	return testbed.Has("status: {" + fmt.Sprintf(format, args...) + "}")
}
