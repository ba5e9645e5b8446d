// Package steer promotes and undoes rollouts, and answers held deletions. Each change is conditional on what it was decided from.
package steer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/pinned"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/controller/revision"
	"github.com/fleetgen/fleetgen/internal/decide/rollout"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
)

var errUnseen = errors.New("the hub has yet to take up the policy's latest edit; try again once `hub rollout status` shows it")

// Promote opens the gate at which a rollout waits, and says what it did. If wave is not empty, it must be that gate's.
// With full, the change goes to every member at once.
func Promote(ctx context.Context, hub client.Client, p *v1.GeneratingPolicy, wave string, full bool) (string, error) {
	underWay := p.Status.Rollout
	switch {
	case p.Status.ObservedGeneration != p.Generation:
		return "", errUnseen
	case underWay == nil:
		return "", errors.New("no rollout is under way, so no wave is waiting")
	}
	promotion := rollout.PromotionOf(p).For(underWay.Change)
	promotion.Change = underWay.Change
	_, gateWave, _ := strings.Cut(underWay.Gate, "/")
	var done string
	switch {
	case underWay.Gate == rollout.GateRetry && wave == "":
		promotion, done = rollout.Promotion{}, "the rollout of the sources starts again"
	case full:
		promotion.Full, done = true, "the change goes to every member"
	case underWay.Gate == "" || promotion.Opens(underWay.Gate):
		return "", fmt.Errorf("no wave is waiting to be promoted: the rollout waits for %s; --full would give the change to every member", underWay.WaitingFor)
	case wave != "" && wave != gateWave:
		return "", fmt.Errorf("wave %s is not waiting to be promoted: the rollout waits for %s", wave, underWay.WaitingFor)
	case underWay.Gate == rollout.GateOf(gateWave):
		promotion.Gates, done = append(promotion.Gates, underWay.Gate), "wave "+gateWave+" begins"
	default:
		promotion.Gates, done = append(promotion.Gates, underWay.Gate), "the rollout goes on, though it had halted"
	}
	return done, policy.Promote(ctx, hub, p, promotion)
}

// Undo takes a policy back to an entry of its history, given by its number or revision, and says what it did. Without
// one it undoes the latest change: the rollout of staged sources if one is under way, and otherwise the last edit.
func Undo(ctx context.Context, hub client.Client, revisions *revision.Store, p *v1.GeneratingPolicy, to string) (string, error) {
	if to == "" && p.Status.Sources != p.Status.StableSources && rollout.PromotionOf(p).Aborted != p.Status.Sources {
		done := "the rollout of the sources is aborted, and members go back to their earlier values; the sources themselves are unchanged"
		return done, policy.Promote(ctx, hub, p, rollout.Promotion{Aborted: p.Status.Sources})
	}
	entry, err := entryOf(p, to)
	if err != nil {
		return "", err
	}
	stored, err := revisions.Load(ctx, policy.ReferenceTo(p), entry.Revision)
	if err != nil {
		return "", fmt.Errorf("revision %d is gone: %w", entry.Number, err)
	}
	spec := stored.Spec.DeepCopy()
	spec.ClusterSelector, spec.Rollout, spec.Suspend = entry.ClusterSelector, p.Spec.Rollout, p.Spec.Suspend
	return fmt.Sprintf("rolled back to revision %d (%s)", entry.Number, entry.Revision), replaceSpec(ctx, hub, p, spec)
}

func entryOf(p *v1.GeneratingPolicy, to string) (v1.HistoryEntry, error) {
	history := policy.HistoryOf(p)
	if to != "" {
		at := slices.IndexFunc(history, func(e v1.HistoryEntry) bool { return strconv.FormatInt(e.Number, 10) == to || e.Revision == to })
		if at < 0 {
			return v1.HistoryEntry{}, fmt.Errorf("revision %s is not in the history, which keeps the last ten; see `hub rollout history`", to)
		}
		return history[at], nil
	}
	back := 2
	if status.Current(p.Status.Conditions, p, v1.ConditionAccepted).Reason == v1.ReasonInvalid { // an invalid spec has no entry
		back = 1
	}
	switch {
	case p.Status.ObservedGeneration != p.Generation:
		return v1.HistoryEntry{}, errUnseen
	case p.Status.Sources != p.Status.StableSources && p.Status.Revision == p.Status.StableRevision && back == 2:
		return v1.HistoryEntry{}, errors.New("the rollout of the sources is aborted already; to undo an edit of the policy, give --to-revision")
	case len(history) < back:
		return v1.HistoryEntry{}, errors.New("there is no earlier revision, and no rollout of sources is under way; a source that has been rolled out is yours to change back")
	case back == 2 && rotatedSince(p, history[len(history)-1]):
		return v1.HistoryEntry{}, errors.New("the latest change was one of the sources, and is rolled out: change the source back; to undo an edit of the policy, give --to-revision")
	}
	return history[len(history)-back], nil
}

// rotatedSince reports whether staged sources have changed after an edit, which is then not what a user means to undo.
func rotatedSince(p *v1.GeneratingPolicy, entry v1.HistoryEntry) bool {
	return pinned.Number(p.Status.Sources) > max(pinned.Number(entry.Sources), 1)
}

func replaceSpec(ctx context.Context, hub client.Client, p *v1.GeneratingPolicy, spec *v1.PolicySpec) error {
	patch, err := status.Swap("/spec", spec, p.ResourceVersion)
	if err != nil {
		return err
	}
	return hub.Patch(ctx, &metav1.PartialObjectMetadata{TypeMeta: p.TypeMeta, ObjectMeta: metav1.ObjectMeta{Namespace: p.Namespace, Name: p.Name}}, patch)
}
