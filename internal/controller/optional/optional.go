// Package optional reads and watches kinds on the hub whose CRDs may arrive, or leave, while the hub runs.
package optional

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrlmanager "sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/legacy"
)

// Kind is one such kind. Its objects are kept unstructured, so that one which does not fit its Go type affects no other.
type Kind struct {
	schema.GroupVersionKind
	// cache is the kind's own. Every controller waits for all of the manager's before it starts, so there one kind that cannot
	// be listed would stop the hub, and leave each policy's Ready standing.
	cache cache.Cache
	// crds is the manager's cache.
	crds, live client.Reader
	// versions are those that may be read, the preferred first, and chosen is the one that is.
	versions []string
	chosen   atomic.Pointer[string]

	mu        sync.Mutex
	listeners []func(client.Object)
	// changeListeners are those of OnChange.
	changeListeners []func()
	informer        cache.Informer
}

// Follow returns a Kind, which has objects while it is Served. If its CRD lacks that version, they are of the first of some
// others that it has.
func Follow(manager ctrl.Manager, kind schema.GroupVersionKind, others ...string) (*Kind, error) {
	own, err := cache.New(manager.GetConfig(), cache.Options{HTTPClient: manager.GetHTTPClient(), Scheme: manager.GetScheme(), Mapper: manager.GetRESTMapper()})
	if err != nil {
		return nil, err
	}
	if err := manager.Add(unawaited{own}); err != nil {
		return nil, err
	}
	k, name := &Kind{GroupVersionKind: kind, cache: own, crds: manager.GetCache(), live: manager.GetAPIReader()}, CRDName(kind)
	k.versions = append([]string{kind.Version}, others...)
	k.chosen.Store(&kind.Version)
	named := predicate.NewPredicateFuncs(func(crd client.Object) bool { return crd.GetName() == name })
	return k, ctrl.NewControllerManagedBy(manager).Named("crd-"+strings.ReplaceAll(name, ".", "-")).
		For(&apiextensionsv1.CustomResourceDefinition{}, builder.OnlyMetadata, builder.WithPredicates(named)).Complete(k)
}

// unawaited has a manager start a cache before its controllers, and not wait for the cache's informers.
type unawaited struct{ ctrlmanager.Runnable }

func (unawaited) NeedLeaderElection() bool { return false }

// Reconcile keeps an informer while the CRD is there.
func (k *Kind) Reconcile(ctx context.Context, _ ctrl.Request) (ctrl.Result, error) {
	k.changed()
	served, err := k.served(ctx)
	if err != nil {
		return ctrl.Result{}, err
	}
	if !served {
		return ctrl.Result{}, k.cache.RemoveInformer(ctx, k.empty())
	}
	if err := k.chooseVersion(ctx); err != nil {
		return ctrl.Result{}, err
	}
	informer, err := k.cache.GetInformer(ctx, k.empty(), cache.BlockUntilSynced(false))
	if meta.IsNoMatchError(err) {
		ctrl.Log.Info("A CRD does not serve the version that the hub needs, or not yet", "kind", k.String())
		return ctrl.Result{RequeueAfter: 5 * time.Second}, nil
	}
	if err != nil || informer == k.informer {
		return ctrl.Result{}, err
	}
	k.informer = informer
	cameOrWent := func(object any) {
		k.changed()
		k.notify(object)
	}
	_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc: cameOrWent, DeleteFunc: cameOrWent,
		UpdateFunc: func(before, now any) {
			if edited(before.(client.Object), now.(client.Object)) {
				k.changed()
			}
			k.notify(now)
		},
	})
	return ctrl.Result{}, err
}

func (k *Kind) chooseVersion(ctx context.Context) error {
	if len(k.versions) == 1 {
		return nil
	}
	var crd apiextensionsv1.CustomResourceDefinition
	if err := k.live.Get(ctx, client.ObjectKey{Name: CRDName(k.GroupVersionKind)}, &crd); err != nil {
		return err
	}
	at := slices.IndexFunc(k.versions, func(version string) bool { return apihelpers.HasServedCRDVersion(&crd, version) })
	if at < 0 || k.versions[at] == *k.chosen.Load() {
		return nil
	}
	former := k.empty()
	k.chosen.Store(&k.versions[at])
	return k.cache.RemoveInformer(ctx, former)
}

func (k *Kind) notify(item any) {
	if missed, ok := item.(toolscache.DeletedFinalStateUnknown); ok {
		item = missed.Obj
	}
	k.mu.Lock()
	listeners := k.listeners
	k.mu.Unlock()
	for _, listener := range listeners {
		listener(item.(client.Object))
	}
}

// OnChange has a function called whenever the CRD changes, or an object comes, goes, or has its spec or annotations edited.
// That happens before any Source hears of it. The function must not block.
func (k *Kind) OnChange(changed func()) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.changeListeners = append(k.changeListeners, changed)
}

func (k *Kind) changed() {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, listener := range k.changeListeners {
		listener()
	}
}

func edited(before, now client.Object) bool {
	return before.GetUID() != now.GetUID() || before.GetGeneration() != now.GetGeneration() || !maps.Equal(before.GetAnnotations(), now.GetAnnotations())
}

