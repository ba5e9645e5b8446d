package downstream

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fleetgen/fleetgen/internal/kube/digest"
)

// maxParts bounds the dry runs that one refusal costs.
const maxParts = 24

// workAround deals with an update that was refused for some fields: if they cannot change, it writes all the others.
func (j *job) workAround(ctx context.Context, way sender, draft, known *unstructured.Unstructured, refused refusal) (*unstructured.Unstructured, error) {
	if refused.cause == unworded && j.refusalAsNew(ctx) != nil {
		return nil, refused.err // the object is invalid, and none of it is written
	}
	if refused.cause != unworded && j.isRetry(known) {
		return known, nil // admission made it so, and would do the same to a replacement
	}
	live, err := j.server.get(ctx, j.wanted) // known may be a stand-in
	if err != nil {
		return nil, err
	}
	if live == nil || live.GetResourceVersion() != known.GetResourceVersion() {
		return nil, apierrors.NewConflict(j.wanted.Resource.GroupResource(), known.GetName(), errors.New("the object keeps changing"))
	}
	live, err = j.writeTheRest(ctx, way, draft, live, refused.fields)
	if err != nil {
		return nil, err
	}
	twin, err := j.twin(ctx, 1)
	switch {
	case err != nil:
		return nil, err
	case twin != nil && j.rules.ownBody(j.wanted, twin) == j.rules.ownBody(j.wanted, live):
		return live, nil // a replacement would be no different
	}
	return nil, j.explainImmutable(ctx, refused)
}

// writeTheRest writes a draft's metadata, and each part of its body that the API server accepts.
func (j *job) writeTheRest(ctx context.Context, way sender, draft, live *unstructured.Unstructured, refused []string) (*unstructured.Unstructured, error) {
	draft = withoutNewSubjects(draft, live)
	rest := &unstructured.Unstructured{Object: way.standing(live)}
	for _, field := range []string{"apiVersion", "kind", "metadata"} {
		rest.Object[field] = draft.Object[field]
	}
	for _, part := range differingParts(draft, rest, refused) {
		more := rest.DeepCopy()
		carry(takeLive, []path{part}, more, draft)
		_, err := way.send(ctx, j.server.dry(), more, live)
		switch {
		case err == nil:
			rest = more
		case !isRefusal(err):
			return nil, err
		}
	}
	tried, err := way.send(ctx, j.server.dry(), rest, live)
	switch {
	case err != nil:
		return nil, err
	case !j.improves(live, tried):
		return live, nil
	}
	return way.send(ctx, j.server, rest, live)
}

// improves reports whether a write would add something that is declared, or remove something that is not. Nothing
// remembers such a write, so a mere difference, such as admission's stamp, would have it repeated without end.
func (j *job) improves(live, tried *unstructured.Unstructured) bool {
	surviving := byID(j.additions(j.wanted.Object, tried))
	removes := slices.ContainsFunc(j.additions(j.wanted.Object, live), func(a addition) bool {
		_, survives := surviving[a.id()]
		return !survives
	})
	return removes || j.shortfall(tried).isLessThan(j.shortfall(live))
}

// differingParts returns the top-level fields, and those of spec, in which two bodies differ, but for the refused ones.
func differingParts(a, b *unstructured.Unstructured, refused []string) (parts []path) {
	add := func(parent path, a, b map[string]any) {
		for _, key := range sets.List(sets.KeySet(a).Union(sets.KeySet(b))) {
			part := append(slices.Clip(parent), key)
			name := strings.Join(part, ".")
			if name != "spec" && name != "status" && !slices.Contains(refused, name) && digest.Of(a[key]) != digest.Of(b[key]) {
				parts = append(parts, part)
			}
		}
	}
	add(nil, a.Object, b.Object)
	aSpec, _ := a.Object["spec"].(map[string]any)
	bSpec, _ := b.Object["spec"].(map[string]any)
	add(path{"spec"}, aSpec, bSpec)
	return parts[:min(len(parts), maxParts)]
}

// withoutNewSubjects keeps a binding whose role cannot change from granting the old one to anyone who lacks it.
func withoutNewSubjects(draft, live *unstructured.Unstructured) *unstructured.Unstructured {
	if draft.GroupVersionKind().Group != "rbac.authorization.k8s.io" || draft.Object["subjects"] == nil {
		return draft
	}
	identity := listManagers{keys: []string{"kind", "namespace", "name"}}.identity
	bound := sets.New[uint64]()
	stored, _ := live.Object["subjects"].([]any)
	for _, subject := range stored {
		bound.Insert(digest.Of(identity(subject)))
	}
	declared, _ := draft.Object["subjects"].([]any)
	narrowed := &unstructured.Unstructured{Object: maps.Clone(draft.Object)}
	narrowed.Object["subjects"] = slices.DeleteFunc(slices.Clone(declared), func(subject any) bool { return !bound.Has(digest.Of(identity(subject))) })
	return narrowed
}
