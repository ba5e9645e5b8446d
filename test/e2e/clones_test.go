package e2e

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestCopyOfATriggerTriggersNothing(t *testing.T) {
	s := begin(t)
	// Were the copy a trigger, it would be copied on to ID-next-next.
	for _, namespace := range []string{"-next", "-next-next"} {
		s.one.put(testbed.Namespace(s.id + namespace))
	}
	s.enforce(rule("secrets", "CREATE", "UPDATE"), expression(`generator.apply(object.metadata.namespace + "-next",
		[resource.get("v1", "secrets", object.metadata.namespace, object.metadata.name)])`))
	s.one.put(testbed.Secret(s.id, "a"), `metadata: {labels: {trigger: $ID}}`)
	s.one.Await(testbed.Secret(s.id+"-next", "a"), testbed.Has(`metadata: {labels: {trigger: `+s.id+`}}`))
	s.awaitFullPass()
	s.one.settle()
	s.one.VerifyAbsent(testbed.Secret(s.id+"-next-next", "a"))
	s.awaitPolicy(testbed.Has(`status: {triggers: 1, downstreams: 1}`))
}

func TestSourceOfTwoPoliciesIsNeverWritten(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	s.origin = fromMember
	other, otherClone := s.other(), testbed.ConfigMap(s.id+"-other", s.source("a").Name)
	s.one.put(testbed.Namespace(otherClone.Namespace))
	s.enforce(pruningClones)
	other.enforce(pruningClones, expression(`["sources", "$ID-other"].all(target,
		generator.apply(target, [resource.get("v1", "configmaps", "sources", variables.name)]))`))
	s.serve("a")
	source := s.one.edit(s.source("a"), value("second"))
	s.one.Await(s.output("a"), hasValue("second"))
	s.one.Await(otherClone, hasValue("second"))
	other.awaitPolicy(testbed.Ready, testbed.Has(`status: {downstreams: 1}`))

	other.deletePolicy()
	s.one.VerifyAbsent(otherClone)
	s.one.Verify(s.source("a"), testbed.Unchanged(source))
	assert.Empty(t, s.one.requests(s.source("a")).WriteAttempts())
}

func TestCloneLosesOwnersFinalizersAndTrackingMarks(t *testing.T) {
	s := begin(t)
	source, clone := testbed.Secret(memberSources, s.id), testbed.Secret(s.id, s.id)
	owner := s.one.put(testbed.ConfigMap(memberSources, s.id))
	s.one.put(source, `
		metadata:
		  ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: $ID, uid: "`+string(owner.GetUID())+`"}]
		  finalizers: [example.com/hold]
		  labels:
		    kept: label
		    app.kubernetes.io/managed-by: Helm
		    kustomize.toolkit.fluxcd.io/name: apps
		  annotations:
		    kept: annotation
		    meta.helm.sh/release-name: release
		    meta.helm.sh/release-namespace: sources
		    argocd.argoproj.io/tracking-id: "apps:/Secret:sources/$ID"
		    kubectl.kubernetes.io/last-applied-configuration: "{}"
		data: {key: dmFsdWU=}`)
	s.enforce(expression(`generator.apply("$ID", [resource.get("v1", "secrets", "sources", "$ID")])`))
	s.addTrigger("a")
	original := s.one.Await(clone, testbed.Has(`data: {key: dmFsdWU=}`))
	assert.Empty(t, original.GetOwnerReferences(), "the garbage collector would take it")
	assert.Empty(t, original.GetFinalizers())
	assert.ElementsMatch(t, []string{"kept", v1.AnnotationOwner, v1.AnnotationInstallation}, slices.Collect(maps.Keys(original.GetAnnotations())))
	assert.Subset(t, original.GetLabels(), map[string]string{"kept": "label", v1.LabelManagedBy: v1.ManagedBy})
	assert.NotContains(t, original.GetLabels(), "kustomize.toolkit.fluxcd.io/name")

	s.one.settle()
	s.one.Verify(clone, testbed.Unchanged(original))
	s.one.Delete(s.trigger("a"))
	s.one.AwaitGone(clone)
}

func TestServiceAccountTokenIsNotCloned(t *testing.T) {
	s := begin(t)
	token, plain := s.id+"-token", s.id+"-plain"
	for _, namespace := range []string{memberSources, s.id} {
		s.one.put(ref("v1/ServiceAccount", namespace, s.id))
	}
	s.one.put(testbed.Secret(memberSources, token), `
		metadata: {labels: {list: $ID}, annotations: {kubernetes.io/service-account.name: $ID}}
		type: kubernetes.io/service-account-token`)
	s.one.put(testbed.Secret(memberSources, plain), `metadata: {labels: {list: $ID}}`)
	s.enforce(expression(`generator.apply("$ID", [resource.list("v1", "secrets", "sources", {"list": "$ID"})])`))
	s.addTrigger("a")
	s.one.Await(testbed.Secret(s.id, plain))
	s.awaitPolicy(testbed.Ready, testbed.Has(`status: {downstreams: 1}`))
	assert.Empty(t, s.one.requests(testbed.Secret(s.id, token)).WriteAttempts())
}
