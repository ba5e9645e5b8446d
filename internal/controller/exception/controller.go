package exception

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/source"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/optional"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/legacy"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Controller keeps each exception compiled, and its status current.
type Controller struct {
	Client     client.Client
	Namespaces []string
	Limits     engine.Limits
	Now        func() time.Time

	// Policies are the kinds that an exception may name.
	Policies []*optional.Kind
	// Kinds is PolicyException in all groups. Register sets it.
	Kinds []*optional.Kind

	mu    sync.Mutex
	known map[key]*known
	queue workqueue.TypedRateLimitingInterface[key]
}

type key struct {
	kind *optional.Kind
	name types.NamespacedName
}

// known is one generation of an exception.
type known struct {
	uid        types.UID
	generation int64
	// selector is that of a legacy one, which is no part of its spec.
	selector  string
	name      string
	exception *Exception
	err       error
	// failure is the first error that evaluating it gave.
	failure string
}

// Register adds the controller to a manager.
func (c *Controller) Register(manager ctrl.Manager) error {
	c.known = map[key]*known{}
	b := builder.TypedControllerManagedBy[key](manager).Named("exception").
		WatchesRawSource(source.TypedFunc[key](func(_ context.Context, queue workqueue.TypedRateLimitingInterface[key]) error {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.queue = queue
			return nil
		}))
	for _, gvk := range []schema.GroupVersionKind{
		v1.GroupVersion.WithKind(v1.KindPolicyException), {Group: v1.KyvernoGroup, Version: "v1", Kind: v1.KindPolicyException}, legacy.Exception,
	} {
		kind, err := optional.Follow(manager, gvk)
		if err != nil {
			return err
		}
		c.Kinds = append(c.Kinds, kind)
		b.WatchesRawSource(optional.Source(kind, func(o client.Object) []key { return []key{{kind, client.ObjectKeyFromObject(o)}} }))
	}
	for _, kind := range c.Policies {
		b.WatchesRawSource(optional.Source(kind, c.naming))
	}
	return b.Complete(c)
}

// naming returns the exceptions that name a policy.
func (c *Controller) naming(object client.Object) (keys []key) {
	reference := policy.ReferenceTo(object)
	c.mu.Lock()
	defer c.mu.Unlock()
	for at, k := range c.known {
		if k.exception != nil && k.exception.names(reference) {
			keys = append(keys, at)
		}
	}
	return keys
}

func (c *Controller) policies(ctx context.Context) (all []v1.PolicyReference, err error) {
	for _, kind := range c.Policies {
		policies, err := kind.List(ctx)
		if err != nil {
			return nil, err
		}
		for i := range policies {
			all = append(all, policy.ReferenceTo(&policies[i]))
		}
	}
	return all, nil
}

// All returns the exceptions that compile, in a fixed order. It reads the cache itself, so that no policy can start
// before its exceptions are known.
func (c *Controller) All(ctx context.Context) ([]*Exception, error) {
	var all []*known
	for _, kind := range c.Kinds {
		objects, err := kind.List(ctx)
		if err != nil {
			return nil, err
		}
		for i := range objects {
			if k := c.compile(ctx, key{kind, client.ObjectKeyFromObject(&objects[i])}, &objects[i]); k.err == nil {
				all = append(all, k)
			}
		}
	}
	slices.SortFunc(all, func(a, b *known) int { return cmp.Compare(a.name, b.name) })
	exceptions := make([]*Exception, len(all))
	for i, k := range all {
		exceptions[i] = k.exception
	}
	return exceptions, nil
}

func (c *Controller) compile(ctx context.Context, at key, object *unstructured.Unstructured) *known {
	c.mu.Lock()
	defer c.mu.Unlock()
	selector := object.GetAnnotations()[v1.AnnotationClusterSelector]
	if k := c.known[at]; k != nil && k.uid == object.GetUID() && k.generation >= object.GetGeneration() && k.selector == selector {
		return k
	}
	k := &known{uid: object.GetUID(), generation: object.GetGeneration(), selector: selector, name: name(object)}
	k.exception, k.err = CompileStored(ctx, object, c.Namespaces, c.Limits)
	c.known[at] = k
	return k
}

// Failed notes that an exception could not be evaluated for some trigger. It never blocks on I/O.
func (c *Controller) Failed(name, message string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for at, k := range c.known {
		if k.name == name && k.failure == "" && c.queue != nil {
			k.failure = message
			c.queue.Add(at)
		}
	}
}

// Reconcile writes an exception's status. A failure stays until the exception is edited, as any shard may have seen it.
func (c *Controller) Reconcile(ctx context.Context, at key) (result ctrl.Result, err error) {
	object, err := at.kind.Get(ctx, at.name)
	if err != nil {
		return result, err
	}
	if object == nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.known, at)
		return result, nil
	}
	exception, _ := optional.DecodeReadable[v1.PolicyException](object) // compile reports what cannot be read
	k := c.compile(ctx, at, object)
	c.mu.Lock()
	failure := k.failure
	c.mu.Unlock()
	if ready := status.Current(exception.Status.Conditions, object, v1.ConditionReady); ready.Reason == v1.ReasonEvaluationFailed {
		failure = ready.Message
	}

	policies, err := c.policies(ctx)
	if err != nil {
		return result, err
	}
	unknown, namesNothing := cmp.Or(k.exception, &Exception{}).unknown(policies)

	next := exception.Status.DeepCopy()
	next.ObservedGeneration = object.GetGeneration()
	accepted, reason, message := v1.ReasonCompiled, v1.ReasonEnforced, "in force"
	if expiry := exception.Spec.ExpiresAt; expiry != nil {
		result.RequeueAfter = max(expiry.Sub(c.Now()), 0)
	}
	switch {
	case k.err != nil:
		accepted, reason, message = v1.ReasonInvalid, v1.ReasonInvalid, k.err.Error()
	case exception.Spec.ExpiresAt != nil && result.RequeueAfter == 0:
		reason, message = v1.ReasonExpired, "enforcement has resumed"
	case failure != "":
		reason, message = v1.ReasonEvaluationFailed, failure
	case namesNothing:
		reason, message = v1.ReasonNoPolicy, "it names nothing that exists, so it exempts nothing yet: there is no "+words.Few(unknown)
	case len(unknown) > 0:
		message = "in force, but there is no " + words.Few(unknown)
	}
	acceptance := "compiled"
	if len(exception.Spec.Validations) > 0 {
		acceptance += "; " + IdleValidations
	}
	if k.err != nil {
		acceptance = message
	}
	status.Set(&next.Conditions, object, v1.ConditionAccepted, k.err == nil, accepted, acceptance)
	status.Set(&next.Conditions, object, v1.ConditionReady, reason == v1.ReasonEnforced, reason, message)
	if equality.Semantic.DeepEqual(next, &exception.Status) {
		return result, nil
	}
	return result, status.IgnoreStale(status.Write(ctx, c.Client, at.kind.GroupVersionKind, object, next))
}
