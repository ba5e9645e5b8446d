package access

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Adopts reports whether the policy takes over any objects that it did not generate.
func (v *View) Adopts() bool {
	return v.Revision.Spec.Adopt != "" && v.Revision.Spec.Adopt != v1.AdoptNever
}

// ServedBefore reports whether a trigger that has had no event is taken up all the same, because an object that it wants
// was already generated for it: by this policy before the hub or the member was rebuilt, or by Kyverno. ours is the
// hub's downstream in that object's place, or nil.
func (v *View) ServedBefore(ctx context.Context, e *Evaluation, wanted engine.Desired, ours *unstructured.Unstructured) (_ bool, err error) {
	live := ours
	if live == nil && v.Adopts() {
		live, err = request.Get(ctx, v.Client(), wanted.Resource.GroupVersionResource, downstream.NameOf(wanted.Object))
	}
	if live == nil {
		return false, err
	}
	if marks := downstream.MarksOf(live); marks != nil {
		return v.Revision.Spec.Evaluation.Synchronize.On() && v.Owner().SamePolicy(marks.Owner) && marks.Trigger.Key() == e.Marks.Trigger.Key(), nil
	}
	return v.Adopts() && downstream.ByKyverno(live), nil
}
