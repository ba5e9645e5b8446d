// Package hosting runs Kyverno's legacy policies. For each generate rule it keeps one GeneratingPolicy, which the other
// controllers treat like any, and it sums their status up on the legacy object.
//
// Those policies have no owner reference: the garbage collector would delete them, and so their downstreams, when a CRD
// is removed or a backup is restored. A finalizer on the legacy object does that job, and only for a true deletion.
package hosting

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/deletion"
	"github.com/fleetgen/fleetgen/internal/controller/optional"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/convert"
	"github.com/fleetgen/fleetgen/internal/legacy"
	"github.com/fleetgen/fleetgen/internal/manifest"
)

// Controller reconciles legacy policies. A key with no namespace is a ClusterPolicy's.
type Controller struct {
	Client  client.Client
	Live    client.Reader
	Records *deletion.Records
	// Policies are those from policy.Follow.
	Policies map[schema.GroupKind]*optional.Kind

	clusterPolicies, policies *optional.Kind
	// conversions holds the latest *conversion for each key.
	conversions sync.Map
}

// conversion is that of one version of a legacy policy.
type conversion struct {
	of version
	convert.Conversion
	// err says that no rule could be converted.
	err error
}

type version struct {
	uid            types.UID
	generation     int64
	selector, mode string
}

// Register adds the controller to a manager.
func (c *Controller) Register(manager ctrl.Manager) error {
	var failed [2]error
	c.clusterPolicies, failed[0] = optional.Follow(manager, legacy.ClusterPolicy)
	c.policies, failed[1] = optional.Follow(manager, legacy.Policy)
	if err := errors.Join(failed[:]...); err != nil {
		return err
	}
	b := builder.TypedControllerManagedBy[client.ObjectKey](manager).Named("legacy").
		WithOptions(controller.TypedOptions[client.ObjectKey]{MaxConcurrentReconciles: 4})
	for _, kind := range []*optional.Kind{c.clusterPolicies, c.policies} {
		b.WatchesRawSource(optional.Source(kind, func(o client.Object) []client.ObjectKey {
			c.Records.Note(o)
			return []client.ObjectKey{client.ObjectKeyFromObject(o)}
		}))
	}
	for _, kind := range c.Policies {
		b.WatchesRawSource(optional.Source(kind, func(o client.Object) []client.ObjectKey {
			if rule, named := legacy.RuleOf(policy.ReferenceTo(o)); named {
				return []client.ObjectKey{{Namespace: rule.Namespace, Name: rule.Policy}}
			}
			return nil
		}))
	}
	return b.WatchesRawSource(deletion.Source(c.Records, legacyKeys)).Complete(c)
}

func (c *Controller) kindsOf(key client.ObjectKey) (old, hosted *optional.Kind) {
	if key.Namespace == "" {
		return c.clusterPolicies, c.Policies[schema.GroupKind{Group: v1.Group, Kind: v1.KindGeneratingPolicy}]
	}
	return c.policies, c.Policies[schema.GroupKind{Group: v1.Group, Kind: v1.KindNamespacedGeneratingPolicy}]
}

// Reconcile brings the policies of a legacy policy's rules, and its status, in line with its spec.
func (c *Controller) Reconcile(ctx context.Context, key client.ObjectKey) (ctrl.Result, error) {
	kind, hostedKind := c.kindsOf(key)
	object, abandoned, err := policy.Find(ctx, kind, key)
	if err != nil {
		return ctrl.Result{}, err
	}
	cached, err := hostedKind.List(ctx)
	if err != nil {
		return ctrl.Result{}, err
	}
	existing := rulesOf(key, cached)
	switch {
	case abandoned:
		c.conversions.Delete(key)
		err = c.leave(ctx, key, object, existing, func(string) bool { return true })
		err = errors.Join(err, c.removeWitnesses(ctx, key))
	case object.GetDeletionTimestamp() != nil:
		err = c.finalize(ctx, object, existing)
	case !controllerutil.ContainsFinalizer(object, v1.Finalizer):
		err = policy.EditFinalizers(ctx, c.Client, object, controllerutil.AddFinalizer) // the change brings the next pass
	default:
		err = c.run(ctx, object, existing)
	}
	return ctrl.Result{}, err
}

func (c *Controller) convert(ctx context.Context, object *unstructured.Unstructured) *conversion {
	key := client.ObjectKeyFromObject(object)
	now := version{object.GetUID(), object.GetGeneration(), object.GetAnnotations()[v1.AnnotationClusterSelector], object.GetAnnotations()[v1.AnnotationMode]}
	if known, found := c.conversions.Load(key); found && known.(*conversion).of == now {
		return known.(*conversion)
	}
	converted := &conversion{of: now}
	converted.Conversion, converted.err = convert.Hosted(ctx, manifest.Document{Object: object, Origin: object.GetKind()})
	c.conversions.Store(key, converted)
	return converted
}

