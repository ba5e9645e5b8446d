package redact

import (
	"context"
	"errors"
	"maps"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/manifest"
)

// Create goes to the API server, which has no values under that name to compare with.
func (c objects) Create(ctx context.Context, object *unstructured.Unstructured, options metav1.CreateOptions, _ ...string) (*unstructured.Unstructured, error) {
	return c.server().Create(ctx, object, options)
}

func (c objects) Update(ctx context.Context, object *unstructured.Unstructured, options metav1.UpdateOptions, _ ...string) (*unstructured.Unstructured, error) {
	switch stored, err := c.ifRedacted(ctx, object); {
	case err != nil:
		return nil, err
	case stored != nil:
		return answer(stored, object.DeepCopy())
	}
	return c.server().Update(ctx, object, options)
}

func (c objects) Apply(ctx context.Context, name string, object *unstructured.Unstructured, options metav1.ApplyOptions, _ ...string) (*unstructured.Unstructured, error) {
	switch stored, err := c.ifRedacted(ctx, object); {
	case err != nil:
		return nil, err
	case stored != nil:
		next := stored.DeepCopy()
		if err := dropOwnFields(next, options.FieldManager); err != nil {
			return nil, err
		}
		merge(next.Object, object.DeepCopy().Object)
		return answer(stored, next)
	}
	return c.server().Apply(ctx, name, object, options)
}

// ifRedacted returns the object that a write is to replace, if that has to be redacted, and otherwise nil. Like an API server,
// it fails if the write is meant for another version.
func (c objects) ifRedacted(ctx context.Context, sent *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	name, version := sent.GetName(), sent.GetResourceVersion()
	key := downstream.Key{Resource: c.resource.GroupResource(), Name: types.NamespacedName{Namespace: c.namespace, Name: name}}
	if found, wasRead := c.cluster.lookUp(key); wasRead && !found.redacted {
		return nil, nil
	}
	stored, err := c.Get(ctx, name, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		return nil, nil
	case err != nil || !c.cluster.Redacted(key):
		return nil, err
	case version != "" && version != stored.GetResourceVersion():
		return nil, apierrors.NewConflict(key.Resource, name, errors.New("the object has been modified"))
	}
	return stored, nil
}

// dropOwnFields takes away what only one manager has set, as its next apply would unless it sends that again. It leaves lists whole.
func dropOwnFields(object *unstructured.Unstructured, manager string) error {
	own, others := fieldpath.NewSet(), fieldpath.NewSet()
	for _, entry := range object.GetManagedFields() {
		fields := fieldpath.NewSet()
		if entry.FieldsV1 != nil {
			if err := fields.FromJSON(entry.FieldsV1.GetRawReader()); err != nil {
				return err
			}
		}
		if entry.Manager == manager {
			own = own.Union(fields)
		} else {
			others = others.Union(fields)
		}
	}
	for path := range own.Union(others).Leaves().Difference(others).All() {
		var names []string
		for _, step := range path {
			if step.FieldName != nil {
				names = append(names, *step.FieldName)
			}
		}
		if isKeyOfMap := len(names) == len(path) && len(names) > 1; isKeyOfMap {
			unstructured.RemoveNestedField(object.Object, names...)
		}
	}
	return nil
}

func merge(into, from map[string]any) {
	for name, value := range from {
		old, wasMap := into[name].(map[string]any)
		if next, isMap := value.(map[string]any); wasMap && isMap {
			merge(old, next)
		} else {
			into[name] = value
		}
	}
}

// answer does what the API server would with the next version of an object, as far as that can be told without its values.
func answer(stored, next *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	if !isSecret(stored) {
		return next, nil
	}
	if err := manifest.StoreAsSecret(next); err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	var refused field.ErrorList
	if next.Object["type"] != stored.Object["type"] {
		refused = append(refused, field.Invalid(field.NewPath("type"), next.Object["type"], "field is immutable"))
	}
	if stored.Object["immutable"] == true {
		const frozen = "field is immutable when `immutable` is set"
		if next.Object["immutable"] != true {
			refused = append(refused, field.Forbidden(field.NewPath("immutable"), frozen))
		}
		data := maps.Clone(dataOf(next))
		if assumeSame(dataOf(stored), data); !maps.Equal(dataOf(stored), data) {
			refused = append(refused, field.Forbidden(field.NewPath("data"), frozen))
		}
	}
	if len(refused) > 0 {
		return nil, apierrors.NewInvalid(stored.GroupVersionKind().GroupKind(), stored.GetName(), refused)
	}
	return next, nil
}
