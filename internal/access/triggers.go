package access

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/engine"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// ErrTooManyKinds refuses a policy whose rules match more kinds than may be watched.
var ErrTooManyKinds = errors.New("narrow the rules, or raise --max-trigger-kinds")

// onlyByName are kinds that a wildcard passes over: they change constantly, and are seldom meant as triggers.
var onlyByName = []string{
	"events", "events.events.k8s.io", "nodes", "replicasets.apps", "apiservices.apiregistration.k8s.io", "leases.coordination.k8s.io",
}

// Trigger is an object to evaluate a policy for. For a oncePerCluster policy it is the zero value.
type Trigger struct {
	Resource engine.Resource
	Object   *unstructured.Unstructured
	Deleted  bool
}

// Key returns where the trigger is. It is zero for the cluster.
func (t Trigger) Key() downstream.Key {
	if t.Object == nil {
		return downstream.Key{}
	}
	return downstream.Key{Resource: t.Resource.GroupResource(), Name: downstream.NameOf(t.Object)}
}

// Ending reports whether the trigger is a namespace that is being deleted. Nothing can be made in it, and what is in it
// is going anyway.
func (t Trigger) Ending() bool {
	return t.Resource.GroupVersionResource == Namespaces && !t.Deleted && t.Object.GetDeletionTimestamp() != nil
}

