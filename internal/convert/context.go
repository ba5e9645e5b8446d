package convert

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// entry translates one that checkContext has passed.
func (s *scope) entry(entry contextEntry) expr {
	switch {
	case entry.Variable != nil:
		return s.contextVariable(entry.Variable).required(entry.Name)
	case entry.ConfigMap != nil:
		return s.configMap(entry)
	case entry.APICall != nil:
		return s.apiCall(entry.Name, entry.APICall)
	case entry.GlobalReference != nil:
		return s.refuse("context %s is a globalReference, which cannot be watched; use an apiCall, whose result the hub caches", entry.Name)
	}
	return s.refuse("context %s reads an image registry, which cannot be watched; keep the data in a ConfigMap", entry.Name)
}

func (s *scope) contextVariable(v *contextVariable) expr {
	if v.JMESPath == "" {
		return s.document(v.Value)
	}
	q := s.query(v.JMESPath)
	switch {
	case v.Default == nil && v.Value == nil:
		return s.search(q)
	case v.Default == nil:
		return s.narrow(q, s.document(v.Value))
	}
	// A default stands in for the search alone, so what goes into that is evaluated beforehand.
	given := q.pasted
	if v.Value != nil {
		given = append(slices.Clone(given), s.document(v.Value))
	}
	element := func(i int) expr { return call(unknown, "given[%d]", i) }
	q.pasted = nil
	for i := range given {
		q.pasted = append(q.pasted, element(i))
	}
	var found expr
	if last := len(given) - 1; v.Value != nil {
		q.pasted = q.pasted[:last]
		found = s.narrow(q, element(last))
	} else {
		found = s.search(q).required("it")
	}
	found = call(unknown, "legacy.orDefault(%v, %v)", found, s.document(v.Default))
	if len(given) == 0 {
		return found
	}
	return call(unknown, "[%v].map(given, %v)[0]", listOf(given), found)
}

func (s *scope) configMap(entry contextEntry) expr {
	namespace := s.text(cmp.Or(entry.ConfigMap.Namespace, metav1.NamespaceDefault))
	if entry.ConfigMap.Namespace == "" && s.namespaced() {
		namespace = s.request("namespace")
	}
	found := s.read("get", address("v1", "configmaps"), namespace, s.text(entry.ConfigMap.Name))
	return query{source: "{data: data, metadata: metadata}"}.on(found.required(entry.Name)).as(mapping)
}

func (s *scope) apiCall(name string, api *apiCall) expr {
	if api.Service != nil || api.Data != nil || cmp.Or(api.Method, "GET") != "GET" {
		return s.refuse("context %s calls a service or posts, which cannot be watched; keep the data in a ConfigMap", name)
	}
	search := func(response expr) expr {
		if api.JMESPath == "" {
			return response
		}
		return s.narrow(s.query(api.JMESPath), response)
	}
	if api.Default == nil {
		return search(s.get(api.URLPath).required(name))
	}
	response := expr{code: "response"}
	return call(unknown, "cel.bind(response, %v, %v)", s.get(api.URLPath), either(response.isNull(), s.document(api.Default), search(response)))
}

func address(apiVersion, plural string) expr {
	return call(unknown, "%v, %v", constant(apiVersion), constant(plural))
}

// read calls resource.get or resource.list. In a namespaced policy they take no namespace, and another than its own has nothing.
func (s *scope) read(verb string, resource, namespace expr, more ...expr) expr {
	read := func(args ...expr) expr {
		return call(unknown, "resource.%s(%s)", verb, strings.Join(each(append(args, more...), func(e expr) string { return e.code }), ", "))
	}
	switch {
	case !s.namespaced():
		return read(resource, namespace)
	case s.isOwn(namespace):
		return read(resource)
	case namespace.is(""), namespace.constant && s.policy.Namespace != "":
		return s.refuse("a Policy reads only its own namespace, and this reads %v; make it a ClusterPolicy", namespace)
	}
	return either(compare(namespace, "==", s.request("namespace")), read(resource), constant(nil))
}

func (s *scope) isOwn(namespace expr) bool {
	return namespace.code == "request.namespace" || namespace.code == s.trigger().path("metadata", "namespace").code ||
		s.policy.Namespace != "" && namespace.is(s.policy.Namespace)
}

var apiPath = regexp.MustCompile(`^/?(?:api/(v1)|apis/([^/]+/[^/]+))(?:/namespaces/([^/]+))?/([^/]+)(?:/([^/]+)(/status|/scale)?)?/?$`)

// get translates a GET of the Kubernetes API.
func (s *scope) get(urlPath string) expr {
	p := s.splice(urlPath)
	piece := func(piece string) expr { return p.join(piece).asText() }
	path, rawQuery, _ := strings.Cut(p.text, "?")
	parts := apiPath.FindStringSubmatch(path)
	parameters, err := url.ParseQuery(rawQuery)
	if parts == nil || err != nil {
		return s.refuse("the apiCall %s is not a get or a list of Kubernetes objects", urlPath)
	}
	resource := call(unknown, "%v, %v", piece(parts[1]+parts[2]), piece(parts[4]+parts[6]))
	selector, err := metav1.ParseToLabelSelector(withoutNotEquals(parameters.Get("labelSelector")))
	parameters.Del("labelSelector")
	switch {
	case len(parameters) > 0 || err != nil:
		return s.refuse("of the query in the apiCall %s, only a labelSelector is translated; filter with jmesPath", urlPath)
	case parts[5] != "":
		return s.read("get", resource, piece(parts[3]), piece(parts[5]))
	}
	return s.list(resource, piece(parts[3]), selector, piece, filteredList)
}

var notEquals = regexp.MustCompile(`!=\s*([\w.-]+)`)

// withoutNotEquals spells != as a LabelSelector can hold it.
func withoutNotEquals(selector string) string {
	return notEquals.ReplaceAllString(selector, " notin ($1)")
}

// These are formats for a list of which only the items that pass a test remain. A clone needs nothing but those.
const (
	filteredItems = `{"items": %s.items.filter(source, %v)}`
	filteredList  = `cel.bind(listed, %s, {"apiVersion": listed.apiVersion, "kind": listed.kind, "metadata": {}, "items": listed.items.filter(source, %v)})`
)

// list reads the objects that a selector picks. filtered is one of those formats.
func (s *scope) list(resource, namespace expr, selector *metav1.LabelSelector, translate func(string) expr, filtered string) expr {
	selector = cmp.Or(selector, &metav1.LabelSelector{})
	var labels []expr
	if len(selector.MatchLabels) > 0 {
		labels = append(labels, mappingOf(selector.MatchLabels, translate, translate))
	}
	all := s.read("list", resource, namespace, labels...)
	if len(selector.MatchExpressions) == 0 {
		return all
	}
	keep := s.meets(expr{code: "source"}.path("metadata", "labels"), selector.MatchExpressions, translate)
	return expr{code: fmt.Sprintf(filtered, all, keep), shape: mapping}
}
