package inspect

import (
	"context"
	"errors"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/downstream/patch"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// listPatched reads the objects of one kind that have patches of the policy, unless the kind is not served.
func (s *survey) listPatched(ctx context.Context, resource schema.GroupVersionResource) error {
	if _, err := s.view.Member.Discovery().ByResource(ctx, resource); errors.Is(err, clusters.ErrNotServed) {
		return nil
	}
	found, err := s.view.PatchedObjects(ctx, resource, s.view.AnswersFor)
	if err != nil {
		return err
	}
	for _, metadata := range found {
		key := downstream.Key{Resource: resource.GroupResource(), Name: downstream.NameOf(metadata)}
		object, err := request.Get(ctx, s.view.Client(), resource, key.Name)
		if err != nil {
			return err
		}
		if object == nil {
			continue
		}
		s.patched[key] = located{resource, object}
		for _, entry := range s.ownEntries(object) {
			s.producers.Insert(entry.Trigger.Key())
		}
	}
	return nil
}

func (s *survey) ownEntries(object *unstructured.Unstructured) []*patch.Entry {
	return slices.DeleteFunc(patch.Entries(object), func(e *patch.Entry) bool { return e.Owner != s.view.Owner() || e.OneShot })
}

// patches returns the keys of the policy's, in order.
func (s *survey) patches() (keys []downstream.Key) {
	for _, key := range slices.SortedFunc(maps.Keys(s.patched), compareKeys) {
		for _, entry := range s.ownEntries(s.patched[key].object) {
			key.Patch = entry.ID
			keys = append(keys, key)
		}
	}
	return keys
}

// target returns the object that a patch is for, as the patches that were tried so far would leave it, or nil.
func (s *survey) target(ctx context.Context, desired engine.Desired) (*unstructured.Unstructured, error) {
	key := downstream.KeyOf(desired).Whole()
	if found, known := s.patched[key]; known && found.resource == desired.Resource.GroupVersionResource {
		return found.object, nil
	}
	return request.Get(ctx, s.view.Client(), desired.Resource.GroupVersionResource, key.Name)
}

// tryPatch asks the API server what a patch would do.
func (s *survey) tryPatch(ctx context.Context, o *outcome, desired engine.Desired) (patch.Outcome, error) {
	resource := desired.Resource.GroupVersionResource
	writer, err := s.view.PatchWriter(ctx, resource)
	if err != nil {
		return patch.Outcome{}, err
	}
	live, err := s.target(ctx, desired)
	if err != nil {
		return patch.Outcome{}, err
	}
	writer.DryRun = true
	tried, err := writer.Apply(ctx, s.view.PatchOf(&o.Evaluation, desired), live)
	if tried.After != nil {
		s.patched[downstream.KeyOf(desired).Whole()] = located{resource, tried.After}
	}
	return tried, err
}

func (p *preview) patch(ctx context.Context, o *outcome, desired engine.Desired) error {
	key := downstream.KeyOf(desired)
	tried, err := p.survey.tryPatch(ctx, o, desired)
	_, refused := errors.AsType[*downstream.ConflictError](err)
	switch {
	case refused:
		tried.Conflict = err
	case err != nil:
		return err
	case tried.After == nil:
		o.failures[key] = decide.Failed
		p.result.noteWait(o.party.Key, "%s, to patch it", key.Whole())
	case len(tried.Changed) > 0:
		p.show(Change{Action: Patch, Object: key.Whole().String()}, maskOf(desired).diff(tried.Before, tried.After))
	}
	if tried.Conflict != nil {
		o.failures[key] = decide.NameTaken
		p.result.noteConflict(tried.Conflict)
	}
	return nil
}

// withdrawal shows what taking a patch back would change.
func (p *preview) withdrawal(ctx context.Context, key downstream.Key) (string, error) {
	view, found := p.survey.view, p.survey.patched[key.Whole()]
	secret, err := view.RandomKey(ctx)
	if err != nil {
		return "", err
	}
	sheet := patch.Open(key, found.object, secret)
	sheet.Withdraw(sheet.Entry(view.Owner(), key.Patch), patch.Fields)
	return mask{}.diff(found.object, sheet.Close()), nil
}
