package access

import (
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// presence finds out what has become of a clone's source. cloneLabels are the clone's, and hubLists are the lists that its
// trigger reads now.
func (i *Inquiry) presence(ctx context.Context, source downstream.Reference, cloneLabels labels.Set, hubLists []engine.Read) (decide.Presence, error) {
	found, err := i.presenceByName(ctx, source)
	if err != nil || found != decide.Present || !source.Hub {
		return found, err
	}
	for _, list := range hubLists {
		if list.Resource.GroupResource() != source.Key().Resource || list.Namespace != source.Namespace {
			continue
		}
		items, err := i.reader.fetch(ctx, list)
		switch {
		case err != nil:
			return decide.Unreadable, err
		case slices.ContainsFunc(items, func(item *unstructured.Unstructured) bool { return item.GetName() == source.Name }):
			return decide.Present, nil
		case mayHaveBeenIn(list, cloneLabels):
			found = decide.Unlisted
		}
	}
	return found, nil
}

// mayHaveBeenIn reports whether a clone's source may have been in a list when it was last cloned. The clone has the
// labels that the source had then, but for a few that cloning drops. So only a label that it has can rule the list out.
func mayHaveBeenIn(list engine.Read, cloneLabels labels.Set) bool {
	requirements, _ := labels.ParseToRequirements(list.Selector) // The engine has made it from a selector.
	rulesOut := func(r labels.Requirement) bool { return cloneLabels.Has(r.Key()) && !r.Matches(cloneLabels) }
	return !slices.ContainsFunc(requirements, rulesOut)
}

func (i *Inquiry) presenceByName(ctx context.Context, source downstream.Reference) (decide.Presence, error) {
	read, refused := i.reader.allow(ctx, decide.ReadOf(source))
	if refused != nil {
		return decide.Unreadable, nil
	}
	found, err := i.reader.fetch(ctx, read)
	if errors.Is(err, errNotPinned) { // The policy does not read it by name, so no staged value stands in for the hub's.
		found, err = i.live.Read(ctx, read)
	}
	failed := request.Cause(err)
	switch {
	case failed != nil && failed.Permission() != "":
		return decide.Unreadable, nil
	case err != nil:
		return decide.Unreadable, err
	case len(found) == 0:
		return decide.Gone, nil
	}
	return decide.Present, nil
}
