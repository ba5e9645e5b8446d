// Package render evaluates policies against objects from files, as the hub would in a member that held them.
package render

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/app"
	"github.com/fleetgen/fleetgen/internal/controller/exception"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/ledger"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/manifest"
	"github.com/fleetgen/fleetgen/internal/manifest/kinds"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// DefaultVersion is the member's Kubernetes version, unless another is given.
const DefaultVersion = "v1.34.0"

// Input is all that a rendering depends on.
type Input struct {
	// Policies may hold exceptions and CRDs too.
	Policies []manifest.Document
	// Objects are the member's, and HubObjects the hub's.
	Objects, HubObjects []manifest.Document
	// Namespace is that of the namespaced objects and policies that name none.
	Namespace string
	// Cluster gets its ID from the namespace kube-system. Without labels it is selected by every policy.
	Cluster  engine.Cluster
	Settings app.Settings
	// Requester, unless it is zero, has created every trigger.
	Requester engine.User
	// Deleted evaluates each trigger as if it had just been deleted.
	Deleted bool
	// AnySource is true if the hub's source namespaces are not known, and so cannot be checked.
	AnySource bool
}

// Output is what the policies want.
type Output struct {
	// Objects carry no marks, and their order does not depend on that of the input.
	Objects []*unstructured.Unstructured
	// Problems are what the hub would report in a policy's status. Objects then lacks something.
	Problems []error
	// Notes explain output that may surprise.
	Notes []string
}

type run struct {
	Input
	Output     Output
	policies   []*compiled
	exceptions []*exception.Exception
	table      *kinds.Table
	files      files
	claims     map[downstream.Key][]*claim
}

// Render fails only on input that it cannot use.
func Render(ctx context.Context, in Input) (*Output, error) {
	r := &run{Input: in, claims: map[downstream.Key][]*claim{}}
	if err := errors.Join(r.compile(ctx), r.load(ctx)); err != nil {
		return nil, err
	}
	for _, policy := range r.policies {
		if !r.selects(policy) {
			r.note("%s does not run: its clusterSelector %q does not select the labels %q", policy, policy.Selector, labels.Set(r.Cluster.Labels))
			continue
		}
		r.render(ctx, policy)
	}
	r.settleAll()
	return &r.Output, ctx.Err()
}

func (r *run) selects(policy *compiled) bool {
	return len(r.Cluster.Labels) == 0 || policy.Selector.Matches(labels.Set(r.Cluster.Labels))
}

func (r *run) settleAll() {
	for _, key := range slices.SortedFunc(maps.Keys(r.claims), func(a, b downstream.Key) int { return cmp.Compare(a.String(), b.String()) }) {
		r.settle(key)
	}
	// Cluster-scoped objects come first, and so Namespaces and CRDs before what needs them.
	slices.SortStableFunc(r.Output.Objects, func(a, b *unstructured.Unstructured) int {
		return cmp.Or(cmp.Compare(a.GetNamespace(), b.GetNamespace()), cmp.Compare(a.GetKind(), b.GetKind()),
			cmp.Compare(a.GetName(), b.GetName()), cmp.Compare(a.GetAPIVersion(), b.GetAPIVersion()))
	})
}

func (r *run) load(ctx context.Context) (err error) {
	objects := slices.Concat(r.Objects, r.HubObjects)
	r.table, err = kinds.NewTable(slices.Concat(r.Policies, objects))
	if err != nil {
		return err
	}
	// One object with a namespace shows that its kind is namespaced, so those go first.
	slices.SortFunc(objects, func(a, b manifest.Document) int { return cmp.Compare(b.Object.GetNamespace(), a.Object.GetNamespace()) })
	for _, document := range objects {
		r.table.Learn(document.Object)
	}
	r.files.member, err = load(ctx, "member", r.Objects, r.table, r.Namespace)
	if err != nil {
		return err
	}
	r.Cluster.ID = string(r.files.member.namespace(metav1.NamespaceSystem).GetUID())
	r.files.hub, err = load(ctx, "hub", r.HubObjects, r.table, r.Namespace)
	if len(r.Settings.SourceKinds) == 0 {
		r.Settings.SourceKinds = r.files.hub.kinds()
	}
	return err
}

func (r *run) view(policy *compiled) *access.View {
	cluster := offline{id: r.files.member.namespace(metav1.NamespaceSystem).GetUID(), kinds: r.table}
	v := &access.View{
		Trust: r.Settings.Trust(""), Cluster: r.Cluster, Policy: policy.reference, Revision: policy.Revision,
		Hub: cluster, Member: cluster, HubSources: r.files, AssumedRequester: r.requester,
		// Of two policies that patch one field, the first in the files counts as the older, and keeps it.
		Created:   time.Unix(int64(slices.Index(r.policies, policy)), 0),
		RandomKey: func(context.Context) ([]byte, error) { return secret, nil },
	}
	v.Exceptions, _ = exception.InForce(r.exceptions, policy.reference, policy.Revision.Spec.Replaces, r.Cluster.Labels, time.Now())
	return v
}

