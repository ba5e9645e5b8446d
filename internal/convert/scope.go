package convert

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// scope says what the variables of a rule stand for in one place of the new policy.
type scope struct {
	*rule
	// operations are those that the place is evaluated for, and kind is the triggers' if they have only one.
	operations []admissionv1.OperationType
	kind       string
	// inline is true where context entries must be written out, since spec.variables are out of reach.
	inline bool
	// names are translated on first use: as in Kyverno, an entry that nothing uses does no harm.
	names map[string]func() expr
}

func (s *scope) bind(name string, value func() expr) *scope {
	next := *s
	next.names = map[string]func() expr{}
	maps.Copy(next.names, s.names)
	next.names[name] = sync.OnceValue(value)
	return &next
}

func (s *scope) lookup(name string) expr {
	switch value, found := s.names[name]; {
	case found:
		return value()
	case name == "request":
		return expr{code: name, field: name, shape: mapping}
	case name == "serviceAccountName", name == "serviceAccountNamespace":
		return s.refuseRequester(name)
	}
	return s.refuse("the variable %s is not in the rule's context, and has no equivalent", name)
}

func (s *scope) refuseRequester(what string) expr {
	return s.refuse("it uses %s, and a watch does not see who made a change; match on a label or annotation instead", what)
}

// trigger is the legacy request.object, which for a deletion is the old object.
func (s *scope) trigger() expr {
	e := expr{code: "object", field: s.kind, shape: mapping}
	if slices.Contains(s.operations, admissionv1.Delete) {
		e.code = "oldObject"
		if len(s.operations) > 1 {
			e.code = `(request.operation == "DELETE" ? oldObject : object)`
		}
	}
	return e
}

const onlyState = "the hub sees a trigger's state and not the event"

func (s *scope) request(field string) expr {
	switch field {
	case "object":
		return s.trigger()
	case "oldObject":
		if len(s.operations) > 1 { // with one, it is checked once the operation is known to be possible
			s.checkOldObject(field, admissionv1.Update)
		}
		return expr{code: field, field: s.kind, shape: mapping}
	case "userInfo", "roles", "clusterRoles":
		return s.refuseRequester("request." + field)
	case "operation":
		if len(s.operations) == 1 {
			return constant(string(s.operations[0]))
		}
		if slices.Contains(s.operations, admissionv1.Create) && slices.Contains(s.operations, admissionv1.Update) {
			return s.refuse("what it generates depends on request.operation, but %s; list one of CREATE and UPDATE", onlyState)
		}
	}
	return expr{code: "request", field: "request"}.path(field)
}

// with returns the scope that has a context too. Each entry sees those before it.
func (s *scope) with(context []contextEntry) *scope {
	for _, entry := range context {
		before := s
		s = s.bind(entry.Name, func() expr {
			value := before.entry(entry)
			if before.inline {
				value.maybe = ""
				return value
			}
			return before.declare(entry.Name, value)
		})
	}
	return s
}

var notInIdentifier = regexp.MustCompile(`\W`)

func (s *scope) declare(name string, value expr) expr {
	name = notInIdentifier.ReplaceAllString(name, "_")
	for !isIdentifier(name) || slices.ContainsFunc(s.spec.Variables, func(v v1.Variable) bool { return v.Name == name }) {
		name = "_" + name
	}
	s.spec.Variables = append(s.spec.Variables, v1.Variable{Name: name, Expression: value.code})
	return expr{code: "variables." + name, shape: value.shape, element: value.element, field: value.field}
}

func (s *scope) entry(entry contextEntry) expr {
	switch variable, api := entry.Variable, entry.APICall; {
	case variable != nil && variable.Value != nil:
		return s.narrow(s.value(variable.Value), variable.JMESPath, variable.Default)
	case variable != nil && variable.JMESPath != "":
		return s.narrow(root, variable.JMESPath, variable.Default)
	case variable != nil && variable.Default != nil:
		return s.value(variable.Default)
	case entry.ConfigMap != nil:
		namespace := s.text(cmp.Or(entry.ConfigMap.Namespace, "default"))
		configMap := s.read("get", address("v1", "configmaps"), namespace, s.text(entry.ConfigMap.Name))
		configMap.field = "ConfigMap"
		return configMap
	case api != nil && (api.Service != nil || api.Data != nil || cmp.Or(api.Method, "GET") != "GET"):
		return s.refuse("context %s calls a service or posts, which cannot be watched; keep the data in a ConfigMap", entry.Name)
	case api != nil:
		return s.narrow(s.get(api.URLPath), api.JMESPath, api.Default)
	case entry.GlobalReference != nil:
		return s.refuse("context %s is a globalReference, which cannot be watched; use an apiCall, whose result the hub caches", entry.Name)
	case entry.ImageRegistry != nil:
		return s.refuse("context %s reads an image registry, which cannot be watched; keep the data in a ConfigMap", entry.Name)
	}
	return s.refuse("context %s has no value", entry.Name)
}

