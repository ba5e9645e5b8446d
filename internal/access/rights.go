package access

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Right is one verb on one resource, or on one object of it.
type Right struct {
	schema.GroupResource
	Name, Verb string
}

// Rights are what a policy needs in a member, as far as its text tells.
type Rights struct {
	// Own are the rights of the user that it acts as. Hub are the rights of the hub's own credentials, if that is another user.
	Own, Hub sets.Set[Right]
	// Gaps say what the text does not tell. They are worded for `hub rbac`, which has only files to go by.
	Gaps sets.Set[string]

	view *View
}

var (
	watching  = []string{"get", "list", "watch"}
	verbOrder = []string{"get", "list", "watch", "create", "update", "patch", "delete", "bind", "escalate", "impersonate"}

	roles               = rbacv1.Resource("roles")
	clusterRoles        = rbacv1.Resource("clusterroles")
	roleBindings        = rbacv1.Resource("rolebindings")
	clusterRoleBindings = rbacv1.Resource("clusterrolebindings")
)

// furtherRights are what the API server asks of whoever writes some kinds. They depend on each object's content.
var furtherRights = map[schema.GroupResource]string{
	roles:        "their rights too, or the verb escalate on roles",
	clusterRoles: "their rights too, or the verb escalate on clusterroles",
	admissionv1.Resource("validatingadmissionpolicies"):             "the verb get on all objects of a paramKind",
	admissionv1.Resource("mutatingadmissionpolicies"):               "the verb get on all objects of a paramKind",
	admissionv1.Resource("validatingadmissionpolicybindings"):       "the verb get on what a paramRef names",
	admissionv1.Resource("mutatingadmissionpolicybindings"):         "the verb get on what a paramRef names",
	{Group: "certificates.k8s.io", Resource: "clustertrustbundles"}: "the verb attest on the signer that one names",
	{Group: "route.openshift.io", Resource: "routes"}:               "the verbs create and update on routes/custom-host, for a host or a certificate",
}

func grant(to sets.Set[Right], resource schema.GroupResource, name string, verbs ...string) {
	for _, verb := range verbs {
		to.Insert(Right{resource, name, verb})
	}
}

// RightsOf works out what a policy needs.
func RightsOf(ctx context.Context, v *View) (Rights, error) {
	used, err := engine.UsesOf(v.Revision.Spec)
	if err != nil {
		return Rights{}, err
	}
	r := Rights{Own: sets.New[Right](), Hub: sets.New[Right](), Gaps: sets.New[string](), view: v}
	hub := r.Own
	if v.User() != "" {
		hub = r.Hub
		grant(hub, schema.GroupResource{Resource: "serviceaccounts"}, ServiceAccount, "impersonate")
	}
	grant(hub, Namespaces.GroupResource(), "", watching...)
	if v.Requesters().Needed() {
		r.Gaps.Insert("it reads the requester, for which `hub join --requester` grants the rights")
	}
	triggers := r.triggerResources(ctx)
	for _, resource := range triggers {
		if !v.HubTriggers() && resource != Namespaces.GroupResource() {
			grant(r.Own, resource, "", watching...)
		}
		if !v.HubTriggers() && v.Synchronized() && !v.Observes() && !clusters.BuiltIn(resource.Group) { // It tells a deleted trigger from a deleted CRD.
			grant(hub, definitions.GroupResource(), resource.String(), "get")
		}
	}
	if v.Revision.Spec.Mode == v1.ModeProtect {
		r.Gaps.Insert("it protects its objects, for which `hub join --protect` installs an admission policy")
	}
	writing, patching := []string{"create", "update"}, []string{"update"}
	if v.Revision.Spec.UseServerSideApply {
		writing = append(writing, "patch")
	}
	if v.Synchronized() {
		writing = append(writing, "delete")
	}
	if v.Observes() {
		writing, patching, used.Blocks = nil, nil, nil
	}
	for _, owner := range used.Blocks { // Admission asks for this where rights on owner references are enforced, as on OpenShift.
		resources, err := r.resourcesOf(ctx, owner, triggers)
		if err != nil {
			r.Gaps.Insert(fmt.Sprintf("its objects may block the deletion of an owner of %v, and so need the verb update on that kind's finalizers", err))
		}
		for _, resource := range resources {
			resource.Resource += "/finalizers"
			grant(r.Own, resource, "", "update")
		}
	}
	for _, use := range []struct {
		what  string
		kinds []engine.UsedKind
		verbs []string
	}{{"reads", used.Reads, nil}, {"generates", used.Generates, writing}, {"patches", used.Patches, patching}} {
		for _, kind := range use.kinds {
			resources, err := r.resourcesOf(ctx, kind, triggers)
			if err != nil {
				r.Gaps.Insert(fmt.Sprintf("it %s %v", use.what, err))
			}
			for _, resource := range resources {
				r.add(resource, kind, r.verbsFor(resource, kind, use.verbs))
			}
		}
	}
	return r, nil
}

func (r Rights) add(resource schema.GroupResource, kind engine.UsedKind, writing []string) {
	if plural, _, isPart := strings.Cut(resource.Resource, "/"); isPart {
		grant(r.Own, resource, "", "get")
		resource.Resource = plural
	}
	grant(r.Own, resource, "", slices.Concat(watching, writing)...)
	if len(writing) == 0 {
		return
	}
	if further := furtherRights[resource]; further != "" {
		r.Gaps.Insert("it writes " + resource.Resource + ", and so needs " + further)
	}
	if resource == roleBindings || resource == clusterRoleBindings {
		r.addBinding(kind)
	}
}

