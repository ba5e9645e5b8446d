package engine

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgen/fleetgen/pkg/engine/internal/cellib"
)

// What a policy computes may come from a tenant, and ends up in URLs and selectors. It is all checked here.

var errNoHub = errors.New("a NamespacedGeneratingPolicy cannot read the hub; " +
	"use resource.get on its own namespace, or a GeneratingPolicy")

// address reads the arguments (apiVersion, plural) or (gvr), and then a namespace, which a namespaced policy may omit.
func (e *evaluation) address(hub bool, args []ref.Val) (Read, error) {
	if hub && e.policy.namespace != "" {
		return Read{}, errNoHub
	}
	if len(args) > 0 {
		if gvr, ok := args[0].(cellib.Opaque[schema.GroupVersionResource]); ok {
			args = append([]ref.Val{types.String(gvr.Native.GroupVersion().String()), types.String(gvr.Native.Resource)}, args[1:]...)
		}
	}
	texts, err := stringsOf(args)
	switch {
	case err != nil:
		return Read{}, err
	case len(texts) == 2 && e.policy.namespace != "":
		texts = append(texts, "")
	case len(texts) != 3:
		return Read{}, errors.New("want an apiVersion and a plural, or the result of toGVR, and then a namespace")
	}
	version, err := e.parseAPIVersion(texts[0])
	if err != nil {
		return Read{}, err
	}
	plural, subresource, hasSubresource := strings.Cut(texts[1], "/")
	if len(content.IsDNS1123Label(plural)) > 0 {
		return Read{}, fmt.Errorf("%s is not the plural of a kind, such as \"configmaps\"", e.quote(texts[1]))
	}
	if hasSubresource && subresource != "status" && subresource != "scale" {
		return Read{}, fmt.Errorf("%s cannot be watched; only the subresources status and scale can be read", e.quote(texts[1]))
	}
	namespace, err := e.confine(texts[2])
	if err != nil {
		return Read{}, err
	}
	read := Read{Hub: hub, Resource: version.WithResource(plural), Subresource: subresource, Namespace: namespace}
	return read, e.checkNamespace(namespace)
}

// confine returns the namespace that a read or an output is in, given the one that the policy names.
func (e *evaluation) confine(namespace string) (string, error) {
	own := e.policy.namespace
	switch {
	case namespace == "":
		return own, nil
	case own != "" && namespace != own:
		return "", fmt.Errorf("namespace %s is out of reach: a NamespacedGeneratingPolicy is confined to its own, %q",
			e.quote(namespace), own)
	}
	return namespace, nil
}

func (e *evaluation) checkNamespace(namespace string) error {
	switch {
	case namespace == "" || len(content.IsDNS1123Label(namespace)) == 0:
		return nil
	case strings.Contains(namespace, "(("):
		return fmt.Errorf("%s is not a valid namespace; a template with placeholders needs `interpolate: cel`", e.quote(namespace))
	}
	return fmt.Errorf("%s is not a valid namespace", e.quote(namespace))
}

func (e *evaluation) parseAPIVersion(apiVersion string) (schema.GroupVersion, error) {
	parsed, err := schema.ParseGroupVersion(apiVersion)
	if err != nil || len(content.IsDNS1123Label(parsed.Version)) > 0 ||
		parsed.Group != "" && len(content.IsDNS1123Subdomain(parsed.Group)) > 0 {
		return parsed, fmt.Errorf("%s is not an apiVersion, such as \"v1\" or \"apps/v1\"", e.quote(apiVersion))
	}
	return parsed, nil
}

func (e *evaluation) checkName(name string) error {
	if name == "" {
		return errors.New("the name is empty")
	}
	if len(content.IsPathSegmentName(name)) > 0 || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("%s is not a valid name", e.quote(name))
	}
	return nil
}

// selectorOf returns the canonical selector for a map of labels.
func (e *evaluation) selectorOf(wanted traits.Mapper) (string, error) {
	set := labels.Set{}
	for keys := wanted.Iterator(); keys.HasNext() == types.True; {
		key := keys.Next()
		pair, err := stringsOf([]ref.Val{key, wanted.Get(key)})
		if err != nil {
			return "", errors.New("labels must be a map of strings")
		}
		set[pair[0]] = pair[1]
	}
	for _, key := range slices.Sorted(maps.Keys(set)) {
		if len(content.IsLabelKey(key)) > 0 || len(content.IsLabelValue(set[key])) > 0 {
			return "", fmt.Errorf("%s=%s is not a valid label", e.quote(key), e.quote(set[key]))
		}
	}
	return set.String(), nil
}
