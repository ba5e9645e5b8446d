// Package deletion keeps, in PolicyRecords, what the hub must know of a policy's deletion though it was not running then.
//
// # Was it asked to orphan?
//
// `kubectl delete --cascade=orphan` shows on a policy only as a finalizer, which the garbage collector takes off at once.
// But first the collector takes the policy's owner reference off everything that has one, and that lasts. So each policy
// has two empty records, its witnesses, of which it owns one:
//
//	The owned one        The unowned one   The deletion
//	has its reference    (either)          was a plain one
//	has lost it          (either)          was asked to orphan
//	is gone              is there          was in the foreground, so the collector deleted what the policy owned
//	is gone              is gone           is in doubt: they were never made, or went with their namespace or CRD
//
// Their names have the policy's UID, so those of an earlier policy, or from a backup, are never read. They are in the
// policy's namespace, as an owner reference demands, or else in the hub's. They have no finalizer, which would keep a
// namespace from going once the hub is uninstalled.
//
// # When had it started?
//
// A policy that is made again, as by `kubectl replace --force` or under a new name with replaces, must serve the triggers
// whose objects its deletion took. A third record, in the hub's namespace, has the starts of a deleted policy, and
// outlives it by ten minutes.
package deletion

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/cache"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/source"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/optional"
	"github.com/fleetgen/fleetgen/internal/telemetry/notice"
)

// cacheTimeout keeps a cache that cannot fill from holding up the rest of a policy's pass.
const cacheTimeout = time.Second

// Records reads and writes the PolicyRecords. It is safe for concurrent use, but for one policy at a time.
type Records struct {
	Client client.Client
	Live   client.Reader
	// Namespace is the hub's.
	Namespace string
	Notices   *notice.Recorder

	kind *optional.Kind
	// watched holds a history for each policy's UID.
	watched *cache.Expiring
}

// Register has a manager's cache follow the records. It must be called first.
func (r *Records) Register(manager ctrl.Manager) (err error) {
	r.watched = cache.NewExpiring()
	r.kind, err = optional.Follow(manager, v1.GroupVersion.WithKind("PolicyRecord"))
	return err
}

// Source queues the keys for the policy of each record that exists, changes or goes.
func Source[K comparable](r *Records, keys func(v1.PolicyReference) []K) source.TypedSource[K] {
	return optional.Source(r.kind, func(o client.Object) []K {
		record, _ := optional.DecodeReadable[v1.PolicyRecord](o.(*unstructured.Unstructured))
		return keys(record.Spec.Policy)
	})
}

// cached returns a record from the cache, or nil if there is none.
func (r *Records) cached(ctx context.Context, key client.ObjectKey) (*v1.PolicyRecord, error) {
	ctx, cancel := context.WithTimeout(ctx, cacheTimeout)
	defer cancel()
	object, err := r.kind.Get(ctx, key)
	if object == nil {
		return nil, err
	}
	return optional.Decode[v1.PolicyRecord](object)
}

// live returns a record from the API server, or nil if it or the CRD is not there.
func (r *Records) live(ctx context.Context, key client.ObjectKey) (*v1.PolicyRecord, error) {
	record := &v1.PolicyRecord{}
	err := r.Live.Get(ctx, key, record)
	switch {
	case apierrors.IsNotFound(err), meta.IsNoMatchError(err):
		return nil, nil
	case err != nil:
		return nil, err
	}
	return record, nil
}

var errNoCRD = errors.New("the CRD policyrecords." + v1.Group + " is missing; upgrade the chart, or run `hub crds | kubectl apply --server-side -f -`")

func (r *Records) create(ctx context.Context, record *v1.PolicyRecord) error {
	err := r.Client.Create(ctx, record)
	if err == nil {
		return nil
	}
	if crdIsGone, _ := r.kind.Leaving(ctx); crdIsGone { // this only chooses the message
		return errNoCRD
	}
	return err
}