func (r *run) render(ctx context.Context, policy *compiled) {
	v := r.view(policy)
	if policy.Revision.Spec.OncePerCluster {
		r.serve(ctx, v, policy, access.Trigger{})
		return
	}
	triggerKinds := v.Triggers().Kinds(ctx)
	if err := errors.Join(triggerKinds.Problems...); errors.Is(err, access.ErrTooManyKinds) {
		r.fail("%s: %w", policy, err)
		return
	}
	matched, skipped := false, []string{}
	place := r.files.member
	if v.HubTriggers() {
		place = r.files.hub
	}
	for _, s := range place.oldestFirst() {
		if !slices.ContainsFunc(triggerKinds.Resources, func(k engine.Resource) bool { return k.GroupResource() == s.key.Resource }) {
			continue
		}
		s.Deleted = r.Deleted
		if why := r.serve(ctx, v, policy, s.Trigger).Skipped; why != "" {
			skipped = append(skipped, fmt.Sprintf("%s: %s", s.key, why))
		} else {
			matched = true
		}
	}
	if !matched {
		r.explain(policy, triggerKinds, skipped)
	}
}

// explain says why a policy matched nothing.
func (r *run) explain(policy *compiled, triggerKinds access.TriggerKinds, skipped []string) {
	text := "no object of a kind that its rules name was given with --objects"
	if policy.Revision.HubTriggers() {
		text += " or --hub-objects"
	}
	if len(skipped) > 0 {
		text = skipped[0]
	}
	if len(skipped) > 1 {
		text += fmt.Sprintf(" (and %d more)", len(skipped)-1)
	}
	for _, problem := range triggerKinds.Problems {
		text += fmt.Sprintf("; as far as the files show, %s", problem)
	}
	r.note("%s matches nothing: %s", policy, text)
}

// serve evaluates a policy for one trigger, and enters what that wants.
func (r *run) serve(ctx context.Context, v *access.View, policy *compiled, trigger access.Trigger) access.Assessment {
	// Files have no past, so every trigger is new.
	e, err := v.Assess(ctx, trigger, access.Past{State: ledger.Unserved}, r.files)
	party := withStanding(trigger, e.Standing)
	name := r.nameOf(party)
	for _, exception := range slices.Sorted(maps.Keys(e.ExceptionErrors)) {
		r.fail("%s, trigger %s: exception %s: %w", policy, name, exception, e.ExceptionErrors[exception])
	}
	if e.LacksKind != nil {
		r.note("%s, trigger %s: skipped, as onKindMissing allows: %s", policy, name, e.LacksKind)
	}
	if !errors.Is(e.Failed, clusters.ErrNotServed) {
		err = cmp.Or(err, e.Failed)
	}
	switch {
	case e.ExemptBy != "": // It does not matter that it would fail without that.
		r.note("%s, trigger %s: exempt by exception %s", policy, name, e.ExemptBy)
	case err != nil && len(e.Lacks) > 0:
		r.fail("%s, trigger %s: %w; %s is not in the files", policy, name, err, e.Lacks[len(e.Lacks)-1])
	case err != nil:
		r.fail("%s, trigger %s: %w", policy, name, err)
	case e.WaitsFor != "":
		r.fail("%s, trigger %s: waits for a source that is not in the files: %s", policy, name, e.WaitsFor)
	case e.Standing == decide.Ending:
		r.note("%s, trigger %s: the namespace is being deleted", policy, name)
	}
	if e.Standing == decide.Wanting {
		for _, desired := range e.Objects {
			switch exception, unknown := e.ExemptionOf(desired), r.unknownFields(desired); {
			case exception != "":
				r.note("%s, trigger %s: %s is exempt by exception %s", policy, name, downstream.KeyOf(desired), exception)
			case len(unknown) > 0:
				r.fail("%s, trigger %s: %w", policy, name, &downstream.UnknownFieldError{Key: downstream.KeyOf(desired), Fields: unknown, Taint: desired.Taint})
			default:
				r.wish(v, policy, party, &e.Evaluation, desired)
			}
		}
	}
	return e
}

// unknownFields returns those for which the hub would not write an object.
func (r *run) unknownFields(desired engine.Desired) []string {
	if unknown := downstream.UnknownMetadata(desired.Object); len(unknown) > 0 || !desired.Authored() {
		return unknown
	}
	return r.table.UnknownFields(desired.Object)
}

func (r *run) nameOf(trigger *decide.Trigger) string {
	if trigger.Key == (downstream.Key{}) {
		return "cluster " + r.Cluster.Name
	}
	return trigger.Key.String()
}

func (r *run) note(format string, args ...any) {
	r.Output.Notes = append(r.Output.Notes, fmt.Sprintf(format, args...))
}

func (r *run) fail(format string, args ...any) {
	r.Output.Problems = append(r.Output.Problems, fmt.Errorf(format, args...))
}
