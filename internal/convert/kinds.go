package convert

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgen/fleetgen/pkg/clusters"
)

// anything stands for every group, version or kind.
const anything = "*"

// kindName is [[group/]version/]Kind[/subresource]. What it leaves out is anything.
type kindName struct {
	schema.GroupVersionKind
	subresource string
}

var kindSyntax = regexp.MustCompile(`^(?:(?:([a-z0-9.-]*|\*)/)?(v\d\w*|\*)/)?([A-Z]\w*|\*)(?:[/.]([a-z]+|\*))?$`)

func (r *rule) parseKind(name string) kindName {
	parts := kindSyntax.FindStringSubmatch(name)
	if parts == nil {
		r.refuse("the kind %q is not of the form [[group/]version/]Kind", name)
		return kindName{}
	}
	return kindName{schema.GroupVersionKind{Group: cmp.Or(parts[1], anything), Version: cmp.Or(parts[2], anything), Kind: parts[3]}, parts[4]}
}

func covers(pattern, name string) bool { return pattern == anything || pattern == name }

// resolve returns the preferred version of each resource that a name stands for.
func (r *rule) resolve(name kindName) []clusters.Resource {
	switch name.Kind {
	case "":
		return nil
	case anything:
		return []clusters.Resource{{GroupVersionResource: name.GroupVersion().WithResource(anything), Kind: anything}}
	}
	found, err := r.discover(name)
	if len(found) > 0 {
		return found
	}
	if err == nil && name.Group != anything && name.Version != anything {
		var guessed clusters.Resource
		guessed, err = r.kinds.ByKind(r.ctx, name.GroupVersionKind)
		if err == nil {
			r.warn("the plural of %s is guessed to be %s; to be sure, give its CRD with -f, or pass --member-context", name.Kind, guessed.Resource)
			return []clusters.Resource{guessed}
		}
	}
	r.refuse("%v; write the kind as group/version/Kind, give its CRD with -f, or pass --member-context of a member that has it",
		cmp.Or(err, fmt.Errorf("the kind %s is not known", name.Kind)))
	return nil
}

func (r *rule) discover(name kindName) (found []clusters.Resource, err error) {
	versions, err := r.kinds.Versions(r.ctx, name.Group)
	for _, version := range versions {
		if !covers(name.Version, version.Version) {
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

// resolveOne is resolve where a kind must mean one resource. The core group wins over others.
func (r *rule) resolveOne(name string) clusters.Resource {
	found := r.resolve(r.parseKind(name))
	if len(found) == 0 {
		return clusters.Resource{}
	}
	if len(found) > 1 && found[0].Group != "" || found[0].Kind == anything {
		r.refuse("the kind %s may be that of several groups; give its apiVersion", name)
	}
	return found[0]
}

// plural returns "" where it would have to guess.
func (r *rule) plural(apiVersion, kind string) string {
	version, _ := schema.ParseGroupVersion(apiVersion)
	if found, _ := r.discover(kindName{GroupVersionKind: version.WithKind(kind)}); len(found) > 0 {
		return found[0].Resource
	}
	return ""
}