// narrow applies an entry's jmesPath and default.
func (s *scope) narrow(value expr, path string, fallback any) expr {
	if path != "" {
		value = s.query(path, value)
	}
	switch {
	case fallback == nil:
		return value
	case value.maybe != "":
		return value.orElse(s.value(fallback))
	case path != "":
		s.warn("a context entry's default no longer stands in for an error, so %q must not fail", path)
	}
	return either(value.present(), value, s.value(fallback))
}

func address(apiVersion, plural string) expr {
	return call(unknown, "%v, %v", constant(apiVersion), constant(plural))
}

// read calls resource.get or resource.list, which in a namespaced policy take no namespace.
func (s *scope) read(verb string, resource, namespace expr, more ...expr) expr {
	args := slices.Concat([]expr{resource, namespace}, more)
	if s.namespaced() {
		args = slices.Delete(args, 1, 2)
		if !s.isOwn(namespace) {
			return s.refuse("a namespaced policy reads only its own namespace, and this reads %v; make it a ClusterPolicy", namespace)
		}
	}
	e := call(unknown, "resource.%s(%s)", verb, strings.Join(each(args, func(e expr) string { return e.code }), ", "))
	if verb == "list" {
		e.shape, e.field = mapping, "List"
	}
	return e
}

func (s *scope) isOwn(namespace expr) bool {
	return namespace.code == "request.namespace" || namespace.code == s.trigger().path("metadata", "namespace").code ||
		s.policy.Namespace != "" && namespace.is(s.policy.Namespace)
}

var apiPath = regexp.MustCompile(`^/?(?:api/(v1)|apis/([^/]+/[^/]+))(?:/namespaces/([^/]+))?/([^/]+)(?:/([^/]+)(/status|/scale)?)?/?$`)

// get translates a GET of the Kubernetes API.
func (s *scope) get(urlPath string) expr {
	p := s.splice(urlPath)
	path, rawQuery, _ := strings.Cut(p.text, "?")
	parts := apiPath.FindStringSubmatch(path)
	parameters, err := url.ParseQuery(rawQuery)
	if parts == nil || err != nil {
		return s.refuse("the apiCall %s is not a get or a list of Kubernetes objects", urlPath)
	}
	resource := call(unknown, "%v, %v", p.join(parts[1]+parts[2]), p.join(parts[4]+parts[6]))
	selector, err := metav1.ParseToLabelSelector(parameters.Get("labelSelector"))
	parameters.Del("labelSelector")
	switch {
	case len(parameters) > 0 || err != nil:
		return s.refuse("of the query in the apiCall %s, only a labelSelector with =, in, notin and existence is translated", urlPath)
	case parts[5] != "":
		object := s.read("get", resource, p.join(parts[3]), p.join(parts[5]))
		object.field = map[string]string{"configmaps": "ConfigMap", "secrets": "Secret"}[parts[4]]
		return object
	}
	return s.list(resource, p.join(parts[3]), selector, p.join)
}

// list reads the objects that a selector picks, as a List.
func (s *scope) list(resource, namespace expr, selector *metav1.LabelSelector, translate func(string) expr) expr {
	selector = cmp.Or(selector, &metav1.LabelSelector{})
	var labels []expr
	if len(selector.MatchLabels) > 0 {
		labels = append(labels, mappingOf(selector.MatchLabels, translate, translate))
	}
	all := s.read("list", resource, namespace, labels...)
	if len(selector.MatchExpressions) > 0 {
		keep := s.meets(expr{code: "source"}.path("metadata", "labels"), selector.MatchExpressions, translate)
		all.code = fmt.Sprintf(`{"items": %v.items.filter(source, %v)}`, all, keep)
	}
	return all
}
