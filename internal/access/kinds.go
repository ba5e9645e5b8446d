package access

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/engine"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// ErrTooManyKinds refuses a policy whose rules match more kinds than may be watched.
var ErrTooManyKinds = errors.New("narrow the rules, or raise --max-trigger-kinds")

// onlyByName are kinds that a wildcard passes over: they change constantly, and are nobody's idea of a trigger.
var onlyByName = []string{
	"events", "events.events.k8s.io", "nodes", "replicasets.apps", "apiservices.apiregistration.k8s.io", "leases.coordination.k8s.io",
}

// TriggerKinds are the kinds that a policy's rules name in a member.
type TriggerKinds struct {
	// Resources has one version of each.
	Resources []engine.Resource
	// Problems say what is missing from Resources.
	Problems []error
	// Open is true if new kinds could come to match.
	Open bool
}

// Partial reports whether discovery failed, so that Resources may lack kinds that the member has.
func (k TriggerKinds) Partial() bool {
	return slices.ContainsFunc(k.Problems, func(err error) bool { return !errors.Is(err, clusters.ErrNotServed) })
}

// Sufficient reports whether enough is known of the triggers to prune. A wildcard that cannot see into one API still
// knows enough. A rule whose own kind is in doubt does not.
func (k TriggerKinds) Sufficient() bool { return !k.Partial() || k.Open }

// TriggerKinds expands the policy's rules through discovery.
func (v *View) TriggerKinds(ctx context.Context) TriggerKinds {
	var kinds TriggerKinds
	if v.Revision.Spec.MatchConstraints == nil {
		return kinds
	}
	for _, rule := range v.Revision.Spec.MatchConstraints.ResourceRules {
		v.expand(ctx, rule.Rule, &kinds)
	}
	if count := len(kinds.Resources); count > v.Trust.MaxTriggerKinds {
		tooMany := fmt.Errorf("the rules match %d kinds, more than %d: %w", count, v.Trust.MaxTriggerKinds, ErrTooManyKinds)
		return TriggerKinds{Problems: []error{tooMany}}
	}
	return kinds
}

func (v *View) expand(ctx context.Context, rule admissionv1.Rule, kinds *TriggerKinds) {
	served, err := v.served(ctx, rule)
	if err != nil {
		kinds.Problems = append(kinds.Problems, err)
	}
	for _, name := range rule.Resources {
		name, _, _ = strings.Cut(name, "/")
		kinds.Open = kinds.Open || name == "*" || slices.Contains(rule.APIGroups, "*") || len(rule.APIGroups) > 1
		found := name == "*"
		for _, resource := range served {
			wild := name == "*" && !slices.Contains(onlyByName, resource.GroupResource().String())
			if resource.Watchable && (wild || name == resource.Resource) {
				found = true
				v.add(forEngine(resource), kinds)
			}
		}
		if !found && err == nil {
			kinds.Problems = append(kinds.Problems, fmt.Errorf("resource %s of groups %q, versions %q %w, or cannot be watched",
				name, rule.APIGroups, rule.APIVersions, clusters.ErrNotServed))
		}
	}
}

// served returns all that is in a rule's groups and versions, as far as discovery answers.
func (v *View) served(ctx context.Context, rule admissionv1.Rule) (served []clusters.Resource, err error) {
	discovery, anyVersion := v.discovery(v.Member), slices.Contains(rule.APIVersions, "*")
	var versions []schema.GroupVersion
	for _, group := range rule.APIGroups {
		if group != "*" && !anyVersion {
			for _, version := range rule.APIVersions {
				versions = append(versions, schema.GroupVersion{Group: group, Version: version})
			}
			continue
		}
		found, failure := discovery.Versions(ctx, group)
		versions, err = append(versions, found...), errors.Join(err, failure)
	}
	for _, version := range versions {
		if anyVersion || slices.Contains(rule.APIVersions, version.Version) {
			resources, failure := discovery.Resources(ctx, version)
			served, err = append(served, resources...), errors.Join(err, failure)
		}
	}
	return served, err
}

func (v *View) add(resource engine.Resource, kinds *TriggerKinds) {
	switch {
	case v.Revision.Policy.Operations(resource, "") == engine.Operations{}:
	case v.Policy.Namespace != "" && !resource.Namespaced && resource.GroupVersionResource != Namespaces:
	case v.onHub() && ownKind(resource.GroupResource()):
	case !slices.ContainsFunc(kinds.Resources, func(r engine.Resource) bool { return r.GroupResource() == resource.GroupResource() }):
		kinds.Resources = append(kinds.Resources, resource)
	}
}

// TriggerScope returns where the policy's triggers of one kind are. Namespaces are never narrowed by label, so that all
// policies share one watcher of them; and the hub watches them as itself, as a namespaced policy cannot.
func (v *View) TriggerScope(resource schema.GroupVersionResource) watch.Scope {
	if resource == Namespaces {
		return watch.Scope{Resource: resource, Name: v.Policy.Namespace}
	}
	scope := watch.Scope{Resource: resource, Namespace: v.Policy.Namespace, User: v.User()}
	if match := v.Revision.Spec.MatchConstraints; match != nil && match.ObjectSelector != nil {
		selector, _ := metav1.LabelSelectorAsSelector(match.ObjectSelector) // it has compiled
		scope.Selector = selector.String()
	}
	return scope
}
