package e2e

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestCompileErrorNamesFieldLineAndColumn(t *testing.T) {
	s := begin(t)
	s.submit(`matchConditions: [{name: fine, expression: "true"}, {name: broken, expression: "true &&\n  misspelt"}]`)
	s.awaitPolicy(refused("spec.matchConditions[1].expression", "line 2, column 3", "misspelt"), testbed.NotReady(v1.ReasonInvalid))
	s.enforce()
	s.serve("a")
}

func TestWhatAWatchCannotKnowIsRefused(t *testing.T) {
	s := begin(t)
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a policy made a request") }))
	defer server.Close()
	for mention, spec := range map[string]string{
		"oldObject":         valued(`oldObject.data.value`),
		"CONNECT":           rule("pods", "CONNECT"),
		"pods/exec":         rule("pods/exec", "CREATE"),
		"http":              valued(`http.get("` + server.URL + `").body`),
		"image.getMetadata": valued(`image.getMetadata("` + server.Listener.Addr().String() + `/app").digest`),
		"resource.post":     valued(`resource.post("v1", "configmaps", "$ID", {}).kind`),
		"globalContext":     valued(`globalContext.get("entry")`),
	} {
		s.submit(spec)
		s.awaitPolicy(refused(mention))
	}
}

func TestSchemaRefusesAMalformedPolicy(t *testing.T) {
	s := begin(t)
	for _, test := range []struct{ spec, mention string }{
		{`generate: null`, "spec.generate: Required"},
		{`generate: []`, "spec.generate"},
		{`generate: [{}]`, "set one of object, copy, template and expression"},
		{`generate: [{expression: "true", template: {value: x}}]`, "set one of object, copy, template and expression"},
		{`generate: [{template: {value: x, interpolate: jinja}}]`, "interpolate"},
		{`matchConstraints: null`, "set one of eachNamespace, matchConstraints and oncePerCluster"},
		{`oncePerCluster: true`, "set one of eachNamespace, matchConstraints and oncePerCluster"},
		{`matchConstraints: {resourceRules: []}`, "resourceRules needs at least one"},
		{`variables: [{name: twice, expression: "1"}, {name: twice, expression: "2"}]`, "Duplicate"},
		{`clusterSelector: {matchExpressions: [{key: env, operator: In}]}`, "In and NotIn need values"},
		{`clusterSelector: {matchLabels: {"not a key": x}}`, "keys must be label names"},
		{`ignoreFields: [spec.replicas]`, "spec.ignoreFields[0]"},
		{`adopt: Sometimes`, "spec.adopt"},
		{`prune: {limit: -1}`, "spec.prune.limit"},
		{`synchronise: true`, "unknown field"},
	} {
		for _, group := range []string{v1.Group, v1.KyvernoGroup} {
			policy := s.hub.object(ref(group+"/v1/GeneratingPolicy", "", s.id), s.spec(test.spec))
			err := fleet.HubCluster.Client.Create(t.Context(), policy, client.DryRunAll, client.FieldValidation("Strict"))
			assert.ErrorContains(t, err, test.mention, "%s in %s", test.spec, group)
		}
	}
}
