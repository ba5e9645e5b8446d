package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/restmapper"

	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/controller/registration"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/downstream/patch"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	loop "github.com/fleetgen/fleetgen/internal/member"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Explanation says where an object came from, and what each policy makes of it.
type Explanation struct {
	Member string `json:"member"`
	Object string `json:"object"`
	Exists bool   `json:"exists"`
	// OnHub is true if the member has no such kind, and the object is the hub's.
	OnHub bool `json:"onHub,omitempty"`
	// Patches are those that the object records.
	Patches []PatchOrigin `json:"patches,omitempty"`
	// Origin is set for a downstream.
	Origin *Origin `json:"origin,omitempty"`
	// Holder is set for any other object that exists.
	Holder *Holder `json:"holder,omitempty"`
	// Repairs are the recent ones. RepairsUnknown says why they could not be read.
	Repairs        []Repair        `json:"repairs,omitempty"`
	RepairsUnknown string          `json:"repairsUnknown,omitempty"`
	Policies       []PolicyVerdict `json:"policies"`
}

// Origin is where a downstream came from.
type Origin struct {
	Hub     string   `json:"hub"`
	Policy  string   `json:"policy"`
	Trigger string   `json:"trigger"`
	Sources []string `json:"sources,omitempty"`
	State   string   `json:"state"`
}

// Holder is what tells whose an object is that no hub has generated.
type Holder struct {
	Created time.Time `json:"created"`
	// Managers are the field managers that have written it.
	Managers []string `json:"managers,omitempty"`
	// Owners are its owner references, and those of its labels by which tools mark what is theirs.
	Owners []string `json:"owners,omitempty"`
}

func holderOf(object *unstructured.Unstructured) *Holder {
	managers, owners := sets.New[string](), sets.New[string]()
	for _, entry := range object.GetManagedFields() {
		managers.Insert(entry.Manager)
	}
	for _, owner := range object.GetOwnerReferences() {
		owners.Insert(owner.Kind + " " + owner.Name)
	}
	for key, value := range object.GetLabels() {
		if ownerLabel.MatchString(key) {
			owners.Insert(key + "=" + value)
		}
	}
	return &Holder{object.GetCreationTimestamp().UTC(), sets.List(managers), sets.List(owners)}
}

var ownerLabel = regexp.MustCompile(`(^|/)(managed-by|created-by|instance|part-of|owner|team)$|^helm\.sh/|fluxcd\.io/`)

// PatchOrigin is where a patch came from, and the fields that it has changed.
type PatchOrigin struct {
	Hub     string   `json:"hub"`
	Policy  string   `json:"policy"`
	Trigger string   `json:"trigger"`
	Fields  []string `json:"fields"`
}

// PolicyVerdict is what one policy has to do with the object.
type PolicyVerdict struct {
	Policy   string   `json:"policy"`
	Findings []string `json:"findings"`
}

const (
	unrelated      = "no rule names this kind, and no trigger produces this object"
	unrelatedOnHub = "no rule names this kind on the hub, or the object is missing"
)

// Unrelated reports whether there is nothing more to say than that the policy neither matches the object nor makes it.
func (v PolicyVerdict) Unrelated() bool { return slices.Equal(v.Findings, []string{unrelated}) }

// HasNoBearing is Unrelated, whatever else is said of the policy, such as that its rollout has not reached the member.
func (v PolicyVerdict) HasNoBearing() bool {
	return slices.Contains(v.Findings, unrelated) || slices.Contains(v.Findings, unrelatedOnHub)
}

// subject is the object in question.
type subject struct {
	resource engine.Resource
	key      downstream.Key
	// object is nil if it is missing, and marks unless it is a downstream.
	object *unstructured.Unstructured
	marks  *downstream.Marks
	onHub  bool
}

var errNoKind = errors.New("it has no kind")

// Address names an object as a user does.
type Address struct {
	// Kind is given as to kubectl.
	Kind, Namespace, Name string
	// OnHub is true if the hub's object is meant. That is so anyway if the member has no such kind.
	OnHub bool
}

// Explain explains one object of a member.
func (h *Hub) Explain(ctx context.Context, registered *v1.MemberCluster, address Address) (*Explanation, error) {
	m, err := h.connect(ctx, registered)
	if err != nil {
		return nil, fmt.Errorf("member %s: %w", registered.Name, err)
	}
	defer m.connection.Close()
	about, err := m.find(ctx, address)
	if address.OnHub || errors.Is(err, errNoKind) {
		if onHub, notThere := h.findOnHub(ctx, address); notThere == nil || address.OnHub {
			about, err = onHub, notThere
		}
	}
	if err != nil {
		return nil, fmt.Errorf("member %s: %s", registered.Name, describe(err, false))
	}
	e := &Explanation{Member: m.Name, Object: about.key.String(), Exists: about.object != nil, OnHub: about.onHub, Patches: patchesOf(about.object)}
	if about.marks != nil {
		e.Origin = originOf(about.marks, m)
	} else if about.object != nil {
		e.Holder = holderOf(about.object)
	}
	if about.marks != nil || len(e.Patches) > 0 {
		e.Repairs, err = m.repairsOf(ctx, about)
	}
	if err != nil {
		e.RepairsUnknown = describe(err, false)
	}
	runs := h.asReceived(registered)
	for _, r := range runs {
		_, r.asked = h.standing(r.policy, registered)
	}
	h.preview(ctx, m, runs, loop.PreviewOptions{Picks: func(key downstream.Key, _ string) bool { return key == about.key }})
	for i := range h.Policies {
		p := &h.Policies[i]
		findings, isRunning := h.standing(p, registered)
		if at := slices.IndexFunc(runs, func(r *run) bool { return r.policy == p }); isRunning {
			findings = append(findings, runs[at].tellOf(ctx, about, e.Origin)...)
		}
		e.Policies = append(e.Policies, PolicyVerdict{words.PolicyName(policy.ReferenceTo(p)), findings})
	}
	return e, nil
}

