package memory

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
)

// selection is the part of a kind that a list or a watch asks for.
type selection struct {
	namespace string
	labels    labels.Selector
	fields    fields.Selector
}

var everything = selection{labels: labels.Everything(), fields: fields.Everything()}

func selectionOf(namespace string, options metav1.ListOptions) (selection, error) {
	byLabel, err := labels.Parse(options.LabelSelector)
	if err != nil {
		return selection{}, apierrors.NewBadRequest(err.Error())
	}
	byField, err := fields.ParseSelector(options.FieldSelector)
	if err != nil {
		return selection{}, apierrors.NewBadRequest(err.Error())
	}
	return selection{namespace, byLabel, byField}, nil
}

func (s selection) in(namespace string) selection {
	s.namespace = namespace
	return s
}

func (s selection) has(object *unstructured.Unstructured) bool {
	switch {
	case object == nil:
		return false
	case s.namespace != "" && s.namespace != object.GetNamespace():
		return false
	case !s.labels.Empty() && !s.labels.Matches(labels.Set(object.GetLabels())):
		return false
	}
	return s.fields.Empty() || s.fields.Matches(fields.Set{"metadata.name": object.GetName(), "metadata.namespace": object.GetNamespace()})
}

// of returns the selected objects, by namespace and name.
func (s selection) of(objects map[types.NamespacedName]*unstructured.Unstructured) []*unstructured.Unstructured {
	var names []types.NamespacedName
	for name, object := range objects {
		if s.has(object) {
			names = append(names, name)
		}
	}
	slices.SortFunc(names, func(a, b types.NamespacedName) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	selected := make([]*unstructured.Unstructured, len(names))
	for i, name := range names {
		selected[i] = objects[name]
	}
	return selected
}

// list returns one page. All pages of a list show the version of its first. The caller holds s.mu.
func (s *Server) list(t *table, namespace string, options metav1.ListOptions) (*unstructured.UnstructuredList, error) {
	selected, err := selectionOf(namespace, options)
	if err != nil {
		return nil, err
	}
	version, skip := s.version, 0
	if options.Continue != "" {
		if _, err := fmt.Sscan(options.Continue, &version, &skip); err != nil {
			return nil, apierrors.NewBadRequest("continue key is not valid")
		}
	}
	objects, known := s.at(t, version)
	if !known {
		return nil, apierrors.NewResourceExpired("the provided continue parameter is too old")
	}
	page := &unstructured.UnstructuredList{Object: map[string]any{"apiVersion": t.GroupVersion().String(), "kind": t.Kind.Kind + "List"}}
	page.SetResourceVersion(strconv.FormatInt(version, 10))
	rest := selected.of(objects)[skip:]
	if limit := int(options.Limit); limit > 0 && len(rest) > limit {
		rest = rest[:limit]
		page.SetContinue(fmt.Sprint(version, skip+limit))
	}
	for _, object := range rest {
		page.Items = append(page.Items, *object.DeepCopy())
	}
	return page, nil
}

// at returns a table's objects as they were at a version.
func (s *Server) at(t *table, version int64) (map[types.NamespacedName]*unstructured.Unstructured, bool) {
	later, known := s.since(version)
	if len(later) == 0 {
		return t.objects, known
	}
	objects := maps.Clone(t.objects)
	for _, write := range slices.Backward(later) {
		if write.Resource == t.GroupVersionResource {
			objects[nameOf(cmp.Or(write.Before, write.After))] = write.Before
		}
	}
	return objects, true
}