func (r Rights) addBinding(kind engine.UsedKind) {
	switch {
	case kind.Role != "" && kind.RoleKind == "Role":
		grant(r.Own, roles, kind.Role, "bind")
	case kind.Role != "" && kind.RoleKind == "ClusterRole":
		grant(r.Own, clusterRoles, kind.Role, "bind")
	default:
		r.Gaps.Insert("it binds a role whose name or kind is computed, and so needs the verb bind on that")
	}
}

// verbsFor adjusts the verbs with which a policy writes to one of its kinds.
func (r Rights) verbsFor(resource schema.GroupResource, kind engine.UsedKind, writing []string) []string {
	switch {
	case len(writing) > 0 && kind.Owned: // Admission may ask for it before it lets an update change the owners.
		return append(slices.Clip(writing), "delete")
	case downstream.Stateful(resource) && !r.view.Revision.Spec.Prune.Stateful:
		return slices.DeleteFunc(slices.Clone(writing), func(verb string) bool { return verb == "delete" })
	}
	return writing
}

// triggerResources takes plurals as they are written, since the member may not have them yet.
func (r Rights) triggerResources(ctx context.Context) (resources []schema.GroupResource) {
	for _, rule := range r.view.Triggers().match().ResourceRules {
		for _, name := range rule.Resources {
			plural, _, _ := strings.Cut(name, "/")
			if len(rule.APIGroups) == 1 && !strings.ContainsAny(rule.APIGroups[0]+plural, "*=") {
				resources = append(resources, schema.GroupResource{Group: rule.APIGroups[0], Resource: plural})
			} else {
				r.Gaps.Insert(fmt.Sprintf("of its triggers %s in the groups %q, only the built-in kinds and those with a CRD in the files are covered", name, rule.APIGroups))
			}
		}
	}
	for _, found := range r.view.Triggers().Kinds(ctx).Resources {
		resources = append(resources, found.GroupResource())
	}
	return resources
}

func (r Rights) resourcesOf(ctx context.Context, kind engine.UsedKind, triggers []schema.GroupResource) ([]schema.GroupResource, error) {
	version, _ := schema.ParseGroupVersion(kind.APIVersion) // A malformed one is found nowhere.
	switch {
	case kind.Trigger:
		return triggers, nil
	case kind.Resource != "":
		return []schema.GroupResource{{Group: version.Group, Resource: kind.Resource}}, nil
	case kind.Kind == "":
		return nil, errors.New("a kind that is computed")
	}
	found, err := r.view.Member.Discovery().ByKind(ctx, version.WithKind(kind.Kind))
	if err != nil {
		return nil, fmt.Errorf("a kind that is not known: %w", err)
	}
	return []schema.GroupResource{found.GroupResource()}, nil
}

// Lacking asks the member which of its Own rights the policy does not have.
func (r Rights) Lacking(ctx context.Context) (sets.Set[Right], error) {
	v, lacking := r.view, sets.New[Right]()
	for right := range r.Own {
		allowed, err := v.Member.Allows(ctx, v.User(), authorizationv1.ResourceAttributes{
			Namespace: v.Policy.Namespace, Verb: right.Verb, Group: right.Group, Resource: right.Resource, Name: right.Name,
		})
		if err != nil {
			return nil, err
		}
		if !allowed {
			lacking.Insert(right)
		}
	}
	return lacking, nil
}

// RulesOf puts the resources of one group that have the same verbs into one rule.
func RulesOf(rights sets.Set[Right]) (rules []rbacv1.PolicyRule) {
	verbs := map[Right][]string{}
	for right := range rights {
		place := Right{GroupResource: right.GroupResource, Name: right.Name}
		verbs[place] = append(verbs[place], right.Verb)
	}
	for _, place := range slices.SortedFunc(maps.Keys(verbs), func(a, b Right) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Resource, b.Resource), cmp.Compare(a.Name, b.Name))
	}) {
		rule := rbacv1.PolicyRule{APIGroups: []string{place.Group}, Resources: []string{place.Resource}, Verbs: verbs[place]}
		slices.SortFunc(rule.Verbs, func(a, b string) int { return slices.Index(verbOrder, a) - slices.Index(verbOrder, b) })
		if place.Name != "" {
			rule.ResourceNames = []string{place.Name}
		}
		at := slices.IndexFunc(rules, func(other rbacv1.PolicyRule) bool {
			return other.APIGroups[0] == place.Group && slices.Equal(other.Verbs, rule.Verbs) && slices.Equal(other.ResourceNames, rule.ResourceNames)
		})
		if at < 0 {
			rules = append(rules, rule)
		} else {
			rules[at].Resources = append(rules[at].Resources, place.Resource)
		}
	}
	return rules
}

// Spell writes rules as they stand in a role.
func Spell(rules []rbacv1.PolicyRule) string {
	var texts []string
	for _, rule := range rules {
		var names string
		if len(rule.ResourceNames) > 0 {
			names = fmt.Sprintf("resourceNames: %q, ", rule.ResourceNames)
		}
		texts = append(texts, fmt.Sprintf("{apiGroups: %q, resources: [%s], %sverbs: [%s]}",
			rule.APIGroups, strings.Join(rule.Resources, ", "), names, strings.Join(rule.Verbs, ", ")))
	}
	return strings.Join(texts, ", ")
}
