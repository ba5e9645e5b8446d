package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgen/fleetgen/pkg/engine/internal/cellib"
	"github.com/fleetgen/fleetgen/pkg/engine/internal/expr"
)

var (
	namespaces = schema.GroupVersionResource{Version: "v1", Resource: "namespaces"}
	secrets    = schema.GroupResource{Resource: "secrets"}
)

// source is an object that a clone may copy.
type source struct {
	read   Read
	object *unstructured.Unstructured
	// listed is true if the policy has not asked for it by name.
	listed bool
}

func (e *evaluation) get(hub bool, args []ref.Val) (ref.Val, error) {
	last := len(args) - 1
	read, err := e.address(hub, args[:last])
	if err != nil {
		return nil, err
	}
	name, err := stringsOf(args[last:])
	if err != nil {
		return nil, err
	}
	read.Name = name[0]
	if err := e.checkName(read.Name); err != nil {
		return nil, err
	}
	return e.read(read)
}

func (e *evaluation) list(hub bool, args []ref.Val) (ref.Val, error) {
	var selector string
	if wanted, ok := args[len(args)-1].(traits.Mapper); ok {
		var err error
		selector, err = e.selectorOf(wanted)
		if err != nil {
			return nil, err
		}
		args = args[:len(args)-1]
	}
	read, err := e.address(hub, args)
	if err != nil {
		return nil, err
	}
	if read.Subresource != "" {
		return nil, errors.New("a subresource cannot be listed")
	}
	read.Selector = selector
	return e.read(read)
}

// read asks the Reader, once, and returns an object, null or a list.
func (e *evaluation) read(read Read) (ref.Val, error) {
	if value, ok := e.reads[read]; ok {
		return value, nil
	}
	e.result.Reads = append(e.result.Reads, read)
	var kind string
	found, err := e.in.Reader.Read(e.ctx, read)
	if err == nil && read.Name == "" {
		kind, err = e.in.Reader.KindOf(e.ctx, read)
	}
	if err != nil {
		r := read.Resource
		err = e.censor(err, read.Selector, read.Name, read.Namespace, r.Resource, r.Group, r.Version)
		e.result.Sensitive = e.result.Sensitive || r.GroupResource() == secrets
		return nil, e.failedOutside(err)
	}
	for _, object := range found {
		e.remember(read, object)
	}
	var value ref.Val = types.NullValue
	switch {
	case read.Name == "":
		value = e.listOf(read, kind, found)
		if len(found) == 0 {
			e.result.Empty = append(e.result.Empty, read)
		}
	case len(found) > 0:
		value = types.DefaultTypeAdapter.NativeToValue(e.visible(read.Resource.GroupResource(), found[0]))
	default:
		e.result.Missing, e.result.Lacks = append(e.result.Missing, read), append(e.result.Lacks, e.showMissing(read))
	}
	put(&e.reads, read, value)
	return value, nil
}

// listOf returns a list as the API server would, but with no resourceVersion, which would change with every write to the cluster.
func (e *evaluation) listOf(read Read, kind string, objects []*unstructured.Unstructured) ref.Val {
	sorted := slices.SortedFunc(slices.Values(objects), func(a, b *unstructured.Unstructured) int {
		return cmp.Or(cmp.Compare(a.GetNamespace(), b.GetNamespace()), cmp.Compare(a.GetName(), b.GetName()))
	})
	items := make([]any, len(sorted))
	for i, object := range sorted {
		items[i] = e.visible(read.Resource.GroupResource(), object)
	}
	return types.DefaultTypeAdapter.NativeToValue(map[string]any{
		"apiVersion": read.Resource.GroupVersion().String(), "kind": kind + "List", "metadata": map[string]any{}, "items": items,
	})
}

// remember notes an object that the policy can see, and the read that finds it alone.
func (e *evaluation) remember(read Read, object *unstructured.Unstructured) {
	e.given = append(e.given, object)
	e.noteSecrets(read, object)
	listed := read.Name == ""
	if listed {
		read.Namespace, read.Name, read.Selector = object.GetNamespace(), object.GetName(), ""
	}
	uid := object.GetUID()
	known := e.sources[uid]
	if uid != "" && (known.object == nil || known.listed && !listed) {
		put(&e.sources, uid, source{read: read, object: object, listed: listed})
	}
}

// namespaceObject returns the trigger's namespace, or nil for a trigger that has none.
func (e *evaluation) namespaceObject() (*unstructured.Unstructured, error) {
	switch {
	case e.in.Trigger != nil && isNamespace(e.in.Resource):
		return e.in.Trigger, nil
	case e.in.Trigger == nil || !e.in.Resource.Namespaced || e.namespace != nil:
		return e.namespace, nil
	}
	name := e.in.Trigger.GetNamespace()
	namespace, err := e.in.Reader.Namespace(e.ctx, name)
	if err == nil && namespace == nil {
		err = errors.New("it does not exist")
	}
	if err != nil {
		return nil, e.failedOutside(fmt.Errorf("read the trigger's namespace %q: %w", name, err))
	}
	e.namespace = namespace
	e.remember(Read{Hub: e.policy.onHub, Resource: namespaces}, namespace)
	return namespace, nil
}

func (e *evaluation) toGVR(args []ref.Val) (ref.Val, error) {
	texts, err := stringsOf(args)
	if err != nil {
		return nil, err
	}
	version, err := e.parseAPIVersion(texts[0])
	if err != nil {
		return nil, err
	}
	resource, err := e.resolve(version.WithKind(texts[1]))
	return cellib.Opaque[schema.GroupVersionResource]{Of: gvrType, Native: resource.GroupVersionResource}, err
}

func (e *evaluation) resolve(kind schema.GroupVersionKind) (Resource, error) {
	if resource, ok := e.kinds[kind]; ok {
		return resource, nil
	}
	resource, err := e.in.Reader.Resolve(e.ctx, kind)
	if err != nil {
		return Resource{}, e.failedOutside(e.censor(err, kind.Kind, kind.Group, kind.Version))
	}
	put(&e.kinds, kind, resource)
	return resource, nil
}

// failedOutside marks an error of the Reader or the Seed, and says so if the timeout is what caused it.
func (e *evaluation) failedOutside(err error) error {
	if cause := context.Cause(e.ctx); cause != nil && !errors.Is(err, cause) {
		err = fmt.Errorf("%w: %w", cause, err)
	}
	return expr.Fatal(err)
}
