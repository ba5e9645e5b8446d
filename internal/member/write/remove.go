package write

import (
	"cmp"
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/downstream/patch"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/internal/member/strays"
)

// Removal is one stray on its way through an inspection, and perhaps on to being removed.
type Removal struct {
	// Plan is that of its policy.
	Plan *Plan
	Key  downstream.Key
	UID  types.UID
	Need decide.Need
	// NeedsEvidence is false if it could go only because its policy leaves.
	NeedsEvidence bool

	// Inspect sets the Inspection, the Object that it has seen, and Err. Marks and Err both stay nil for what is no longer
	// the policy's to prune.
	decide.Inspection
	Object *unstructured.Unstructured
	Err    error

	// The caller sets these once it has judged the stray. Heir is for a HandOver, and HeirTrigger for that of a whole object.
	Decision    decide.Decision
	Heir        *Plan
	HeirTrigger downstream.Reference
}

// Inspect looks at the strays in one object by live reads. givenUp is as for the Inquiry's method.
func (p *Plan) Inspect(ctx context.Context, inquiry *access.Inquiry, watcher *index.Watcher, removals []*Removal, givenUp []patch.Withdrawal) error {
	keys := make([]downstream.Key, len(removals))
	for i := range removals {
		keys[i] = removals[i].Key
	}
	if watcher == nil {
		return nil
	}
	object, err := watcher.Get(ctx, keys[0].Name)
	if err != nil || object == nil || object.GetUID() != removals[0].UID {
		return err
	}
	found, err := inquiry.Inspect(ctx, object, keys, givenUp)
	if err != nil {
		return err
	}
	// Another installation's object keeps a policy from leaving, unless someone has asked for that to wait for nothing.
	abandonsForeign := p.Leaving == v1.RemovalOrphan || p.Leaving == v1.RemovalDrained
	for i, inspection := range found {
		switch r := removals[i]; {
		case inspection.Marks == nil:
		case inspection.Foreign && abandonsForeign:
			p.Report.Event(corev1.EventTypeWarning, v1.ReasonLeftBehind, downstream.Key{}, r.Key.String()+" stays as it is: another installation of this hub name wrote it")
		case r.NeedsEvidence:
			r.Inspection, r.Object = inspection, object
			r.Evidence, r.Err = inquiry.Evidence(ctx, r.Key, r.Marks, object)
		default:
			r.Inspection, r.Object = inspection, object
			r.Evidence, r.Err = inquiry.Exemption(ctx, r.Key, r.Marks)
		}
	}
	return inquiry.Verify(ctx)
}

// Remove carries out the decision on a whole object, if that is still exactly the one that was inspected.
func (r *Removal) Remove(ctx context.Context, kind outputs.Kind) (err error) {
	switch writer := r.Plan.Writer; r.Decision.Action {
	case decide.Overwrite: // The object's claim sees this change, and then writes.
		err = writer.AcceptEmpty(ctx, kind.Resource, r.Object, r.Evidence.EmptyLists)
	case decide.HandOver:
		err = r.handOver(ctx, kind)
	case decide.Release:
		err = writer.Release(ctx, kind.Resource, r.Object)
	case decide.Delete:
		err = writer.Delete(ctx, kind.Resource, r.Object)
	}
	if err == nil {
		r.tell(nil)
	}
	return err
}

func (r *Removal) handOver(ctx context.Context, kind outputs.Kind) error {
	if err := r.Heir.prepare(ctx, kind); err != nil {
		return err
	}
	marks, err := r.Heir.View.MarksAsHeir(ctx, r.Object, r.HeirTrigger)
	if err == nil {
		_, err = r.Plan.Writer.PutMarks(ctx, kind.Resource, r.Object, marks)
	}
	return err
}

// Recover looks for an object that has left the index. If it has only lost its labels, those are put back, so that it is
// judged as any other. Without its marks nothing tells what it was made for, so it stays, and that is reported.
func (p *Plan) Recover(ctx context.Context, watcher *index.Watcher, kind outputs.Kind, key downstream.Key, uid types.UID) error {
	live, err := request.Get(ctx, p.View.Client(), kind.Resource, key.Name)
	if live == nil || live.GetUID() != uid {
		return err
	}
	if downstream.MarksOf(live) == nil {
		p.Report.Event(corev1.EventTypeWarning, v1.ReasonLeftBehind, downstream.Key{}, key.String()+" is no longer wanted, and stays: someone has removed its marks")
	}
	if marks := p.View.Prunable(live); marks != nil && watcher != nil {
		if live, err = p.Writer.PutMarks(ctx, kind.Resource, live, *marks); err == nil {
			watcher.Observe(live)
		}
	}
	return err
}

// prepare returns once the policy watches a kind and has recorded it, so that it will find what it is given there.
func (p *Plan) prepare(ctx context.Context, kind outputs.Kind) error {
	if _, err := p.Outputs.Open(ctx, kind); err != nil {
		return err
	}
	return p.Outputs.Record(ctx, kind)
}

// CatchUp enters in the indexes of some kinds all that the API server has of the policy, and returns the kinds in which
// that is nothing. A write whose answer was lost is in no index until the watch tells of it, and once the policy is done
// with a kind nothing would look again.
func (p *Plan) CatchUp(ctx context.Context, kinds []outputs.Kind) (empty []outputs.Kind, err error) {
	for _, kind := range kinds {
		watcher, err := p.Outputs.Open(ctx, kind)
		if err != nil {
			return nil, strays.ErrDoubt // Its watcher has the problem.
		}
		isEmpty, isBehind := true, false
		err = p.View.Marked(ctx, kind.Resource, kind.Patched, func(object *unstructured.Unstructured) {
			watcher.Observe(object)
			entry := watcher.Entry(downstream.NameOf(object))
			isEmpty, isBehind = false, isBehind || entry == nil || kind.Patched && entry.ResourceVersion != object.GetResourceVersion()
		})
		if err != nil || isBehind {
			return nil, cmp.Or(err, strays.ErrDoubt)
		}
		if isEmpty {
			empty = append(empty, kind)
		}
	}
	return empty, nil
}
