package patch

import (
	"context"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/internal/kube/request"
)

// isRefusal reports whether an update failed for what it held, so that one with less in it may pass.
func isRefusal(err error) bool {
	if failed := request.Cause(err); failed == nil || failed.Permission() != "" {
		return false
	}
	return apierrors.IsInvalid(err) || apierrors.IsForbidden(err) || apierrors.IsBadRequest(err) ||
		apierrors.IsRequestEntityTooLargeError(err) || tooLargeToStore(err)
}

// tooLargeToStore reports whether etcd, or the connection to it, has refused an object. The API server has no type for that.
func tooLargeToStore(err error) bool {
	return strings.Contains(err.Error(), "etcdserver: request is too large") || strings.Contains(err.Error(), "trying to send message larger than max")
}

// trials finds the parts of a Change that the API server takes. It asks by dry runs, so the object is still changed by one
// update, and nobody sees it with only some of the good parts.
type trials struct {
	*planner
	// parts are those that are still to be written, and left the others.
	parts []part
	left  []leftOut
	// refused has the API server's answers, by the digest of the object that was sent.
	refused map[uint64]error
}

type leftOut struct {
	part   part
	result Result
}

// report plans the parts that are still to be written, and tells why the others are not.
func (t *trials) report() Report {
	report := t.plan(t.parts)
	for _, left := range t.left {
		report.setResult(left.part, left.result)
	}
	return report
}

// leaveOutAltered leaves out each patch that adds an element again which the stored object does not show. It reports
// whether there was one.
func (t *trials) leaveOutAltered(sent Report, stored *unstructured.Unstructured) bool {
	dropped := t.dropped(sent, stored)
	var kept []part
	for _, part := range t.parts {
		if !slices.ContainsFunc(dropped[part.patch], Path.isElement) || !sent.Results[part.patch].readds {
			kept = append(kept, part)
			continue
		}
		result := sent.Results[part.patch]
		result.Dropped = dropped[part.patch]
		t.left = append(t.left, leftOut{part, result})
	}
	found := len(kept) < len(t.parts)
	t.parts = kept
	return found
}

// leaveOutRefused is called when the API server has refused all parts together.
func (t *trials) leaveOutRefused(ctx context.Context, sent Report, refusal error) (err error) {
	if tooLargeToStore(refusal) {
		return t.leaveOutLargest(sent, refusal)
	}
	t.refused[digest.Of(sent.After.Object)] = refusal
	t.parts, err = t.admit(ctx, nil, t.parts)
	return err
}

// leaveOutLargest is for a refusal that no dry run would show. It returns that if no patch is to blame.
func (t *trials) leaveOutLargest(sent Report, refusal error) error {
	largest, most := -1, 0
	for i, part := range t.parts {
		if part.patch == noPatch || !sent.Results[part.patch].setsFields() {
			continue
		}
		if size := len(encode(t.change.Patches[part.patch].Fields.Object)); size >= most {
			largest, most = i, size
		}
	}
	if largest < 0 {
		return refusal
	}
	result := sent.Results[t.parts[largest].patch]
	result.Err = refusal
	t.left = append(t.left, leftOut{t.parts[largest], result})
	t.parts = slices.Concat(t.parts[:largest], t.parts[largest+1:])
	return nil
}

// admit returns the accepted parts, followed by as many of the candidates as the API server takes with them. It halves the
// candidates until it has found each that is refused.
func (t *trials) admit(ctx context.Context, accepted, candidates []part) ([]part, error) {
	together := slices.Concat(accepted, candidates)
	report, err := t.try(ctx, together)
	if !isRefusal(err) {
		return together, err
	}
	if half := len(candidates) / 2; half > 0 {
		accepted, err = t.admit(ctx, accepted, candidates[:half])
		if err != nil {
			return nil, err
		}
		return t.admit(ctx, accepted, candidates[half:])
	}
	culprit, result := candidates[0], Result{Err: err}
	if len(culprit.withdrawals) > 0 && !culprit.wholeMaps && apierrors.IsInvalid(err) {
		culprit.wholeMaps = true
		return t.admit(ctx, accepted, []part{culprit})
	}
	if culprit.patch != noPatch {
		patch := t.change.Patches[culprit.patch]
		result = report.Results[culprit.patch]
		result.Err = downstream.ExplainUnknown(err, patch.Key, patch.Taint)
	}
	t.left = append(t.left, leftOut{culprit, result})
	return accepted, nil
}

func (t *trials) try(ctx context.Context, parts []part) (Report, error) {
	report := t.plan(parts)
	if !report.Written() {
		return report, nil
	}
	sent := digest.Of(report.After.Object)
	if refusal := t.refused[sent]; refusal != nil {
		return report, refusal
	}
	_, err := t.update(ctx, report, true)
	if isRefusal(err) {
		t.refused[sent] = err
	}
	return report, err
}