// TriggerKinds are the kinds that a policy's rules name in a member.
type TriggerKinds struct {
	// Resources has one version of each kind.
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

// TriggerRules say which objects can be a policy's triggers, and where those are.
type TriggerRules struct {
	// Cluster holds the triggers. It is the member, or the hub.
	Cluster Cluster
	view    *View
}

// Triggers returns the policy's TriggerRules.
func (v *View) Triggers() TriggerRules {
	if v.HubTriggers() {
		return TriggerRules{Cluster: v.Hub, view: v}
	}
	return TriggerRules{Cluster: v.Member, view: v}
}

// Kinds expands the policy's rules through discovery.
func (t TriggerRules) Kinds(ctx context.Context) TriggerKinds {
	var kinds TriggerKinds
	for _, rule := range t.match().ResourceRules {
		t.expand(ctx, rule.Rule, &kinds)
	}
	if count, limit := len(kinds.Resources), t.view.Trust.MaxTriggerKinds; count > limit {
		return TriggerKinds{Problems: []error{fmt.Errorf("the rules match %d kinds, more than %d: %w", count, limit, ErrTooManyKinds)}}
	}
	return kinds
}

// match returns the policy's matchConstraints. Those of a oncePerCluster policy are empty.
func (t TriggerRules) match() *admissionv1.MatchResources {
	return cmp.Or(t.view.Revision.Spec.Constraints(), &admissionv1.MatchResources{})
}

// expand adds to kinds what one rule names.
func (t TriggerRules) expand(ctx context.Context, rule admissionv1.Rule, kinds *TriggerKinds) {
	served, err := t.served(ctx, rule)
	if err != nil {
		kinds.Problems = append(kinds.Problems, t.Failed(err))
	}
	for _, name := range rule.Resources {
		name, _, _ = strings.Cut(name, "/")
		wild := strings.ContainsAny(name, "*?")
		kinds.Open = kinds.Open || wild || slices.Contains(rule.APIGroups, "*") || len(rule.APIGroups) > 1
		found := name == "*" || wild && strings.HasPrefix(name, engine.KindPrefix)
		for _, resource := range served {
			passedOver := wild && slices.Contains(onlyByName, resource.GroupResource().String())
			if !resource.Watchable || passedOver || !ForEngine(resource).NamedBy(name) {
				continue
			}
			found = true
			refused := t.refusal(resource)
			switch {
			case refused == nil:
				t.add(ForEngine(resource), kinds)
			case !wild:
				kinds.Problems = append(kinds.Problems, refused)
			}
		}
		if !found && err == nil {
			kinds.Problems = append(kinds.Problems, t.Failed(fmt.Errorf("resource %s of groups %q, versions %q %w, or cannot be watched",
				name, rule.APIGroups, rule.APIVersions, clusters.ErrNotServed)))
		}
	}
}

// refusal says why the hub does not open one of its kinds to triggers, or returns nil.
func (t TriggerRules) refusal(resource clusters.Resource) error {
	switch kind := resource.GroupResource(); {
	case !t.view.HubTriggers():
	case t.view.Trust.steers(kind):
		return errProtected(downstream.Key{Resource: kind})
	case !resource.Namespaced && !t.view.Trust.Reaches(kind, ""):
		return fmt.Errorf("%s can trigger nothing: it %w", kind, ErrNotOpened)
	}
	return nil
}

// served returns the resources in a rule's groups and versions, as far as discovery answers.
func (t TriggerRules) served(ctx context.Context, rule admissionv1.Rule) (served []clusters.Resource, err error) {
	discovery, anyVersion := t.Cluster.Discovery(), slices.Contains(rule.APIVersions, "*")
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

// add puts a resource among the kinds, unless it can hold no trigger of the policy or another version of it is there already.
func (t TriggerRules) add(resource engine.Resource, kinds *TriggerKinds) {
	switch v := t.view; {
	case v.Revision.Policy.Operations(resource, "") == engine.Operations{}:
	case v.Policy.Namespace != "" && !resource.Namespaced && resource.GroupVersionResource != Namespaces:
	case v.onHub() && v.Trust.steers(resource.GroupResource()):
	case !slices.ContainsFunc(kinds.Resources, func(r engine.Resource) bool { return r.GroupResource() == resource.GroupResource() }):
		kinds.Resources = append(kinds.Resources, resource)
	}
}

// Failed wraps an error of the Cluster in ErrOnHub if that is the hub. The error may be nil.
func (t TriggerRules) Failed(err error) error {
	if err == nil || !t.view.HubTriggers() {
		return err
	}
	return fmt.Errorf("%w: %w", ErrOnHub, err)
}

// Scopes returns where in the Cluster the triggers of one kind are. All scopes have the same selector.
func (t TriggerRules) Scopes(resource engine.Resource) (scopes []watch.Scope) {
	v := t.view
	scope := watch.Scope{Resource: resource.GroupVersionResource, Namespace: v.Policy.Namespace, User: v.User()}
	if t.match().ObjectSelector != nil {
		selector, _ := metav1.LabelSelectorAsSelector(t.match().ObjectSelector) // It has compiled.
		scope.Selector = withoutPatchedLabels(selector, v.Revision.Policy)
	}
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

// UIDs lists the objects of all the Kinds, whether the policy's selector matches them or not.
func (t TriggerRules) UIDs(ctx context.Context) (uids []types.UID, err error) {
	kinds := t.Kinds(ctx)
	if kinds.Partial() {
		return nil, errors.Join(kinds.Problems...)
	}
	for _, resource := range kinds.Resources {
		for _, scope := range t.Scopes(resource) {
			scope.Selector = ""
			if err := eachMetadata(ctx, t.Cluster, scope, func(object *metav1.PartialObjectMetadata) { uids = append(uids, object.UID) }); err != nil {
				return nil, err
			}
		}
	}
	return uids, nil
}

// Excluded says why no object in a place can be a trigger, or returns "".
func (t TriggerRules) Excluded(key downstream.Key) string {
	v, namespace := t.view, key.Name.Namespace
	if key.Resource == Namespaces.GroupResource() {
		namespace = key.Name.Name
	}
	switch {
	case v.HubTriggers() && (!v.Trust.Reaches(key.Resource, key.Name.Namespace) || v.Trust.protects(key.Resource, key.Name.Namespace)):
		return "it is outside the hub's --source-namespaces and --source-kinds, or is protected"
	case v.HubTriggers() && key.Resource != Namespaces.GroupResource():
	case namespace == v.Trust.HubNamespace || slices.Contains(v.Trust.ExcludedNamespaces, namespace):
		return "namespace " + namespace + " holds no triggers"
	case v.onHub() && (v.Trust.HoldsCredentials(namespace) || v.Trust.steers(key.Resource)):
		return "the hub's credentials and its own objects are no triggers"
	}
	return ""
}

// ruledOut says why the policy is not to be evaluated for a trigger at all, or returns "".
func (t TriggerRules) ruledOut(trigger Trigger) string {
	switch v := t.view; {
	case (trigger.Object == nil) != v.Revision.Spec.OncePerCluster:
		return "oncePerCluster decides whether the cluster or its objects are the triggers"
	case trigger.Object == nil:
		return ""
	case (v.onHub() || v.HubTriggers()) && v.Trust.hides(trigger.Resource.GroupResource(), trigger.Object):
		return cmp.Or(t.Excluded(trigger.Key()), "a member's credentials are no trigger")
	case v.owns(trigger.Object):
		return cmp.Or(t.Excluded(trigger.Key()), "a downstream never triggers its own policy")
	}
	return t.Excluded(trigger.Key())
}
