package ask

import (
	"context"
	"fmt"
	"slices"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/cli/inspect"
)

// These questions run only the policies that the hub has, and their answers show no Secret's value.

// Inventory asks what the policies keep in the members. Each member is one part of the answer.
type Inventory struct {
	inspect.Filter
	// PolicyNames take the place of the Filter's Policies.
	PolicyNames []string
}

// Topic implements Question.
func (Inventory) Topic() Topic { return Topic{Questions, "inventory"} }

// Answer implements Question.
func (q Inventory) Answer(ctx context.Context, h *inspect.Hub, out Output[inspect.Stock]) error {
	for _, name := range q.Members {
		if _, err := h.Member(name); err != nil {
			return err
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(q.PolicyNames))) {
		named, err := h.Find(name, "")
		if err != nil {
			return err
		}
		if len(named.Policies) == 0 {
			return fmt.Errorf("policy %s has no generate rule that runs", name)
		}
		q.Policies = append(q.Policies, named.Policies...)
	}
	for stock := range h.Inventory(ctx, q.Filter) {
		if err := out.part(stock); err != nil {
			return err
		}
	}
	return nil
}

// Explain asks where one object came from, or why it is missing.
type Explain struct {
	Member string
	inspect.Address
}

// Topic implements Question.
func (Explain) Topic() Topic { return Topic{Questions, "explain"} }

// Answer implements Question.
func (q Explain) Answer(ctx context.Context, h *inspect.Hub, out Output[*inspect.Explanation]) error {
	member, err := h.Member(q.Member)
	if err != nil {
		return err
	}
	explanation, err := h.Explain(ctx, member, q.Address)
	if err != nil {
		return err
	}
	return out.part(explanation)
}

// Problems asks for all of a policy's in some members.
type Problems struct {
	Policy  string
	Members []string
}

// Topic implements Question.
func (Problems) Topic() Topic { return Topic{Questions, "problems"} }

// Answer implements Question.
func (q Problems) Answer(ctx context.Context, h *inspect.Hub, out Output[[]v1.Problem]) error {
	policy, err := h.Policy(q.Policy, "")
	if err != nil {
		return err
	}
	return out.part(h.Problems(ctx, policy, q.Members))
}

// Trigger asks how far the members are with an object of the hub.
type Trigger struct{ inspect.Address }

// Topic implements Question.
func (Trigger) Topic() Topic { return Topic{Questions, "trigger"} }

// Answer implements Question.
func (q Trigger) Answer(ctx context.Context, h *inspect.Hub, out Output[*inspect.TriggerStatus]) error {
	status, err := h.Trigger(ctx, q.Address)
	if err != nil {
		return err
	}
	return out.part(status)
}

// Edit asks what an entry of a policy's history has changed.
type Edit struct {
	Policy string
	Number int64
}

// Topic implements Question.
func (Edit) Topic() Topic { return Topic{Questions, "edit"} }

// Answer implements Question.
func (q Edit) Answer(ctx context.Context, h *inspect.Hub, out Output[*inspect.Edit]) error {
	policy, err := h.Policy(q.Policy, "")
	if err != nil {
		return err
	}
	edit, err := h.EditOf(ctx, policy, q.Number)
	if err != nil {
		return err
	}
	return out.part(edit)
}
