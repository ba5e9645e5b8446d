package downstream

import (
	"maps"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
)

// builtInDefaults has the kinds of which every default is known, each with what gives an object those. An API server publishes
// only some of a built-in kind's, and tells the rest only in answer to a write.
var builtInDefaults = map[string]func(fields map[string]any){
	"ConfigMap":                                    noDefaults,
	"Namespace":                                    defaultNamespace,
	"ResourceQuota":                                noDefaults,
	"ServiceAccount":                               noDefaults,
	"PodDisruptionBudget.policy":                   noDefaults,
	"Role.rbac.authorization.k8s.io":               noDefaults,
	"ClusterRole.rbac.authorization.k8s.io":        noDefaults,
	"RoleBinding.rbac.authorization.k8s.io":        defaultBinding,
	"ClusterRoleBinding.rbac.authorization.k8s.io": defaultBinding,
	"NetworkPolicy.networking.k8s.io":              defaultNetworkPolicy,
	"LimitRange":                                   defaultLimitRange,
	"Secret":                                       func(secret map[string]any) { setIfUnset(secret, "type", "Opaque") },
}

func noDefaults(map[string]any) {}

func defaultNamespace(namespace map[string]any) {
	spec := mapIn(namespace, "spec")
	if finalizers, _ := spec["finalizers"].([]any); !slices.Contains(finalizers, "kubernetes") {
		spec["finalizers"] = append(finalizers, "kubernetes")
	}
}

func defaultBinding(binding map[string]any) {
	setIfUnset(mapIn(binding, "roleRef"), "apiGroup", rbacv1.GroupName)
	for _, subject := range mapsIn(binding, "subjects") {
		if subject["kind"] != rbacv1.ServiceAccountKind {
			setIfUnset(subject, "apiGroup", rbacv1.GroupName)
		}
	}
}

func defaultNetworkPolicy(policy map[string]any) {
	spec, types := mapIn(policy, "spec"), []any{"Ingress"}
	if len(mapsIn(spec, "egress")) > 0 {
		types = append(types, "Egress")
	}
	setIfUnset(spec, "policyTypes", types)
	for _, rule := range append(mapsIn(spec, "ingress"), mapsIn(spec, "egress")...) {
		for _, port := range mapsIn(rule, "ports") {
			setIfUnset(port, "protocol", "TCP")
		}
	}
}

func defaultLimitRange(limitRange map[string]any) {
	for _, item := range mapsIn(mapIn(limitRange, "spec"), "limits") {
		if item["type"] != "Container" {
			continue
		}
		for _, field := range []string{"default", "defaultRequest"} {
			for _, source := range limitSources[field] {
				values := maps.Clone(mapIn(item, source))
				maps.Copy(values, mapIn(item, field))
				item[field] = values
			}
		}
	}
}

func setIfUnset(fields map[string]any, name string, value any) {
	if list, isList := fields[name].([]any); fields[name] == nil || fields[name] == "" || isList && len(list) == 0 {
		fields[name] = value
	}
}

// mapIn returns the map in a field, which it makes if there is none.
func mapIn(fields map[string]any, name string) map[string]any {
	inner, _ := fields[name].(map[string]any)
	if inner == nil {
		inner = map[string]any{}
		fields[name] = inner
	}
	return inner
}

// mapsIn returns the maps in a field that is a list.
func mapsIn(fields map[string]any, name string) (found []map[string]any) {
	list, _ := fields[name].([]any)
	for _, element := range list {
		if inner, isMap := element.(map[string]any); isMap {
			found = append(found, inner)
		}
	}
	return found
}
