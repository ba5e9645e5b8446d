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

func (Inventory) topic() Topic { return Topic{Questions, "inventory"} }

func (q Inventory) answer(ctx context.Context, h *inspect.Hub, out output[inspect.Stock]) error {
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

func (Explain) topic() Topic { return Topic{Questions, "explain"} }

func (q Explain) answer(ctx context.Context, h *inspect.Hub, out output[*inspect.Explanation]) error {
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

func (Problems) topic() Topic { return Topic{Questions, "problems"} }

func (q Problems) answer(ctx context.Context, h *inspect.Hub, out output[[]v1.Problem]) error {
	policy, err := h.Policy(q.Policy, "")
	if err != nil {
		return err
	}
	return out.part(h.Problems(ctx, policy, q.Members))
}

// Trigger asks how far the members are with an object of the hub.
type Trigger struct{ inspect.Address }

func (Trigger) topic() Topic { return Topic{Questions, "trigger"} }

func (q Trigger) answer(ctx context.Context, h *inspect.Hub, out output[*inspect.TriggerStatus]) error {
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

func (Edit) topic() Topic { return Topic{Questions, "edit"} }

func (q Edit) answer(ctx context.Context, h *inspect.Hub, out output[*inspect.Edit]) error {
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
