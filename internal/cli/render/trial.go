package render

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/manifest"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Trial evaluates one policy for one trigger at a time. It is not safe for concurrent use.
type Trial struct{ run *run }

// NewTrial loads the objects of its input, and takes only the CRDs from its policies. It fails only on input that it cannot use.
func NewTrial(ctx context.Context, in Input) (*Trial, error) {
	r := &run{Input: in}
	return &Trial{r}, r.load(ctx)
}

// Choose sets the policy to evaluate, which is the first of some documents, and replaces those fields of the input.
// The objects stay loaded. Serve needs the last call to have succeeded.
func (t *Trial) Choose(ctx context.Context, policies []manifest.Document, requester engine.User, deleted bool) error {
	r := t.run
	r.Policies, r.Requester, r.Deleted = policies, requester, deleted
	r.Output, r.policies, r.exceptions = Output{}, nil, nil
	return r.compile(ctx)
}

// Outcome is what the policy does for a trigger.
type Outcome struct {
	Output
	// Skipped says why the trigger gets nothing, if it does not match or is exempt.
	Skipped string
}

// Serve is for one of the input's objects, or for nil if the member itself is the trigger.
func (t *Trial) Serve(ctx context.Context, object *unstructured.Unstructured) (Outcome, error) {
	r, policy := t.run, t.run.policies[0]
	r.Output, r.claims = Output{}, map[downstream.Key][]*claim{}
	if !r.selects(policy) {
		return Outcome{Skipped: fmt.Sprintf("the clusterSelector %q does not select the cluster", policy.Selector)}, nil
	}
	v := r.view(policy)
	var trigger access.Trigger
	if object != nil {
		s, err := r.storedAs(ctx, object, v.HubTriggers())
		if err != nil {
			return Outcome{}, err
		}
		isItsKind := func(kind engine.Resource) bool { return kind.GroupResource() == s.key.Resource }
		if !slices.ContainsFunc(v.Triggers().Kinds(ctx).Resources, isItsKind) {
			return Outcome{Skipped: "no rule of the policy names its kind"}, nil
		}
		trigger = s.Trigger
		trigger.Deleted = r.Deleted
	}
	e := r.serve(ctx, v, policy, trigger)
	r.settleAll()
	outcome := Outcome{Output: r.Output}
	switch {
	case len(outcome.Problems) > 0 || e.Standing == decide.Wanting:
	case e.ExemptBy != "":
		outcome.Skipped = "exception " + e.ExemptBy + " exempts it"
	default:
		outcome.Skipped = cmp.Or(e.Skipped, "it is no trigger")
	}
	return outcome, ctx.Err()
}

func (r *run) storedAs(ctx context.Context, object *unstructured.Unstructured, onHub bool) (stored, error) {
	place := r.files.member
	if onHub {
		place = r.files.hub
	}
	resource, err := r.table.ByKind(ctx, object.GroupVersionKind())
	return place[keyOf(resource, object, r.Namespace)], err
}
