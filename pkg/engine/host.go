package engine

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/fleetgen/fleetgen/pkg/engine/internal/expr"
	"github.com/fleetgen/fleetgen/pkg/engine/internal/random"
)

// Global implements expr.Host.
func (e *evaluation) Global(name string) (any, error) {
	switch name {
	case "object":
		return e.triggerIf(!e.in.Deleted), nil
	case "oldObject":
		return e.triggerIf(e.in.Deleted), nil
	case "request":
		return e.request(), nil
	case requesterName:
		return e.requester()
	case "exceptions":
		return map[string]any{"allowedImages": e.allowedImages, "allowedValues": e.allowedValues}, nil
	case clusterName:
		c := e.in.Cluster
		return map[string]any{
			"name": c.Name, "id": c.ID, "kubernetesVersion": c.KubernetesVersion, "labels": c.Labels, "annotations": c.Annotations,
		}, nil
	case "namespaceObject":
		namespace, err := e.namespaceObject()
		if namespace == nil {
			return types.NullValue, err
		}
		return namespace.Object, nil
	}
	return nil, fmt.Errorf("%s has no value", name)
}

func (e *evaluation) triggerIf(wanted bool) map[string]any {
	if wanted && e.in.Trigger != nil {
		return e.visible(e.in.Resource.GroupResource(), e.in.Trigger)
	}
	return map[string]any{}
}

// triggerNamespace is, as in admission, a Namespace's own name.
func (e *evaluation) triggerNamespace() string {
	switch {
	case e.in.Trigger == nil:
		return ""
	case isNamespace(e.in.Resource):
		return e.in.Trigger.GetName()
	}
	return e.in.Trigger.GetNamespace()
}

// request describes the trigger's state as if it were an admission request.
func (e *evaluation) request() map[string]any {
	operation, subresource, name := admissionv1.Update, "", ""
	switch {
	case e.in.Deleted:
		operation = admissionv1.Delete
	case e.operations.Create:
		operation = admissionv1.Create
	case !e.operations.Update:
		subresource = "status"
	}
	if e.in.Trigger != nil {
		name = e.in.Trigger.GetName()
	}
	r := e.in.Resource
	kind := map[string]any{"group": r.Group, "version": r.Version, "kind": r.Kind}
	resource := map[string]any{"group": r.Group, "version": r.Version, "resource": r.Resource}
	return map[string]any{
		"kind": kind, "resource": resource, "subResource": subresource,
		"requestKind": kind, "requestResource": resource, "requestSubResource": subresource,
		"name": name, "namespace": e.triggerNamespace(), "operation": string(operation), "dryRun": false, "options": nil,
		"object": e.triggerIf(!e.in.Deleted), "oldObject": e.triggerIf(e.in.Deleted),
	}
}

// Call implements expr.Host.
func (e *evaluation) Call(from *expr.Program, function string, args []ref.Val) (ref.Val, error) {
	switch function {
	case "generator.apply", "generator.patch":
		to := outlet{from.Path, whole}
		if function == "generator.patch" {
			to.mode = partial
		}
		err := e.apply(to, args)
		if err != nil && !e.mayGoOnAfter(err) {
			return nil, expr.Fatal(err)
		}
		if err != nil {
			e.result.Failed = cmp.Or(e.result.Failed, from.Fail(err))
		}
		return types.True, nil
	case "resource.get", "hub.get":
		return e.get(function == "hub.get", args)
	case "resource.list", "hub.list":
		return e.list(function == "hub.list", args)
	case "resource.toGVR":
		return e.toGVR(args)
	case "random":
		return e.random(from.Site, args)
	case "legacy.attempt":
		if err, failed := args[0].(*types.Err); failed && e.result.Failed == nil {
			e.result.Failed = err.Unwrap()
		}
		return types.True, nil
	case "time.now":
		if e.in.Now.IsZero() {
			e.in.Now = time.Now().UTC()
		}
		return types.Timestamp{Time: e.in.Now}, nil
	}
	return nil, fmt.Errorf("the function %s is declared, but the host does not have it", function)
}

func (e *evaluation) random(site string, args []ref.Val) (ref.Val, error) {
	texts, err := stringsOf(args)
	if err != nil {
		return nil, err
	}
	call := random.Call{Site: site, Pattern: random.DefaultPattern}
	if len(texts) > 0 {
		call.Pattern = texts[0]
	}
	e.result.Random = true
	e.taintOutputs()
	if e.seed == nil && e.in.Seed != nil {
		e.seed, err = e.in.Seed(e.ctx)
		if err != nil {
			return nil, e.failedOutside(err)
		}
	}
	if len(e.seed) == 0 {
		return nil, expr.Fatal(errors.New("there is no seed"))
	}
	ordinal := e.ordinals[call]
	put(&e.ordinals, call, ordinal+1)
	call.Ordinal = ordinal
	value, err := random.String(e.seed, call)
	if len(value) >= shortestDraw {
		put(&e.draws, value, drawOf(call))
	}
	return types.String(value), err
}

func stringsOf(args []ref.Val) ([]string, error) {
	texts := make([]string, len(args))
	for i, arg := range args {
		text, ok := arg.(types.String)
		if !ok {
			return nil, fmt.Errorf("an argument is of type %s, and must be a string", arg.Type().TypeName())
		}
		texts[i] = string(text)
	}
	return texts, nil
}
