package e2e

import (
	"encoding/json"
	"fmt"
	"path"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// Changes to a policy's spec.
const (
	synchronized     = `evaluation: {synchronize: {enabled: true}}`
	oneShot          = `evaluation: {synchronize: {enabled: false}}`
	generateExisting = `evaluation: {generateExisting: {enabled: true}}`
	orphaning        = `evaluation: {orphanDownstreamOnPolicyDelete: {enabled: true}}`
	serverSideApply  = `useServerSideApply: true`
	pruningClones    = `prune: {clones: true}`
)

var inBothMembers = selecting("member-1", "member-2")

func selecting(members ...string) string {
	return fmt.Sprintf(`clusterSelector: {matchExpressions: [{key: %s, operator: In, values: [%s]}]}`,
		testbed.LabelName, strings.Join(members, ", "))
}

// rule matches a resource of the core group.
func rule(resource string, operations ...string) string {
	return groupRule("", resource, operations...)
}

func groupRule(group, resource string, operations ...string) string {
	return fmt.Sprintf(`matchConstraints: {resourceRules: [{apiGroups: [%q], apiVersions: [v1], resources: [%q], operations: ["%s"]}]}`,
		group, resource, strings.Join(operations, `", "`))
}

// outputNamed sets the OUTPUT of a scenario's downstreams by a CEL expression.
func outputNamed(cel string) string {
	return fmt.Sprintf(`variables: [{name: name, expression: %q}]`, `"$ID-" + `+cel)
}

func template(text string) string {
	return fmt.Sprintf(`generate: [{template: {interpolate: cel, value: %q}}]`, strings.ReplaceAll(text, "\t", ""))
}

func expression(cel string) string { return fmt.Sprintf(`generate: [{expression: %q}]`, cel) }

// valued generates a scenario's usual downstream, with its value from a CEL expression.
func valued(cel string) string {
	return expression(`generator.apply("$ID", [{
		"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": variables.name}, "data": {"value": ` + cel + `}}])`)
}

// value is the data of a trigger, source or downstream.
func value(text string) string { return fmt.Sprintf(`data: {value: %q}`, text) }

func hasValue(text string) testbed.Check { return testbed.Has(value(text)) }

// refused checks that a policy does not compile, and says why.
func refused(mentions ...string) testbed.Check {
	return testbed.Condition(v1.ConditionAccepted, metav1.ConditionFalse, v1.ReasonInvalid, mentions...)
}

// released checks that a downstream is marked as one that the hub has let go of.
func released(object *testbed.Object) error {
	var owner struct{ Released bool }
	annotation := object.GetAnnotations()[v1.AnnotationOwner]
	if json.Unmarshal([]byte(annotation), &owner) != nil || !owner.Released {
		return fmt.Errorf("not released: the owner is %s", annotation)
	}
	return nil
}

// ref names an object by its group, version and kind, such as apps/v1/Deployment.
func ref(kind, namespace, name string) testbed.Ref {
	return testbed.Ref{APIVersion: path.Dir(kind), Kind: path.Base(kind), Namespace: namespace, Name: name}
}

const rbac = "rbac.authorization.k8s.io/v1/"
