package patch

import (
	"cmp"
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/internal/downstream"
)

// Outcome is the result of Apply.
type Outcome struct {
	Result
	// Before and After are nil if there is no such object.
	Before, After *unstructured.Unstructured
}

// Written reports whether a change was stored.
func (o Outcome) Written() bool { return o.Before != o.After }

// Apply is Write for one patch, whatever its Base and its trigger's earlier entry.
func (w Writer) Apply(ctx context.Context, p *Patch, live *unstructured.Unstructured) (Outcome, error) {
	alone := *p
	alone.Base, alone.Alone = 0, true
	report, err := w.Write(ctx, p.Key, Change{Patches: []*Patch{&alone}}, live)
	if err := cmp.Or(err, report.Results[0].Err); err != nil {
		return Outcome{}, err
	}
	return Outcome{report.Results[0], report.Before, report.After}, nil
}

// Undone reports whether an object lacks a field of a patch.
func (w Writer) Undone(p *Patch, live *unstructured.Unstructured) bool {
	return w.Plan(p.Key, Change{Patches: []*Patch{p}}, live).Results[0].Undone
}

// Withdraw is Write for one withdrawal. It returns what is stored then.
func (w Writer) Withdraw(ctx context.Context, key downstream.Key, owner downstream.Owner, live *unstructured.Unstructured, extent Extent,
) (*unstructured.Unstructured, error) {
	report, err := w.Write(ctx, key, Change{Withdrawals: []Withdrawal{{Owner: owner, ID: key.Patch, Extent: extent}}}, live)
	return cmp.Or(report.After, live), cmp.Or(err, report.Withdrawn[0])
}
