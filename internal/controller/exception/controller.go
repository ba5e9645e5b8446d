package exception

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrlmanager "sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/source"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/optional"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Controller keeps each exception compiled, and its status current.
type Controller struct {
	Client client.Client
	Live   client.Reader
	// HubNamespace has the copy of the exceptions. Of all shards only one StoresCopy.
	HubNamespace string
	StoresCopy   bool
	Namespaces   []string
	Limits       engine.Limits
	Now          func() time.Time

	// Policies are the kinds that an exception may name.
	Policies []*optional.Kind

	// kinds has PolicyException for each group.
	kinds   map[string]*optional.Kind
	tracker *tracker
	// awaited is the tracker's count of events at the last Barrier.
	awaited atomic.Int64

	// mu guards the rest.
	mu    sync.Mutex
	known map[key]*known
	queue workqueue.TypedRateLimitingInterface[key]
}

type key struct {
	group string
	name  types.NamespacedName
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
	c.known, c.kinds = map[key]*known{}, map[string]*optional.Kind{}
	c.tracker = &tracker{
		live: c.Live, writer: c.Client, namespace: c.HubNamespace, stores: c.StoresCopy, now: c.Now, wake: make(chan struct{}, 1),
		turn: make(chan struct{}, 1), policies: c.policies,
		compile: func(ctx context.Context, object *unstructured.Unstructured) (*Exception, error) {
			k := c.compile(ctx, object)
			return k.exception, k.err
		},
	}
	c.tracker.latest.Store(&state{events: -1})
	b := builder.TypedControllerManagedBy[key](manager).Named("exception").
		WatchesRawSource(source.TypedFunc[key](func(_ context.Context, queue workqueue.TypedRateLimitingInterface[key]) error {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.queue = queue
			return nil
		}))
	for _, gvk := range kinds {
		kind, err := optional.Follow(manager, gvk)
		if err != nil {
			return err
		}
		c.kinds[gvk.Group] = kind
		kind.OnChange(c.tracker.changed)
		b.WatchesRawSource(optional.Source(kind, func(o client.Object) []key { return []key{keyOf(o)} }))
	}
	for _, kind := range c.Policies {
		b.WatchesRawSource(optional.Source(kind, c.naming))
	}
	track := func(ctx context.Context) error { return c.tracker.run(ctx, manager.GetCache()) }
	return errors.Join(b.Complete(c), manager.Add(ctrlmanager.RunnableFunc(track)))
}

// naming returns the exceptions that cover a policy. After an edit it returns all, since the policy may have replaced others before.
func (c *Controller) naming(object client.Object) (keys []key) {
	reference, isEdited := policy.ReferenceTo(object), policy.IsEdited(object)
	c.mu.Lock()
	defer c.mu.Unlock()
	for at, k := range c.known {
		if k.exception != nil && (isEdited || k.exception.Covers(reference, replacesOf(object))) {
			keys = append(keys, at)
		}
	}
	return keys
}

func replacesOf(policy client.Object) []string {
	replaces, _, _ := unstructured.NestedStringSlice(policy.(*unstructured.Unstructured).Object, "spec", "replaces")
	return replaces
}

// policies returns those of all kinds.
func (c *Controller) policies(ctx context.Context) (all []unstructured.Unstructured, err error) {
	for _, kind := range c.Policies {
		policies, err := kind.List(ctx)
		if err != nil {
			return nil, err
		}
		all = append(all, policies...)
	}
	return all, nil
}

// namesOf returns some policies, and those that they replace.
func namesOf(policies []unstructured.Unstructured) (all []v1.PolicyReference) {
	for i := range policies {
		reference := policy.ReferenceTo(&policies[i])
		all = append(append(all, reference), formerNames(reference, replacesOf(&policies[i]))...)
	}
	return all
}

// All returns the exceptions that count, in a fixed order. It fails until they have all been read once, so that no policy can
// start before its exceptions are known.
func (c *Controller) All(ctx context.Context) ([]*Exception, error) {
	s := c.tracker.after(ctx, c.awaited.Load())
	if !s.known {
		return nil, fmt.Errorf("cannot read the exceptions: %w", s.failure)
	}
	return s.All, nil
}

// Barrier has All wait for every change of an exception that the cache has shown so far. So an exception that is applied before
// a policy, or before an edit of it, is in force first. Later changes do not hold All up.
func (c *Controller) Barrier() {
	c.mu.Lock() // so that the count never goes back
	defer c.mu.Unlock()
	c.awaited.Store(c.tracker.events.Load())
}

// Doubts says why the exceptions of a policy may not be the ones that their authors mean, and what to do.
func (c *Controller) Doubts(ctx context.Context, policy v1.PolicyReference, replaces []string) (doubts []string) {
	s := c.tracker.current(ctx)
	switch {
	case s.overdue && s.known:
		doubts = append(doubts, "the hub goes by the exceptions as it last read them, until it can read them again: "+s.failure.Error())
	case s.overdue:
		doubts = append(doubts, "nothing is enforced until the hub can read the exceptions: "+s.failure.Error())
	}
	return append(doubts, s.doubts(policy, replaces, c.HubNamespace)...)
}

// CheckLapse is the function of that name, for the exceptions as they are now. It also fails while they are unknown.
func (c *Controller) CheckLapse(ctx context.Context, policy v1.PolicyReference, replaces, dropped []string) error {
	s := c.tracker.current(ctx)
	if !s.known && len(dropped) > 0 {
		return fmt.Errorf("spec.replaces: cannot tell whether an exception names %s: %w", words.Few(dropped), s.failure)
	}
	return CheckLapse(s.All, policy, replaces, dropped, c.Now())
}

// OnChange has a function called whenever the answer of All, Doubts or CheckLapse has changed. It must call none of them.
func (c *Controller) OnChange(changed func()) { c.tracker.onChange(changed) }

func keyOf(exception client.Object) key {
	return key{exception.GetObjectKind().GroupVersionKind().Group, client.ObjectKeyFromObject(exception)}
}

func (c *Controller) compile(ctx context.Context, object *unstructured.Unstructured) *known {
	at := keyOf(object)
	c.mu.Lock()
	defer c.mu.Unlock()
	selector := object.GetAnnotations()[v1.AnnotationClusterSelector]
	if k := c.known[at]; k != nil && k.uid == object.GetUID() && k.generation >= object.GetGeneration() && k.selector == selector {
		return k
	}
	k := &known{uid: object.GetUID(), generation: object.GetGeneration(), selector: selector, name: NameOf(object)}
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
	kind := c.kinds[at.group]
	object, err := kind.Get(ctx, at.name)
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
	c.tracker.current(ctx)                                              // so that an exception is in the copy before it says that it is in force
	k := c.compile(ctx, object)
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
	unknown, namesNothing := cmp.Or(k.exception, &Exception{}).unknown(namesOf(policies))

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
	status.SetReady(&next.Conditions, object, reason == v1.ReasonEnforced, reason, message)
	if equality.Semantic.DeepEqual(next, &exception.Status) {
		return result, nil
	}
	return result, status.IgnoreStale(status.Write(ctx, c.Client, kind.GroupVersionKind, object, next))
}