// run makes the new rules' policies before it deletes the old ones', which may hand objects over to them.
func (c *Controller) run(ctx context.Context, object *unstructured.Unstructured, existing rules) error {
	converted := c.convert(ctx, object)
	unwitnessed := c.keepWitnesses(ctx, object)
	var states []ruleState
	var failures error
	note := func(state ruleState, err error) {
		states, failures = append(states, state), errors.Join(failures, err)
	}
	departed := maps.Clone(existing)
	for _, r := range converted.Rules {
		delete(departed, r.Name)
	}
	siblings := siblings{present: converted.Rules, departed: departed, suspended: isSuspended(object, existing)}
	// A new rule starts as the others are. The cache may have yet to show that they were suspended, or resumed.
	if len(existing) > 0 && slices.ContainsFunc(converted.Rules, func(r convert.Rule) bool { return r.Policy != nil && existing[r.Name] == nil }) {
		stored, err := c.storedRules(ctx, client.ObjectKeyFromObject(object))
		if err != nil {
			return err
		}
		siblings.suspended = isSuspended(object, stored)
	}
	var unmade string
	for _, r := range converted.Rules {
		note(c.keep(ctx, object, r, existing[r.Name], siblings))
		if existing[r.Name] == nil {
			unmade = r.Name
		}
	}
	for _, name := range departed.names() {
		switch hosted := departed[name]; {
		case !isOurs(hosted):
		case converted.err != nil: // nothing is known of its rule
			note(stateOf(name, hosted), nil)
		case unmade != "" && hosted.DeletionTimestamp == nil:
			note(stateOf(name, hosted).is(v1.ReasonProgressing, "it stays in force until the new rule "+unmade+" runs, which may take its objects over"), nil)
		default:
			note(c.remove(ctx, name, hosted, false))
		}
	}
	return errors.Join(failures, unwitnessed, c.report(ctx, object, converted, failing(states, unwitnessed), siblings.suspended))
}

// finalize deletes the rules' policies, by what the legacy policy last said of orphaning.
func (c *Controller) finalize(ctx context.Context, object *unstructured.Unstructured, existing rules) error {
	byRequest, err := c.Records.Orphans(ctx, policy.ReferenceTo(object), object, existing.allLeaving())
	if err != nil {
		return deletion.IgnoreWatchBehind(err)
	}
	orphans := func(rule string) bool { return byRequest || keepsDownstreams(object, rule) }
	return c.leave(ctx, client.ObjectKeyFromObject(object), object, existing, orphans)
}

// leave deletes all the rules' policies, and lets the legacy one go once they have. The object is nil if it has already.
func (c *Controller) leave(ctx context.Context, key client.ObjectKey, object *unstructured.Unstructured, existing rules, orphans func(rule string) bool) error {
	var states []ruleState
	var failures error
	for _, name := range existing.names() {
		if isOurs(existing[name]) {
			state, err := c.remove(ctx, name, existing[name], orphans(name))
			states, failures = append(states, state), errors.Join(failures, err)
		}
	}
	switch {
	case object == nil:
		return failures
	case len(states) > 0:
		return errors.Join(failures, c.report(ctx, object, &conversion{}, states, isSuspended(object, existing)))
	}
	if stored, err := c.storedRules(ctx, key); err != nil || len(stored) > 0 { // The cache is behind.
		return err
	}
	return policy.EditFinalizers(ctx, c.Client, object, controllerutil.RemoveFinalizer)
}

// storedRules asks the API server for the policies of a legacy policy's rules.
func (c *Controller) storedRules(ctx context.Context, key client.ObjectKey) (rules, error) {
	_, hostedKind := c.kindsOf(key)
	stored := &unstructured.UnstructuredList{}
	stored.SetGroupVersionKind(hostedKind.GroupVersionKind)
	err := c.Live.List(ctx, stored, client.InNamespace(key.Namespace), client.MatchingLabels{v1.LabelLegacyPolicy: key.Name})
	return rulesOf(key, stored.Items), err
}

// keepsDownstreams reads a rule that may not convert.
func keepsDownstreams(object *unstructured.Unstructured, name string) bool {
	field, _, _ := unstructured.NestedFieldNoCopy(object.Object, "spec", "rules")
	all, _ := field.([]any)
	for _, rule := range all {
		fields, _ := rule.(map[string]any)
		if generate, isMap := fields["generate"].(map[string]any); isMap && fields["name"] == name {
			return generate["orphanDownstreamOnPolicyDelete"] == true || generate["synchronize"] != true
		}
	}
	return false
}
