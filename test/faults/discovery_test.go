package faults

import (
	"context"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestLateCRDIsPickedUpAndABrokenAPIIsNoOutage(t *testing.T) {
	s := begin(t)
	early, late := s.join(east, "east"), s.join(west, "west")
	group := s.id + ".example.com"
	install := func(m *member) {
		m.Apply(fmt.Sprintf(`
			apiVersion: apiextensions.k8s.io/v1
			kind: CustomResourceDefinition
			metadata: {name: widgets.%[1]s}
			spec:
			  group: %[1]s
			  scope: Namespaced
			  names: {kind: Widget, plural: widgets}
			  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]`, group))
	}
	serve := func(m *member, name string) {
		m.Apply(fmt.Sprintf(`{apiVersion: %s/v1, kind: Widget, metadata: {namespace: %s, name: %s, labels: {trigger: %[2]s}}}`, group, s.id, name))
		m.Await(m.output(name))
	}
	install(early)
	s.submit(triggeredBy(group, "widgets"), generating("ConfigMap", `"data": {}`))
	serve(early, "a")
	s.await(testbed.Problem(v1.ReasonKindMissing, "member west", "widgets"), hasStatus("readyMembers: 1"))

	install(late)
	serve(late, "a")
	s.await(testbed.Ready)

	broken := testbed.RefOf(late.Apply(fmt.Sprintf(`
		apiVersion: apiregistration.k8s.io/v1
		kind: APIService
		metadata: {name: v1.broken.%[1]s}
		spec:
		  {group: broken.%[1]s, version: v1, groupPriorityMinimum: 1, versionPriority: 1, service: {namespace: %[2]s, name: none}}`, group, s.id)))
	t.Cleanup(func() { assert.NoError(t, west.Delete(context.Background(), broken)) })
	late.Await(broken, hasStatus("conditions: [{reason: ServiceNotFound}]"))
	s.crash(nothing) // so that discovery starts afresh
	for _, m := range []*member{early, late} {
		serve(m, "b")
		m.await(testbed.Ready)
	}
	s.awaitNewPass(testbed.Ready)

	s.submit(triggeredBy("*", "widgets"), generating("ConfigMap", `"data": {"value": "wildcard"}`))
	late.Await(late.output("b"), hasValue("wildcard"))
	serve(late, "c")
}

func TestFailedDiscoveryIsRetriedLikeAnyRequest(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.enforce(applying(`{"apiVersion": "networking.k8s.io/v1", "kind": "NetworkPolicy", "metadata": {"name": "deny"}}`))
	heal := m.proxy.Inject(func(r *http.Request) bool { return r.URL.Path == "/apis/networking.k8s.io/v1" }, testbed.Fail(http.StatusInternalServerError))
	m.put("a", "first")
	s.await(testbed.Problem(v1.ReasonRequestFailed, "discover /apis/networking.k8s.io/v1"))
	heal()
	s.await(testbed.Ready, hasStatus("downstreams: 1"))
}
