package engine

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"

	"github.com/fleetgen/fleetgen/pkg/engine/internal/expr"
	"github.com/fleetgen/fleetgen/pkg/engine/internal/legacylib"
)

var gvrType = cel.OpaqueType("fleetgen.GVR")

// reach says which forms of the reading and generating functions a language has.
type reach struct {
	// explicit forms take a namespace, and implicit ones use the policy's.
	explicit, implicit bool
}

var (
	clusterLanguage    = languageOf(reach{explicit: true})
	namespacedLanguage = languageOf(reach{implicit: true})
	// An exception may serve policies of both kinds.
	exceptionLanguage = languageOf(reach{explicit: true, implicit: true})
)

func languageOf(r reach) func() (*expr.Language, error) {
	return sync.OnceValues(func() (*expr.Language, error) {
		text, texts := cel.StringType, cel.ListType(cel.StringType)
		gvk, gvr := cel.ObjectType("fleetgen.Kind"), cel.ObjectType("fleetgen.Resource")
		return expr.NewLanguage(expr.Declarations{
			Globals: map[string]*cel.Type{
				"object": cel.DynType, "oldObject": cel.DynType, "namespaceObject": cel.DynType,
				"request":    cel.ObjectType("fleetgen.Request"),
				clusterName:  cel.ObjectType("fleetgen.Cluster"),
				"exceptions": cel.ObjectType("fleetgen.Exceptions"),
				// As a name of its own it is looked up only when read, and has() cannot take its absence for an answer.
				requesterName: cel.ObjectType("fleetgen.UserInfo"),
			},
			Structs: map[string]map[string]*cel.Type{
				"fleetgen.Kind":       {"group": text, "version": text, "kind": text},
				"fleetgen.Resource":   {"group": text, "version": text, "resource": text},
				"fleetgen.UserInfo":   {"username": text, "uid": text, "groups": texts},
				"fleetgen.Exceptions": {"allowedImages": texts, "allowedValues": texts},
				"fleetgen.Cluster": {
					"name": text, "id": text, "kubernetesVersion": text,
					"labels": cel.MapType(text, text), "annotations": cel.MapType(text, text),
				},
				"fleetgen.Request": {
					"kind": gvk, "resource": gvr, "subResource": text,
					"requestKind": gvk, "requestResource": gvr, "requestSubResource": text,
					"name": text, "namespace": text, "operation": text, "dryRun": cel.BoolType,
					"options": cel.DynType, "object": cel.DynType, "oldObject": cel.DynType,
				},
			},
			Functions: append(r.functions(), legacylib.Functions()...),
		})
	})
}

// functions declares what evaluation.Call implements.
func (r reach) functions() []expr.Function {
	type signatures = [][]*cel.Type
	text, objects := cel.StringType, cel.ListType(cel.DynType)

	var namespaces, get, list signatures
	apply := signatures{{text, objects}}
	if r.explicit {
		namespaces = append(namespaces, []*cel.Type{text})
	}
	if r.implicit {
		namespaces = append(namespaces, nil)
		apply = append(apply, []*cel.Type{objects})
	}
	for _, resource := range (signatures{{text, text}, {gvrType}}) {
		for _, namespace := range namespaces {
			get = append(get, slices.Concat(resource, namespace, []*cel.Type{text}))
			list = append(list, slices.Concat(resource, namespace),
				slices.Concat(resource, namespace, []*cel.Type{cel.MapType(text, cel.DynType)}))
		}
	}
	return []expr.Function{
		{Names: []string{"generator.apply", "generator.Apply"}, Signatures: apply, Result: cel.BoolType},
		{Names: []string{"generator.patch", "generator.Patch"}, Signatures: apply, Result: cel.BoolType},
		{Names: []string{"resource.get", "resource.Get"}, Signatures: get, Result: cel.DynType},
		{Names: []string{"resource.list", "resource.List"}, Signatures: list, Result: cel.DynType},
		{Names: []string{"hub.get", "hub.Get"}, Signatures: get, Result: cel.DynType},
		{Names: []string{"hub.list", "hub.List"}, Signatures: list, Result: cel.DynType},
		{Names: []string{"resource.toGVR", "resource.ToGVR"}, Signatures: signatures{{text, text}}, Result: gvrType},
		{Names: []string{"random", "random.random"}, Signatures: signatures{{}, {text}}, Result: text},
		{Names: []string{"time.now"}, Signatures: signatures{{}}, Result: cel.TimestampType},
		// legacy.attempt is true. If its argument is an error, that is reported, the other objects are written, and none is deleted.
		{Names: []string{"legacy.attempt"}, Signatures: signatures{{cel.BoolType}}, Result: cel.BoolType, Lenient: true},
	}
}

// refusals says why parts of the language may not be used. Functions are in lower case, to cover both spellings.
type refusals map[string]string

func (r refusals) reason(name string) string {
	if strings.HasSuffix(name, "()") {
		name = strings.ToLower(name)
	}
	return r[name]
}

// with returns r and one more reason.
func (r refusals) with(reason string, names ...string) refusals {
	out := refusals{}
	for _, name := range names {
		out[name] = reason
	}
	maps.Copy(out, r)
	return out
}

var neverSupported = refusals{}.
	with("http is not supported: a response cannot be watched; "+
		"keep the data in a ConfigMap or Secret and use hub.get or resource.get", "http.get()", "http.post()", "http.client()").
	with("resource.post is not supported: it would write on every evaluation; use generator.apply", "resource.post()").
	with("globalContext is not supported: its entries cannot be watched; "+
		"use resource.list or hub.list, which are cached", "globalcontext.get()").
	with("image.getMetadata is not supported: a registry cannot be watched; "+
		"use image() for the parts of a reference, or keep the metadata in a ConfigMap", "image.getmetadata()")
