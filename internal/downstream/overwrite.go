package downstream

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// sender is the part in which the strategies that overwrite a body differ.
type sender interface {
	// send writes a draft, if live is still the current version.
	send(ctx context.Context, on server, draft, live *unstructured.Unstructured) (*unstructured.Unstructured, error)
	// standing returns the body that, if it were sent, would leave live's as it is.
	standing(live *unstructured.Unstructured) map[string]any
}

// guarded adds the checks that any strategy needs which overwrites a body.
type guarded struct {
	strategy
	job *job
}

func (g guarded) update(ctx context.Context, live *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	wanted := g.job.wanted
	if err := g.job.keepsRandom(live); err != nil {
		return nil, err
	}
	updated, err := g.strategy.update(ctx, live)
	if err != nil || !staysHeadless(wanted.Object, updated) {
		return updated, err
	}
	twin, err := g.job.twin(ctx, 1)
	switch {
	case err != nil:
		return nil, err
	case twin != nil && staysHeadless(wanted.Object, twin): // admission makes it so
		return updated, nil
	}
	return nil, g.job.explainImmutable(ctx, refusal{fields: []string{"spec.clusterIP"}, cause: fixed})
}

// overwrite writes a draft, with what admission has added to live. mayBeInOrder asks for a dry run first, and for no
// write unless that shows a change.
func (j *job) overwrite(ctx context.Context, way sender, draft, live *unstructured.Unstructured, mayBeInOrder bool) (*unstructured.Unstructured, error) {
	var stored *unstructured.Unstructured
	var err error
	if mayBeInOrder || j.memory.isEmpty() || j.memory.admitted || staysHeadless(j.wanted.Object, live) {
		draft, stored, err = j.rehearse(ctx, way, draft, live)
	}
	switch {
	case err != nil:
	case stored != nil && !j.isWorthStoring(live, stored):
		return live, nil
	case stored == nil || !j.server.dryRun:
		stored, err = way.send(ctx, j.server, draft, live)
	}
	if refused, ofFields := refusalOf(err); ofFields {
		return j.workAround(ctx, way, draft, live, refused)
	}
	return stored, err
}

// rehearse returns the draft to send, and the outcome of its dry run.
func (j *job) rehearse(ctx context.Context, way sender, draft, live *unstructured.Unstructured) (final, tried *unstructured.Unstructured, err error) {
	tried, refused := way.send(ctx, j.server.dry(), draft, live)
	switch {
	case refused != nil && !isRefusal(refused):
		return draft, nil, refused
	case refused != nil:
		tried = nil
	case !j.isWorthStoring(live, tried) && !j.memory.isIncomplete():
		return draft, tried, nil
	}
	admitted, err := j.admitted(ctx, draft, live, tried)
	if err != nil {
		return draft, nil, err
	}
	if len(admitted) == 0 {
		return draft, tried, refused
	}
	fuller := graft(draft, admitted)
	triedFuller, err := way.send(ctx, j.server.dry(), fuller, live)
	if refused == nil && apierrors.IsInvalid(err) { // what the policy declares now excludes them
		j.unexplained = nil
		return draft, tried, nil
	}
	j.keptAdmitted = true
	return fuller, triedFuller, err
}

// isRefusal reports whether validation or admission has judged an object, so that asking again would not help. An
// object with an unknown field never came before them.
func isRefusal(err error) bool {
	if hasUnknownFields(err) {
		return false
	}
	return apierrors.IsInvalid(err) || apierrors.IsForbidden(err) || apierrors.IsBadRequest(err) || apierrors.IsAlreadyExists(err)
}

// isKnownRight reports whether live needs no write, as far as that can be told without asking the API server. merged is
// what Rules.merge makes of it.
func (j *job) isKnownRight(live, merged *unstructured.Unstructured) bool {
	if !sameMetadata(merged, live) {
		return false
	}
	if j.wanted.body(merged) == j.wanted.body(live) {
		return true
	}
	return j.memory.isOf(j.wanted) && j.memory.ownBody == j.rules.ownBody(j.wanted, live)
}

// isWorthStoring judges a write by its dry run. What admission stamps on each write must not make it look so: others'
// metadata never counts, and a retry counts only if the object would hold more of what is declared.
func (j *job) isWorthStoring(live, tried *unstructured.Unstructured) bool {
	if j.isRetry(live) && len(j.shortfall(live).fields) > 0 {
		return j.shortfall(tried).isLessThan(j.shortfall(live))
	}
	return Content(tried, &j.wanted.Marks) != Content(live, &j.wanted.Marks)
}
