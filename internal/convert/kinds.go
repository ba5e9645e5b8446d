package convert

import (
	"cmp"
	"errors"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgen/fleetgen/internal/manifest/kinds"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// anything stands for every group, version or kind.
const anything = "*"

// kindName is [[group/]version/]Kind[/subresource]. Each part may be a pattern, and what it leaves out is anything.
type kindName struct {
	schema.GroupVersionKind
	subresource string
}

var kindSyntax = regexp.MustCompile(`^(?:(?:([a-z0-9.*?-]*)/)?(v[\d*?][\w*?]*|\*)/)?([A-Z*?][\w*?]*)(?:[/.]([a-z]+|\*))?$`)

func (r *rule) parseKind(name string) kindName {
	parts := kindSyntax.FindStringSubmatch(name)
	if parts == nil {
		r.refuse("the kind %q is not of the form [[group/]version/]Kind", name)
		return kindName{}
	}
	if hasWildcard(parts[2]) { // one version of each kind is watched
		parts[2] = anything
	}
	return kindName{schema.GroupVersionKind{Group: cmp.Or(parts[1], anything), Version: cmp.Or(parts[2], anything), Kind: parts[3]}, parts[4]}
}

// resolved is a resource, or unless it is certain, a pattern by which each member finds its own.
type resolved struct {
	clusters.Resource
	certain bool
}

// resolve returns the preferred version of each resource that a name stands for.
func (r *rule) resolve(name kindName) []resolved {
	if name.Kind == "" {
		return nil
	}
	if hasWildcard(name.Group) && name.Group != anything {
		name.Group = anything // the conditions narrow it
	} else if !hasWildcard(name.Kind) {
		found, err := r.discover(name)
		switch {
		case len(found) > 0:
			return each(found, func(known clusters.Resource) resolved { return resolved{known, true} })
		case err != nil:
			r.refuse("%v", err)
		case kinds.BuiltIn(name.GroupVersion()):
			r.refuse("the kind %s of %s is not served", name.Kind, name.GroupVersion())
		}
	}
	pattern := name.GroupVersion().WithResource(engine.KindPrefix + name.Kind)
	return []resolved{{Resource: clusters.Resource{GroupVersionResource: pattern, Kind: name.Kind, Watchable: true}}}
}

func (r *rule) discover(name kindName) (found []clusters.Resource, err error) {
	versions, err := r.kinds.Versions(r.ctx, name.Group)
	for _, version := range versions {
		if name.Version != anything && name.Version != version.Version {
			continue
		}
		resources, failure := r.kinds.Resources(r.ctx, version)
		err = errors.Join(err, failure)
		for _, resource := range resources {
			if resource.Kind == name.Kind && !slices.ContainsFunc(found, func(f clusters.Resource) bool { return f.Group == resource.Group }) {
				found = append(found, resource)
			}
		}
	}
	return found, err
}

// certain looks up a target's kind, which may hold variables.
func (r *rule) certain(apiVersion, kind string) (resource clusters.Resource, found bool) {
	version, _ := schema.ParseGroupVersion(apiVersion)
	if known, _ := r.discover(kindName{GroupVersionKind: version.WithKind(kind)}); len(known) > 0 {
		return known[0], true
	}
	return resource, false
}

// resourceOf returns the arguments by which a read names a kind. Where the plural is not known, the member finds it.
func (s *scope) resourceOf(apiVersion, kind string) expr {
	if known, found := s.certain(apiVersion, kind); found {
		return address(apiVersion, known.Resource)
	}
	return call(unknown, "resource.toGVR(%v, %v)", s.text(apiVersion), s.text(kind))
}

// listed is resourceOf for an entry of a cloneList. The core group wins over others.
func (s *scope) listed(name string) expr {
	found := s.resolve(s.parseKind(name))
	if len(found) == 0 {
		return refused
	}
	first := found[0]
	if len(found) > 1 && first.Group != "" || hasWildcard(first.Group+first.Version+first.Kind) {
		return s.refuse("the kind %s may be that of several groups; write it as group/version/Kind", name)
	}
	return s.resourceOf(first.GroupVersion().String(), first.Kind)
}
