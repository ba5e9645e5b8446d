package convergence

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// cause says whether the brake counts the deletions that an operation leads to.
type cause int

const (
	unbraked cause = iota
	braked
)

// ruling is how a verdict stands.
type ruling int

const (
	mustPass ruling = iota
	// mayHold is for where the hub counts more than the model can: what failing triggers may drop, or what it has spent.
	mayHold
	mustHold
	approved
)

// verdict is what the brake must do for one policy in one member, after one operation on a fleet that had converged.
type verdict struct {
	ruling ruling
	// dropped are the downstreams that are due to be deleted. With exact, no others are.
	dropped []key
	exact   bool
	// spent is true if the budget was not full before the operation.
	spent bool
}

// playAlone makes one change, if the operation finds something to act on, and checks the result.
func (r *run) playAlone(operation operation, cause cause) {
	r.edited, r.previous, r.round = map[string]bool{}, r.round, newRound(r.claims())
	before, hadHubSource := r.required(), r.onHub != ""
	r.verdicts = map[placement]*verdict{}
	defer func() { r.verdicts = nil }()
	for _, member := range members {
		for _, policy := range []string{copier, lister, fetcher, greeter} {
			at := placement{policy, member}
			r.verdicts[at] = &verdict{exact: r.obstacle(at) == "", spent: r.hasSpent(policy)}
		}
	}
	if !operation(r) {
		return
	}
	r.operations++
	r.round.follow(r.claims())

	after := r.required()
	for at := range before {
		if after[at] == "" && !r.tolerates(at, true) {
			v := r.verdicts[at.placement()]
			v.dropped = append(v.dropped, at)
		}
	}
	for at, v := range r.verdicts {
		hubSourceGone := at.policy == fetcher && hadHubSource && r.onHub == ""
		v.exact = v.exact && (hubSourceGone || r.obstacle(at) == "")
		switch {
		case cause == braked && (len(v.dropped) > pruneLimit || hubSourceGone && len(v.dropped) > 0):
			v.ruling = mustHold
		case !v.exact, cause == braked && v.spent:
			v.ruling = mayHold
		}
	}
	r.converge()
}

// hasSpent reports whether earlier deletions count against a policy's budget in any member.
func (r *run) hasSpent(policy string) bool {
	var stored v1.GeneratingPolicy
	require.NoError(r.t, client.IgnoreNotFound(r.HubCluster.Client.Get(r.t.Context(), client.ObjectKey{Name: policy}, &stored)))
	return stored.Status.Pruned != nil
}

// answerHold approves held deletions if the model allows them, and otherwise says why not. A hold that is wrong only
// because the hub is behind passes, and one that stays keeps the fleet from converging.
func (r *run) answerHold(at placement, assignment v1.PolicyAssignment) error {
	held, v := assignment.Status.Held, r.verdicts[at]
	for c := range r.claims() {
		if c.downstream.member == at.member && slices.Contains(held.Objects, c.downstream.inStatus()) {
			return fmt.Errorf("%v holds the deletion of %s, which is wanted", at, c.downstream)
		}
	}
	if v != nil && v.ruling != approved {
		count := int(held.Count)
		switch {
		case v.ruling == mustPass:
			return fmt.Errorf("%v holds %+v, where the model has %q pass", at, held, v.dropped)
		case count < len(v.dropped) || v.exact && count > len(v.dropped):
			return fmt.Errorf("%v holds %+v, where the model has %q", at, held, v.dropped)
		case v.ruling == mustHold:
			r.audit() // nothing of it may have gone yet
			r.holds++
		}
		v.ruling = approved
	}
	r.note("approve %v: %+v", at, held)
	changed := assignment.DeepCopy()
	changed.Spec.Approved = held.ID
	return r.HubCluster.Client.Patch(r.t.Context(), changed, client.MergeFrom(&assignment))
}

func (k key) inStatus() string { return strings.ToLower(k.kind) + "s " + k.namespace + "/" + k.name }

// awaitsApproval reports whether a downstream must not be deleted yet.
func (r *run) awaitsApproval(at key) bool {
	v := r.verdicts[at.placement()]
	return v != nil && v.ruling == mustHold && slices.Contains(v.dropped, at)
}

func (r *run) unmetHolds() error {
	var unmet []error
	for at, v := range r.verdicts {
		if v.ruling == mustHold {
			unmet = append(unmet, fmt.Errorf("%v never held the deletions of %q", at, v.dropped))
		}
	}
	return errors.Join(unmet...)
}
