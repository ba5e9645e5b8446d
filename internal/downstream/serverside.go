package downstream

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/csaupgrade"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// serverSide is the strategy of useServerSideApply: the policy owns only what it declares. Whether an addition is
// someone else's field, or lies inside an atomic list or map of the policy's, only the API server's schema tells.
type serverSide struct{ *job }

func (s serverSide) create(ctx context.Context) (*unstructured.Unstructured, error) {
	// No stored object has version 1, so this creates or conflicts. A plain apply would overwrite a stranger's object.
	object := s.wanted.Object.DeepCopy()
	object.SetResourceVersion("1")
	return s.server.apply(ctx, s.wanted.Resource, object)
}

func (s serverSide) update(ctx context.Context, live *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	if s.memory.isOf(s.wanted) && s.isKnownRight(live, s.rules.merge(s.wanted, live)) {
		return live, nil
	}
	var err error
	if s.memory.isEmpty() {
		// The policy may have stopped declaring a field, which a dry run shows only once the field is entered as applied.
		live, err = s.takeOverFields(ctx, live)
	}
	if err != nil {
		return nil, err
	}
	inOrder := s.memory.isOf(s.wanted) && (s.memory.isIncomplete() || len(s.shortfall(live).fields) == 0)
	return s.overwrite(ctx, s, s.draft(live), live, inOrder)
}

func (s serverSide) draft(live *unstructured.Unstructured) *unstructured.Unstructured {
	draft := s.wanted.Object.DeepCopy()
	carry(fillInApplied, filledIn[kindOf(draft)], draft, live)
	s.rules.leaveToOthers(s.wanted, draft, live)
	dropEmptyMaps(draft, live)
	return keepPlatformSecrets(draft, live, true)
}

func (s serverSide) send(ctx context.Context, on server, draft, live *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	var err error
	if !on.dryRun {
		live, err = s.takeOverFields(ctx, live)
	}
	if err != nil {
		return nil, err
	}
	applied, refusedApply := s.applyTo(ctx, on, draft, live)
	if refused, ofFields := refusalOf(refusedApply); !ofFields || refused.cause != unworded {
		return applied, refusedApply
	}
	update, tried, err := s.withoutClash(ctx, draft, live)
	switch {
	case err != nil:
		return nil, err
	case update == nil:
		return nil, refusedApply
	case on.dryRun:
		return tried, nil
	}
	live, err = s.updateMarks(ctx, update)
	if err != nil {
		return nil, err
	}
	return s.applyTo(ctx, on, draft, live)
}

func (s serverSide) applyTo(ctx context.Context, on server, draft, live *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	applied := draft.DeepCopy()
	applied.SetUID(live.GetUID())
	applied.SetResourceVersion(live.GetResourceVersion())
	return on.apply(ctx, s.wanted.Resource, applied)
}

// standing is the part of the body that the hub has applied.
func (s serverSide) standing(live *unstructured.Unstructured) map[string]any {
	empty := &unstructured.Unstructured{Object: map[string]any{}}
	return graft(empty, where(additionsTo(empty, live, nil), isApplied)).Object
}

func isApplied(a addition) bool { return a.setter == byHub || a.setter.isWithinHubs() }

// updateMarks enters the marks as applied at once, which would otherwise cost a write after the next restart.
func (s serverSide) updateMarks(ctx context.Context, marked *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	updated, err := s.server.update(ctx, s.wanted.Resource, marked)
	if err != nil {
		return nil, err
	}
	return s.takeOverFields(ctx, updated)
}

// takeOverFields readies an object that was not made by our apply. An apply removes only fields that an earlier apply
// set, so Kyverno's marks are taken off by an update, and what our updates set is entered as applied.
func (s serverSide) takeOverFields(ctx context.Context, live *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	if s.server.dryRun {
		return live, nil
	}
	var err error
	if ByKyverno(live) {
		live, err = s.server.update(ctx, s.wanted.Resource, remark(s.wanted, live))
	}
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(live.GetManagedFields(), isOurUpdate) {
		return live, nil
	}
	upgraded := live.DeepCopy()
	if err := csaupgrade.UpgradeManagedFields(upgraded, sets.New(v1.ManagedBy), v1.ManagedBy); err != nil {
		return nil, err
	}
	return s.server.update(ctx, s.wanted.Resource, upgraded)
}

func isOurUpdate(entry metav1.ManagedFieldsEntry) bool {
	return entry.Manager == v1.ManagedBy && entry.Operation == metav1.ManagedFieldsOperationUpdate
}
