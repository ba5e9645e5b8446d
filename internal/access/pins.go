package access

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/pkg/engine"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// HubSources stands between a policy and the hub's objects.
type HubSources interface {
	// Answer returns what a read is to find, given what is there now.
	Answer(read engine.Read, live []*unstructured.Unstructured) ([]*unstructured.Unstructured, error)
}

// errNotPinned makes a trigger wait. A value that it took from the hub meanwhile could be one that its wave is not to have.
var errNotPinned = fmt.Errorf("%w, since the hub has yet to stage this source", watch.ErrListing)

// Pins are the hub's sources as they were at one time: all that lay in some scopes. They are never modified.
type Pins struct {
	name, version string
	scopes        sets.Set[v1.SourceScope]
	// objects has each object under the scope that names only it.
	objects map[v1.SourceScope]*unstructured.Unstructured
}

// Pinned is one object of Pins.
type Pinned struct {
	Resource metav1.GroupVersionResource `json:"resource"`
	Object   *unstructured.Unstructured  `json:"object"`
}

// PinnedAs returns an object as one of a resource.
func PinnedAs(resource schema.GroupVersionResource, object *unstructured.Unstructured) Pinned {
	return Pinned{metav1.GroupVersionResource(resource), object}
}

// NewPins returns Pins with those of the objects that are in the scopes. Two of one name and version must be equal.
func NewPins(name, version string, scopes []v1.SourceScope, objects []Pinned) *Pins {
	p := &Pins{name: name, version: version, scopes: sets.New(scopes...), objects: map[v1.SourceScope]*unstructured.Unstructured{}}
	covers := p.coverage()
	for _, pinned := range objects {
		place := v1.SourceScope{GroupVersionResource: pinned.Resource, Namespace: pinned.Object.GetNamespace(), Name: pinned.Object.GetName()}
		if covers(place, pinned.Object) {
			p.objects[place] = pinned.Object
		}
	}
	return p
}

// Name stays the same while scopes come and go. It is empty for nil Pins.
func (p *Pins) Name() string {
	if p == nil {
		return ""
	}
	return p.name
}

// Version changes whenever the scopes or objects do. It is empty for nil Pins.
func (p *Pins) Version() string {
	if p == nil {
		return ""
	}
	return p.name + "@" + p.version
}

// Scopes returns the scopes in a fixed order.
func (p *Pins) Scopes() []v1.SourceScope { return SortScopes(p.scopes.UnsortedList()) }

// Objects returns the objects in a fixed order. They must not be modified.
func (p *Pins) Objects() (all []Pinned) {
	for _, place := range SortScopes(slices.Collect(maps.Keys(p.objects))) {
		all = append(all, Pinned{place.GroupVersionResource, p.objects[place]})
	}
	return all
}

// SortScopes puts scopes in a fixed order, and drops repeats.
func SortScopes(scopes []v1.SourceScope) []v1.SourceScope {
	slices.SortFunc(scopes, func(a, b v1.SourceScope) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Version, b.Version), cmp.Compare(a.Resource, b.Resource),
			cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Selector, b.Selector))
	})
	return slices.Compact(scopes)
}

// wholeKind returns the scope of all objects of the same kind and namespace.
func wholeKind(scope v1.SourceScope) v1.SourceScope {
	return v1.SourceScope{GroupVersionResource: scope.GroupVersionResource, Namespace: scope.Namespace}
}

// coverage returns a test of whether an object lies in one of the scopes.
func (p *Pins) coverage() func(place v1.SourceScope, object *unstructured.Unstructured) bool {
	selectors := map[v1.SourceScope][]labels.Selector{}
	for scope := range p.scopes {
		if selector, err := labels.Parse(scope.Selector); err == nil && scope.Name == "" {
			selectors[wholeKind(scope)] = append(selectors[wholeKind(scope)], selector)
		}
	}
	return func(place v1.SourceScope, object *unstructured.Unstructured) bool {
		matches := func(selector labels.Selector) bool { return selector.Matches(labels.Set(object.GetLabels())) }
		return p.scopes.Has(place) || slices.ContainsFunc(selectors[wholeKind(place)], matches)
	}
}

// Answer implements HubSources.
func (p *Pins) Answer(read engine.Read, _ []*unstructured.Unstructured) (found []*unstructured.Unstructured, err error) {
	scope := v1.SourceScope{GroupVersionResource: metav1.GroupVersionResource(read.Resource), Namespace: read.Namespace, Name: read.Name, Selector: read.Selector}
	switch {
	case read.Subresource == "scale":
		return nil, errors.New("a scale cannot be staged; read the object itself")
	case !p.scopes.Has(scope) && !p.scopes.Has(wholeKind(scope)):
		return nil, errNotPinned
	case read.Name != "":
		return AsList(p.objects[scope], nil)
	}
	selector, err := labels.Parse(read.Selector)
	if err != nil {
		return nil, err
	}
	for place, object := range p.objects {
		if wholeKind(place) == wholeKind(scope) && selector.Matches(labels.Set(object.GetLabels())) {
			found = append(found, object)
		}
	}
	return found, nil
}

// Extended returns the Pins with the scopes of later ones too. Whatever they already tell of stays as it is: an object's
// value, or its absence.
func (p *Pins) Extended(later *Pins) *Pins {
	objects, covered := p.Objects(), p.coverage()
	for place, object := range later.objects {
		if p.objects[place] == nil && !covered(place, object) {
			objects = append(objects, Pinned{place.GroupVersionResource, object})
		}
	}
	return NewPins(p.name, p.version, p.scopes.Union(later.scopes).UnsortedList(), objects)
}

// Within returns the Pins narrowed to the scopes of other. They must have all of those.
func (p *Pins) Within(other *Pins) *Pins {
	return NewPins(p.name, p.version, other.Scopes(), p.Objects())
}

// SameScopes reports whether two Pins answer the same reads.
func (p *Pins) SameScopes(other *Pins) bool { return p.scopes.Equal(other.scopes) }

// SameValues reports whether two Pins have the same objects, apart from the API server's bookkeeping.
func (p *Pins) SameValues(other *Pins) bool {
	return maps.EqualFunc(p.objects, other.objects, func(a, b *unstructured.Unstructured) bool { return valueOf(a) == valueOf(b) })
}

// Changed names, in order, the objects that only one of two Pins has, or in which they differ.
func (p *Pins) Changed(other *Pins) (names []string) {
	for _, place := range SortScopes(sets.KeySet(p.objects).Union(sets.KeySet(other.objects)).UnsortedList()) {
		if a, b := p.objects[place], other.objects[place]; a == nil || b == nil || valueOf(a) != valueOf(b) {
			resource := schema.GroupResource{Group: place.Group, Resource: place.Resource}
			names = append(names, request.Describe(resource, types.NamespacedName{Namespace: place.Namespace, Name: place.Name}))
		}
	}
	return names
}

func valueOf(object *unstructured.Unstructured) uint64 {
	metadata, _ := object.Object["metadata"].(map[string]any)
	return digest.Join(digest.Without(object.Object, "metadata"), digest.Without(metadata, "resourceVersion", "managedFields", "generation"))
}
