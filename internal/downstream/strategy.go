package downstream

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// strategy is one way of writing a job's object. Each method returns the object as it is stored afterwards.
// Sync decides whether the object may be written at all, and checks what came of it.
type strategy interface {
	// create must fail if the name is taken.
	create(ctx context.Context) (*unstructured.Unstructured, error)
	// update must store nothing if live is in order, and must fail if live is not the current version.
	update(ctx context.Context, live *unstructured.Unstructured) (*unstructured.Unstructured, error)
	// updateMarks stores a version of the object in which only the marks were changed.
	updateMarks(ctx context.Context, marked *unstructured.Unstructured) (*unstructured.Unstructured, error)
}

func (w *Writer) strategyFor(j *job) strategy {
	switch {
	case w.rules.serverSide:
		return guarded{serverSide{j}, j}
	case j.wanted.Marks.OneShot:
		return oneShot{wholeObjects{j}}
	}
	return guarded{wholeBody{wholeObjects{j}, w.stored}, j}
}

// wholeObjects is what the strategies that send whole objects share.
type wholeObjects struct{ *job }

func (s wholeObjects) create(ctx context.Context) (*unstructured.Unstructured, error) {
	return s.server.create(ctx, s.wanted)
}

func (s wholeObjects) updateMarks(ctx context.Context, marked *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	return s.server.update(ctx, s.wanted.Resource, marked)
}

// oneShot never changes the body of an object that exists. One that it adopts gets the policy's metadata.
type oneShot struct{ wholeObjects }

func (s oneShot) update(ctx context.Context, live *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	marks := s.wanted.marksOf(live)
	if marks != nil && marks.SamePolicy(s.wanted.Marks.Owner) {
		return live, nil
	}
	return s.server.update(ctx, s.wanted.Resource, remark(s.wanted, live))
}

// guarded adds the checks that any strategy needs which overwrites a body.
type guarded struct {
	strategy
	job *job
}

func (g guarded) update(ctx context.Context, live *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	wanted := g.job.wanted
	if randomChanged(wanted.marksOf(live), &wanted.Marks) {
		return nil, fmt.Errorf("%s %w", wanted.Key(), ErrRandomChanged)
	}
	updated, err := g.strategy.update(ctx, live)
	fields := immutableFields(err)
	switch {
	case len(fields) == 0:
		return updated, err
	case g.job.isRetry(live):
		// Admission changed a field that cannot be changed back. It would do the same to a replacement, without end.
		return live, nil
	}
	return nil, g.job.explainImmutable(ctx, live, fields)
}

func randomChanged(before, now *Marks) bool {
	return before != nil && before.Random != "" && now.Random != "" && before.Random != now.Random
}

// isKnownRight reports whether live needs no write, as far as that can be told without asking the API server. merged is
// what Rules.merge makes of it.
func (j *job) isKnownRight(live, merged *unstructured.Unstructured) bool {
	if !sameMetadata(merged, live) {
		return false
	}
	if body(merged) == body(live) {
		return true
	}
	return j.memory.isOf(j.wanted) && j.memory.ownBody == j.rules.ownBody(j.wanted, live)
}

// isWorthStoring judges a write by its dry run. What admission stamps on each write must not make it look so: others'
// metadata never counts, and a retry counts only if the object would hold more of what is declared.
func (j *job) isWorthStoring(live, tried *unstructured.Unstructured) bool {
	if j.isRetry(live) {
		return j.shortfall(tried).isLessThan(j.shortfall(live))
	}
	return Content(tried, &j.wanted.Marks) != Content(live, &j.wanted.Marks)
}
