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
	"k8s.io/apimachinery/pkg/types"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/request"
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
		kinds.Problems = append(kinds.Problems, v.AtTriggers(err))
	}
	for _, name := range rule.Resources {
		name, _, _ = strings.Cut(name, "/")
		wild := strings.ContainsAny(name, "*?")
		kinds.Open = kinds.Open || wild || slices.Contains(rule.APIGroups, "*") || len(rule.APIGroups) > 1
		found := name == "*" || wild && strings.HasPrefix(name, engine.KindPrefix)
		for _, resource := range served {
			passedOver := wild && slices.Contains(onlyByName, resource.GroupResource().String())
			if !resource.Watchable || passedOver || !forEngine(resource).NamedBy(name) {
				continue
			}
			found = true
			refused := v.refusedAsTrigger(resource)
			switch {
			case refused == nil:
				v.add(forEngine(resource), kinds)
			case !wild:
				kinds.Problems = append(kinds.Problems, refused)
			}
		}
		if !found && err == nil {
			kinds.Problems = append(kinds.Problems, v.AtTriggers(fmt.Errorf("resource %s of groups %q, versions %q %w, or cannot be watched",
				name, rule.APIGroups, rule.APIVersions, clusters.ErrNotServed)))
		}
	}
}

func (v *View) refusedAsTrigger(resource clusters.Resource) error {
	switch kind := resource.GroupResource(); {
	case !v.HubTriggers():
	case v.Trust.steers(kind):
		return errProtected(downstream.Key{Resource: kind})
	case !resource.Namespaced && !v.Trust.Reaches(kind, ""):
		return fmt.Errorf("%s can trigger nothing: it %w", kind, ErrNotOpened)
	}
	return nil
}

// served returns all that is in a rule's groups and versions, as far as discovery answers.
func (v *View) served(ctx context.Context, rule admissionv1.Rule) (served []clusters.Resource, err error) {
	discovery, anyVersion := v.discovery(v.TriggerCluster()), slices.Contains(rule.APIVersions, "*")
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
	case v.onHub() && v.Trust.steers(resource.GroupResource()):
	case !slices.ContainsFunc(kinds.Resources, func(r engine.Resource) bool { return r.GroupResource() == resource.GroupResource() }):
		kinds.Resources = append(kinds.Resources, resource)
	}
}

// HubTriggers reports whether the policy's triggers are the hub's objects.
func (v *View) HubTriggers() bool { return v.Revision.HubTriggers() }

// TriggerCluster returns where they are.
func (v *View) TriggerCluster() Cluster {
	if v.HubTriggers() {
		return v.Hub
	}
	return v.Member
}

// AtTriggers marks an error of the TriggerCluster, which may be nil, if that is the hub.
func (v *View) AtTriggers(err error) error {
	if err == nil || !v.HubTriggers() {
		return err
	}
	return fmt.Errorf("%w: %w", ErrOnHub, err)
}

// NamespaceScope returns where the member's namespaces are. They are never narrowed by label, so that all policies share
// one watcher of them; and the hub watches them as itself, as a namespaced policy cannot.
func (v *View) NamespaceScope() watch.Scope {
	return watch.Scope{Resource: Namespaces, Name: v.Policy.Namespace}
}

// TriggerScopes returns where in the TriggerCluster the policy's triggers of one kind are. All have the same selector.
func (v *View) TriggerScopes(resource engine.Resource) (scopes []watch.Scope) {
	scope := watch.Scope{Resource: resource.GroupVersionResource, Namespace: v.Policy.Namespace, User: v.User(), Selector: v.triggerSelector()}
	switch {
	case scope.Resource == Namespaces:
		return []watch.Scope{v.NamespaceScope()}
	case !v.HubTriggers() || !resource.Namespaced:
		return []watch.Scope{scope}
	}
	for _, namespace := range sets.List(sets.New(v.Trust.SourceNamespaces...)) {
		if !v.Trust.protects(resource.GroupResource(), namespace) {
			scope.Namespace = namespace
			scopes = append(scopes, scope)
		}
	}
	return scopes
}

// triggerSelector leaves out the labels that the policy may patch. A trigger is matched without its patch, and must stay in sight.
func (v *View) triggerSelector() string {
	match := v.Revision.Spec.MatchConstraints
	if match == nil || match.ObjectSelector == nil {
		return ""
	}
	selector, _ := metav1.LabelSelectorAsSelector(match.ObjectSelector) // it has compiled
	requirements, _ := selector.Requirements()
	requirements = slices.DeleteFunc(requirements, func(r labels.Requirement) bool { return v.Revision.Policy.MayPatch(r.Key()) })
	return labels.NewSelector().Add(requirements...).String()
}

// TriggerUIDs lists the objects of the policy's trigger kinds, whether its selector matches them or not.
func (v *View) TriggerUIDs(ctx context.Context) (uids []types.UID, err error) {
	kinds := v.TriggerKinds(ctx)
	if kinds.Partial() {
		return nil, errors.Join(kinds.Problems...)
	}
	for _, resource := range kinds.Resources {
		for _, scope := range v.TriggerScopes(resource) {
			list := v.TriggerCluster().Metadata(scope.User).Resource(scope.Resource).Namespace(scope.Namespace).List
			for page, err := range request.Pages(ctx, list, metav1.ListOptions{}) {
				if err != nil {
					return nil, err
				}
				for i := range page.Items {
					uids = append(uids, page.Items[i].UID)
				}
			}
		}
	}
	return uids, nil
}
