package faults

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// define gives the member a namespaced kind in the test's own group, in the versions of a YAML list.
func (m *member) define(kind, versions string) {
	m.s.t.Helper()
	m.Apply(fmt.Sprintf(`
		apiVersion: apiextensions.k8s.io/v1
		kind: CustomResourceDefinition
		metadata: {name: %[2]ss.%[1]s}
		spec: {group: %[1]s, scope: Namespaced, names: {kind: %[3]s, plural: %[2]ss}, versions: %[4]s}`,
		m.s.id+".example.com", strings.ToLower(kind), kind, versions))
}

const (
	emptySchema = `schema: {openAPIV3Schema: {type: object}}`
	plainV1     = `{name: v1, served: true, storage: true, ` + emptySchema + `}`
)

func TestLateCRDIsPickedUpAndABrokenAPIIsNoOutage(t *testing.T) {
	s := begin(t)
	early, late := s.join(east, "east"), s.join(west, "west")
	group := s.id + ".example.com"
	serve := func(m *member, name string) {
		m.Apply(fmt.Sprintf(`{apiVersion: %s/v1, kind: Widget, metadata: {namespace: %s, name: %s, labels: {trigger: %[2]s}}}`, group, s.id, name))
		m.Await(m.output(name))
	}
	early.define("Widget", "["+plainV1+"]")
	s.submit(triggeredBy(group, "widgets"), generating("ConfigMap", `"data": {}`))
	serve(early, "a")
	s.await(testbed.Problem(v1.ReasonKindMissing, "member west", "widgets"), hasStatus("readyMembers: 1"))

	late.define("Widget", "["+plainV1+"]")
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

func TestPolicyThatDeclaresAStatusIsNotReadyWhileItsKindCannotBeDiscovered(t *testing.T) {
	testbed.Long(t)
	s := begin(t)
	m := s.join(east, "east")
	group := s.id + ".example.com"
	m.define("Dial", `[{name: v1, served: true, storage: true, subresources: {status: {}}, `+
		`schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]`)
	s.enforce(applying(`{"apiVersion": "` + group + `/v1", "kind": "Dial", "metadata": {"name": "d"}, "status": {"phase": "Open"}}`))
	m.put("a", "first")
	s.await(testbed.Ready, hasStatus("downstreams: 1"))

	path := "/apis/" + group + "/v1"
	heal := m.proxy.Inject(func(r *http.Request) bool { return r.URL.Path == path }, testbed.Fail(http.StatusInternalServerError))
	s.await(testbed.Problem(v1.ReasonRequestFailed, "discover "+path))
	heal()
	s.await(testbed.Ready)
}