// Source queues the keys for each object of the kind that exists, changes or goes.
func Source[K comparable](k *Kind, keys func(client.Object) []K) source.TypedSource[K] {
	return source.TypedFunc[K](func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[K]) error {
		listener := func(object client.Object) {
			for _, key := range keys(object) {
				queue.Add(key)
			}
		}
		k.mu.Lock()
		k.listeners = append(k.listeners, listener)
		k.mu.Unlock()
		// If this fails, no informer has had objects to tell of.
		if existing, err := k.List(ctx); err == nil {
			for i := range existing {
				listener(&existing[i])
			}
		}
		return nil
	})
}

func (k *Kind) empty() *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(k.GroupKind().WithVersion(*k.chosen.Load()))
	return object
}

// CRDName returns the name of a kind's CRD.
func CRDName(kind schema.GroupVersionKind) string {
	plural, _ := meta.UnsafeGuessKindToResource(kind)
	return plural.GroupResource().String()
}

func definition(ctx context.Context, from client.Reader, kind schema.GroupVersionKind) (*metav1.PartialObjectMetadata, error) {
	crd := &metav1.PartialObjectMetadata{}
	crd.SetGroupVersionKind(apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition"))
	if err := from.Get(ctx, client.ObjectKey{Name: CRDName(kind)}, crd); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return crd, nil
}

// Definition returns a kind's CRD, or nil. In Kyverno's groups that must be the hub's, not Kyverno's own.
func Definition(ctx context.Context, from client.Reader, kind schema.GroupVersionKind) (*metav1.PartialObjectMetadata, error) {
	crd, err := definition(ctx, from, kind)
	kyvernos := kind.Group == v1.KyvernoGroup || kind.Group == legacy.Group
	if crd == nil || kyvernos && crd.Labels[v1.LabelCRD] != "true" {
		return nil, err
	}
	return crd, nil
}

// Served reports whether a kind has a Definition.
func Served(ctx context.Context, from client.Reader, kind schema.GroupVersionKind) (bool, error) {
	crd, err := Definition(ctx, from, kind)
	return crd != nil, err
}

// Standing returns the UID of a kind's Definition, or "" if there is none or it is being deleted. An object that is absent
// was deleted for its own sake only if the API server then still has the CRD under which it was seen standing.
func Standing(ctx context.Context, from client.Reader, kind schema.GroupVersionKind) (types.UID, error) {
	crd, err := Definition(ctx, from, kind)
	if crd == nil || crd.DeletionTimestamp != nil {
		return "", err
	}
	return crd.UID, nil
}

func (k *Kind) served(ctx context.Context) (bool, error) {
	return Served(ctx, k.crds, k.GroupVersionKind)
}

// Leaving asks the API server whether the CRD is gone or being deleted.
func (k *Kind) Leaving(ctx context.Context) (bool, error) {
	crd, err := definition(ctx, k.live, k.GroupVersionKind)
	return err == nil && (crd == nil || crd.DeletionTimestamp != nil), err
}

// syncTimeout turns an informer that cannot list into an error.
const syncTimeout = 20 * time.Second

// Get returns an object from the cache, or nil if it or the kind is absent. It must not be modified.
func (k *Kind) Get(ctx context.Context, key client.ObjectKey) (*unstructured.Unstructured, error) {
	return k.get(ctx, k.cache, key)
}

// GetLive is Get from the API server.
func (k *Kind) GetLive(ctx context.Context, key client.ObjectKey) (*unstructured.Unstructured, error) {
	return k.get(ctx, k.live, key)
}

func (k *Kind) get(ctx context.Context, from client.Reader, key client.ObjectKey) (*unstructured.Unstructured, error) {
	if served, err := k.served(ctx); !served {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, syncTimeout)
	defer cancel()
	object := k.empty()
	if err := from.Get(ctx, key, object, client.UnsafeDisableDeepCopy); apierrors.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return object, nil
}

// List returns all objects from the cache, which must not be modified.
func (k *Kind) List(ctx context.Context) ([]unstructured.Unstructured, error) {
	if served, err := k.served(ctx); !served {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, syncTimeout)
	defer cancel()
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(k.empty().GroupVersionKind().GroupVersion().WithKind(k.Kind + "List"))
	err := k.cache.List(ctx, list, client.UnsafeDisableDeepCopy)
	return list.Items, err
}

// DecodeReadable is Decode, but leaves out the fields of the spec that do not fit the Go type, and a status that does
// not. The error names the first such field of the spec.
func DecodeReadable[T any](object *unstructured.Unstructured) (*T, error) {
	if typed, err := Decode[T](object); err == nil {
		return typed, nil
	}
	misfit := func(part map[string]any) error {
		return runtime.DefaultUnstructuredConverter.FromUnstructured(part, new(T))
	}
	readable := object.DeepCopy().Object
	if misfit(map[string]any{"status": readable["status"]}) != nil {
		delete(readable, "status")
	}
	var first error
	spec, _ := readable["spec"].(map[string]any)
	for _, field := range slices.Sorted(maps.Keys(spec)) {
		if err := misfit(map[string]any{"spec": map[string]any{field: spec[field]}}); err != nil {
			first = cmp.Or(first, fmt.Errorf("spec.%s cannot be read: %w", field, err))
			delete(spec, field)
		}
	}
	typed := new(T)
	return typed, cmp.Or(runtime.DefaultUnstructuredConverter.FromUnstructured(readable, typed), first)
}

// Decode reads an object into its Go type.
func Decode[T any](object *unstructured.Unstructured) (*T, error) {
	typed := new(T)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, typed); err != nil {
		return nil, fmt.Errorf("read %s %s: %w", object.GetKind(), object.GetName(), err)
	}
	return typed, nil
}
