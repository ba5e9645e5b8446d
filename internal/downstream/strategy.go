package downstream

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// strategy is one way of writing a job's object. Each method returns the object as it is stored afterwards.
// Sync decides whether the object may be written at all, and checks what came of it.
type strategy interface {
	// create must fail if the name is taken.
	create(ctx context.Context) (*unstructured.Unstructured, error)
	// update must store nothing if live is in order, and must fail if live is not the current version.
	update(ctx context.Context, live *unstructured.Unstructured) (*unstructured.Unstructured, error)
	// updateMarks stores a whole version of the object, in which as a rule only the marks were changed.
	updateMarks(ctx context.Context, marked *unstructured.Unstructured) (*unstructured.Unstructured, error)
}

func (j *job) strategy() strategy {
	switch {
	case j.rules.serverSide:
		return guarded{serverSide{j}, j}
	case j.wanted.Marks.OneShot:
		return oneShot{wholeObjects{j}}
	}
	return guarded{wholeBody{wholeObjects{j}}, j}
}

// wholeObjects is what the strategies that send whole objects share.
type wholeObjects struct{ *job }

func (s wholeObjects) create(ctx context.Context) (*unstructured.Unstructured, error) {
	return s.server.create(ctx, s.wanted.Resource, s.wanted.Object)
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
	// The update does not send the wanted body, so it could not be refused for that.
	if err := s.refusalAsNew(ctx); hasUnknownFields(err) {
		return nil, err
	}
	return s.server.update(ctx, s.wanted.Resource, remark(s.wanted, live))
}
