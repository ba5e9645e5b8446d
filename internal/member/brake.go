package member

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

const heldShown = 10

// applyBrake clears the braked deletions that may go ahead, and holds the others.
func (a *Assignment) applyBrake(p *plan) {
	var braked []*stray
	pending := a.claimsInDoubt()
	for _, s := range a.sweep.strays {
		switch v := s.verdict; {
		case v == nil || s.cleared:
		case v.action == prune && v.braked:
			braked = append(braked, s)
		case v.pending:
			pending++
		}
	}
	old := a.sweep.held
	a.sweep.held = hold(braked, pending, p.PruneLimit(), old)
	if held := a.sweep.held; held != nil && held.ID == a.config.Approved {
		a.log.Info("Held deletions were approved", "count", held.Count, "id", held.ID)
		a.sweep.held = nil
	} else if held != nil && (old == nil || old.ID != held.ID) {
		a.log.Info("Holding deletions", "count", held.Count, "cause", held.Cause, "id", held.ID)
		a.event(corev1.EventTypeWarning, v1.ReasonDeletionsHeld, downstream.Key{}, a.heldMessage())
	}
	for _, s := range braked {
		// One that was held is judged afresh before it goes.
		if s.cleared = a.sweep.held == nil; s.cleared && s.verdict.held {
			s.verdict, a.sweep.wanted = nil, true
		} else {
			s.verdict.held = !s.cleared
		}
	}
}

// claimsInDoubt counts the claims of triggers that have yet to be evaluated since the policy or a source changed. Were
// they left out, such triggers could drop them a few at a time as they recover.
func (a *Assignment) claimsInDoubt() (count int) {
	if a.failing == 0 {
		return 0
	}
	for _, t := range a.triggers {
		if t.problem != nil && !t.problem.incomplete && t.problem.reason != v1.ReasonWaiting && t.blame&unsettling != 0 {
			count += len(t.claims)
		}
	}
	return count
}

// hold describes the deletions if they must wait for approval, and is nil if they may go ahead. pending more may follow
// in the same pass.
func hold(braked []*stray, pending, limit int, before *v1.HeldDeletions) *v1.HeldDeletions {
	needsApproval := slices.ContainsFunc(braked, func(s *stray) bool { return s.verdict.needsApproval })
	why := access.Brake(len(braked)+pending, limit, needsApproval, before)
	if len(braked) == 0 || why == "" {
		return nil
	}
	slices.SortFunc(braked, func(a, b *stray) int {
		return cmp.Or(cmp.Compare(a.key.Name.Namespace, b.key.Name.Namespace), cmp.Compare(a.key.Name.Name, b.key.Name.Name), cmp.Compare(a.uid, b.uid))
	})
	held := &v1.HeldDeletions{Count: int32(len(braked)), Cause: why}
	uids := make([]string, len(braked))
	for i, s := range braked {
		if uids[i] = string(s.uid); i < heldShown {
			held.Objects = append(held.Objects, s.key.String())
		}
	}
	held.ID = digest.Stable(16, uids...)
	return held
}

func (a *Assignment) heldMessage() string {
	return fmt.Sprintf("%d deletions are held because %s; undo the change, or run `hub approve %s`", a.sweep.held.Count, a.sweep.held.Cause,
		words.PolicyName(a.policy))
}
