package write

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/downstream/patch"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// compare is Write for a policy that observes. The object may be anyone's, and so have no label to be watched by. It is read
// through the Source, which has the trigger evaluated again whenever it changes.
func (o *Order) compare(ctx context.Context) Result {
	p, name := o.Plan, o.Key().Name
	found, err := o.Source.Read(ctx, engine.Read{Resource: o.Desired.Resource.GroupVersionResource, Namespace: name.Namespace, Name: name.Name})
	result := o.Failed(err)
	if len(found) == 0 {
		result.Comparison = downstream.Absent
		return result
	}
	marks := o.Evaluation.Marks
	if o.Evaluation.Sensitive {
		marks.Secrecy = downstream.Secret
	}
	wanted := downstream.Mark(o.Desired, marks)
	if result.Comparison = p.Writer.Compare(wanted, found[0], nil); result.Comparison.Likeness != downstream.Undecided {
		return result
	}
	setDefaults, err := p.View.Member.Discovery().Defaults(ctx, wanted.Object.GroupVersionKind())
	if result.Problem = o.explain(err); setDefaults != nil {
		result.Comparison = p.Writer.Compare(wanted, found[0], setDefaults)
	}
	return result
}

// ComparePatches is Patches for a policy that observes. It returns a Result for each patch.
func (p *Plan) ComparePatches(ctx context.Context, kind outputs.Kind, name types.NamespacedName, patches []Patch) ([]Result, error) {
	watcher, err := p.Outputs.Open(ctx, kind)
	if err == nil { // Status tells of a failing watcher only if its kind is recorded.
		err = p.Outputs.Record(ctx, kind)
	}
	if err != nil {
		return nil, err
	}
	live, err := watcher.Get(ctx, name)
	if err != nil {
		return nil, err
	}
	writer, err := p.View.PatchWriter(ctx, kind.Resource)
	if err != nil {
		return nil, err
	}
	results := make([]Result, len(patches))
	for i, wanted := range patches {
		results[i] = wanted.compare(writer, live)
	}
	return results, nil
}

func (p Patch) compare(writer patch.Writer, live *unstructured.Unstructured) Result {
	if live == nil {
		return Result{Comparison: downstream.Absent}
	}
	body := *p.Body
	body.Alone, body.HoldBlanks, body.Base = true, false, 0
	planned := writer.Plan(body.Key, patch.Change{Patches: []*patch.Patch{&body}}, live).Results[0]
	var different, undecided []string
	for _, path := range planned.Changed {
		undecided = append(undecided, path.String())
	}
	if planned.Undone { // Otherwise it lacks only empty values, which the API server may have left out.
		different = undecided
	}
	result := Result{Problem: health.Explain(planned.Err, p.Sensitive), Comparison: downstream.NewComparison(different, undecided, p.Sensitive)}
	if planned.Conflict != nil {
		result.Comparison = downstream.Comparison{Likeness: downstream.Different, Detail: "differs: " + planned.Conflict.Error()}
	}
	return result
}

// Unprotect takes the protection off one of the policy's downstreams, and changes nothing else.
func (p *Plan) Unprotect(ctx context.Context, kind outputs.Kind, key downstream.Key) error {
	watcher, err := p.Outputs.Open(ctx, kind)
	if err != nil {
		return err
	}
	live, err := watcher.Get(ctx, key.Name)
	if live == nil {
		return err
	}
	marks := p.View.Prunable(live)
	switch {
	case marks == nil || marks.Protection == downstream.Unprotected:
		return nil
	case !p.InForce():
		return health.ErrSuperseded
	}
	marks.Protection = downstream.Unprotected
	stored, err := p.Writer.PutMarks(ctx, kind.Resource, live, *marks)
	if err == nil {
		watcher.Observe(stored)
		p.record(Change{Key: key, Before: live, After: stored, trigger: marks.Trigger.Key(), cause: decide.PolicyChanged})
	}
	return downstream.Withheld(err, live)
}

// unprotectable returns a problem if the object is to be protected, and no member could do that.
func (t target) unprotectable() *health.Problem {
	if err := access.CheckProtectable(t.wanted.Resource.GroupResource()); err != nil && t.wanted.Marks.Protection != downstream.Unprotected {
		return health.New(v1.ReasonUnprotected, health.OnEvent, err.Error())
	}
	return nil
}