// findOnHub finds only what policies may read, whatever rights this process has.
func (h *Hub) findOnHub(ctx context.Context, address Address) (subject, error) {
	about, err := (&member{config: h.config, connection: h.connection}).find(ctx, address)
	about.onHub = true
	switch {
	case about.key.Resource.Empty():
	case !h.trust.Reaches(about.key.Resource, about.key.Name.Namespace):
		return subject{}, fmt.Errorf("%s is not in the hub's --source-namespaces (%s) or of its --source-kinds, so no policy sees it",
			about.key, strings.Join(h.trust.SourceNamespaces, ", "))
	case about.object != nil && !h.trust.Exposes(about.key.Resource, about.object):
		return subject{}, fmt.Errorf("%s is out of every policy's reach", about.key)
	}
	return about, err
}

func (m *member) find(ctx context.Context, address Address) (about subject, err error) {
	kind, name := address.Kind, types.NamespacedName{Namespace: address.Namespace, Name: address.Name}
	served, err := discovery.NewDiscoveryClientForConfig(m.config)
	if err != nil {
		return about, err
	}
	cached := memory.NewMemCacheClient(served)
	mapper := restmapper.NewShortcutExpander(restmapper.NewDeferredDiscoveryRESTMapper(cached), cached, nil)
	gvk, err := mapper.KindFor(schema.ParseGroupResource(strings.ToLower(kind)).WithVersion(""))
	if meta.IsNoMatchError(err) {
		return about, fmt.Errorf("%w %q", errNoKind, kind)
	} else if err != nil {
		return about, err
	}
	resource, err := m.connection.Discovery().ByKind(ctx, gvk)
	if err != nil {
		return about, err
	}
	if !resource.Namespaced {
		name.Namespace = ""
	}
	about.resource = access.ForEngine(resource)
	about.key = downstream.Key{Resource: resource.GroupResource(), Name: name}
	about.object, err = request.Get(ctx, m.connection.Dynamic(""), resource.GroupVersionResource, name)
	if about.object != nil {
		about.marks = downstream.MarksOf(about.object)
	}
	return about, err
}

func patchesOf(object *unstructured.Unstructured) (origins []PatchOrigin) {
	for _, entry := range patch.Entries(cmp.Or(object, &unstructured.Unstructured{})) {
		if entry.IsSecrecyNote() {
			continue
		}
		fields := sets.New[string]()
		for _, edit := range entry.Edits {
			fields.Insert(edit.Path.String())
		}
		origins = append(origins, PatchOrigin{entry.Hub, entry.PolicyName(), triggerOf(entry.Trigger), sets.List(fields)})
	}
	return origins
}

func triggerOf(reference downstream.Reference) string {
	if reference.Hub {
		return decide.ReadOf(reference).String()
	}
	return reference.Key().String()
}

func originOf(marks *downstream.Marks, m *member) *Origin {
	origin := &Origin{Hub: marks.Hub, Policy: marks.PolicyName(), Trigger: triggerOf(marks.Trigger), State: "synchronized"}
	switch {
	case marks.ClusterID != m.connection.ID():
		origin.State = "restored from another cluster; it is never pruned"
	case marks.OneShot:
		origin.State = "generated once; it is neither repaired nor pruned"
	case marks.Released:
		origin.State = "released; it is neither repaired nor pruned"
	case marks.Protection == downstream.WhollyProtected:
		origin.State = "synchronized, and marked as protected from edits and deletion"
	case marks.Protection == downstream.MarksProtected:
		origin.State = "synchronized, and marked as protected from deletion; edits are only repaired"
	}
	if marks.Source != nil {
		origin.Sources = []string{decide.ReadOf(*marks.Source).String()}
	}
	return origin
}

// standing says what keeps a policy from running, or from running as it is written, in a member.
func (h *Hub) standing(p *v1.GeneratingPolicy, registered *v1.MemberCluster) (findings []string, runs bool) {
	assignment := h.received(p, registered)
	if accepted := meta.FindStatusCondition(p.Status.Conditions, v1.ConditionAccepted); accepted != nil && accepted.Reason == v1.ReasonInvalid {
		findings = append(findings, "its spec does not compile: "+accepted.Message)
	}
	selector, err := p.Spec.ClusterSelector.Selector()
	deselected := err == nil && !selector.Matches(labels.Set(registration.Labels(registered)))
	switch {
	case assignment != nil && assignment.Spec.Removal != "" && decide.Leaving(&assignment.Spec) == "":
		findings = append(findings, "it is to leave this member, and is enforced until its deletions may go ahead")
	case deselected && assignment != nil && assignment.Spec.Removal == "":
		findings = append(findings, fmt.Sprintf("its clusterSelector (%s) does not select this member, but it has yet to leave", selector))
	case deselected:
		return append(findings, fmt.Sprintf("its clusterSelector (%s) does not select this member", selector)), false
	case assignment == nil:
		return append(findings, "it is not assigned to this member"), false
	case assignment.Spec.Removal != "":
		return append(findings, "it is leaving this member"), false
	case assignment.Spec.Revision != p.Status.Revision || assignment.Spec.Sources != p.Status.Sources:
		findings = append(findings, "its rollout has not reached this member")
	}
	if p.Spec.Suspend || status.Suspended(registered) {
		findings = append(findings, "it or the member is suspended, so nothing is written")
	}
	if health := status.Health(registered); health.Reason != v1.ReasonConnected {
		findings = append(findings, "the hub is not connected to the member: "+health.Message)
	}
	return findings, assignment.Spec.Revision != ""
}
