package convergence

import (
	"encoding/base64"
	"fmt"
	"strconv"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func (k key) ref() testbed.Ref {
	return testbed.Ref{APIVersion: "v1", Kind: k.kind, Namespace: k.namespace, Name: k.name}
}

// object returns a ConfigMap or Secret that holds a value.
func (k key) object(value string) *testbed.Object {
	object := k.ref().Object()
	if k.kind == secret {
		value = base64.StdEncoding.EncodeToString([]byte(value))
	}
	object.Object["data"] = map[string]any{"value": value}
	return object
}

func (t trigger) object(at key) *testbed.Object {
	object, copies := at.ref().Object(), strconv.Itoa(t.copies)
	if t.poisoned {
		copies = "many"
	}
	object.Object["data"] = map[string]any{"value": t.value, "copies": copies, "serial": strconv.Itoa(t.serial)}
	object.SetLabels(map[string]string{"greet": "true", "match": strconv.FormatBool(t.matching)})
	return object
}

func (p policy) spec(name string) v1.PolicySpec {
	on := v1.Toggle{Enabled: new(true)}
	spec := v1.PolicySpec{
		MatchConstraints: testbed.Matching("", "configmaps", "match", "true"),
		Evaluation:       v1.Evaluation{Synchronize: on, GenerateExisting: on},
		Prune:            v1.Prune{Clones: true, Limit: new(int32(pruneLimit))},
		Variables:        []v1.Variable{{Name: "version", Expression: strconv.Quote(strconv.Itoa(p.version))}},
	}
	if p.only != "" {
		spec.ClusterSelector = &v1.ClusterSelector{MatchLabels: map[string]v1.LabelValue{testbed.LabelName: v1.LabelValue(p.only)}}
	}
	var objects string
	switch name {
	case copier:
		objects = fmt.Sprintf(`lists.range(int(object.data.copies)).map(i, {
			"apiVersion": "v1", "kind": %q, "metadata": {"name": object.metadata.name + "-copy-" + string(i)},
			%q: {"value": object.data.value + "/" + variables.version}})`, p.kind, map[string]string{configMap: "data", secret: "stringData"}[p.kind])
	case lister:
		objects = fmt.Sprintf(`[resource.list("v1", "secrets", %q)]`, sources)
	case fetcher:
		objects = fmt.Sprintf(`[hub.get("v1", "secrets", %q, %q)]`, testbed.SourceNamespace, hubSource)
	case greeter:
		spec.MatchConstraints, spec.Evaluation = testbed.Matching("", "configmaps", "greet", "true"), v1.Evaluation{}
		objects = `[{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "greeting-" + object.data.serial}, "data": {"value": "hello"}}]`
	}
	if p.broken {
		objects += " +"
	}
	spec.Generate = []v1.Generation{{Expression: `generator.apply(object.metadata.namespace, ` + objects + `)`}}
	return spec
}
