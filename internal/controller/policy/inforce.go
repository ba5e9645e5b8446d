package policy

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/optional"
	"github.com/fleetgen/fleetgen/internal/controller/revision"
	"github.com/fleetgen/fleetgen/internal/kube/edits"
)

// inForce is what a policy's members are to run. It is the spec's, unless that is invalid or cannot be stored: then the last
// good revision and selector stay in force. This is a stored format: fields may only be added.
type inForce struct {
	// Revision is empty until a revision has been stored.
	Revision string `json:"revision,omitempty"`
	// Stable is the last revision whose rollout finished.
	Stable   string `json:"stable,omitempty"`
	Selector string `json:"selector,omitempty"`
	// FormerSelector is nil unless an edit of the selector is being rolled out.
	FormerSelector *string `json:"formerSelector,omitempty"`
	// Reselected is when the selector was last edited. The members that it added start no earlier.
	Reselected metav1.Time `json:"reselected,omitzero"`
	// Sources names the latest version of the staged sources, and StableSources the last that reached every member. Both are
	// empty unless the sources are staged.
	Sources       string `json:"sources,omitempty"`
	StableSources string `json:"stableSources,omitempty"`
}

func (f inForce) rolledOut() bool { return f.Revision != "" && f.Stable == f.Revision }

// withSelector returns what is in force once a policy's valid selector is.
func (f inForce) withSelector(policy *v1.GeneratingPolicy, selector string, now time.Time) inForce {
	if f.Revision != "" && f.Selector != selector {
		edited := edits.LastChange(policy)
		if len(selector) < len(f.Selector) { // Removing a field leaves no time behind in managedFields.
			edited = now
		}
		f.Reselected = metav1.NewTime(edited.Truncate(time.Second))
		f.FormerSelector = cmp.Or(f.FormerSelector, new(f.Selector))
	}
	if policy.Spec.Rollout == nil || ptr.Equal(f.FormerSelector, &selector) {
		f.FormerSelector = nil
	}
	f.Selector = selector
	return f
}

// record is the one place that says what is in force. It is written before any assignment or status that follows from it, so
// after a restart nothing is ahead of it.
//
// It is a Secret in the hub's namespace, since members must get an edit even while the policy's status or its PolicyRecords
// cannot be written.
type record struct {
	inForce
	// PolicyUID is empty if the record is only taken from status, and has yet to be stored.
	PolicyUID types.UID `json:"policyUID"`
	// Generation is the policy's when the record was written.
	Generation int64 `json:"generation"`
}

const recordType corev1.SecretType = "fleetgen.io/in-force"

const recordKey = "in-force.json"

func (c *Controller) recordSecret(policy v1.PolicyReference) *corev1.Secret {
	reference, _ := json.Marshal(policy) // API types always encode.
	return &corev1.Secret{Type: recordType, ObjectMeta: metav1.ObjectMeta{
		Namespace: c.Revisions.Namespace, Name: "fleetgen-in-force-" + revision.PolicyKey(policy),
		Labels: map[string]string{v1.LabelManagedBy: v1.ManagedBy}, Annotations: map[string]string{v1.AnnotationPolicy: string(reference)},
	}}
}

// recordOf decodes a policy's record. It goes by status if there is none, as after an upgrade or a restore from a backup.
func recordOf(policy *v1.GeneratingPolicy, stored []byte) *record {
	var r record
	if json.Unmarshal(stored, &r) == nil && r.PolicyUID == policy.UID {
		return &r
	}
	s := &policy.Status
	return &record{inForce: inForce{
		Revision: s.Revision, Stable: s.StableRevision, Selector: s.ClusterSelector, FormerSelector: s.FormerClusterSelector,
		Sources: s.Sources, StableSources: s.StableSources,
	}}
}

var errCacheBehind = errors.New("the cache has an earlier generation of the policy than is in force")

// readInForce reads the record from the API server on the first pass. From then on only this process writes it.
func (c *Controller) readInForce(ctx context.Context, m *memory, kind *optional.Kind, policy *v1.GeneratingPolicy) (inForce, error) {
	r := m.record.Load()
	if r == nil || r.PolicyUID != policy.UID || r.Generation > policy.Generation {
		secret := c.recordSecret(m.reference)
		if err := c.Live.Get(ctx, client.ObjectKeyFromObject(secret), secret); client.IgnoreNotFound(err) != nil {
			return inForce{}, err
		}
		r = recordOf(policy, secret.Data[recordKey])
		m.record.Store(r)
	}
	if r.Generation > policy.Generation {
		live, err := kind.GetLive(ctx, client.ObjectKeyFromObject(policy))
		if err != nil || live == nil || live.GetGeneration() != policy.Generation {
			return inForce{}, cmp.Or(err, errCacheBehind)
		}
	}
	return r.inForce, nil
}

// putInForce stores the record if it is to change, and returns the outcome.
func (c *Controller) putInForce(m *memory, policy *v1.GeneratingPolicy, next inForce) error {
	stored := m.record.Load()
	if next.Revision == "" || stored.PolicyUID == policy.UID && equality.Semantic.DeepEqual(stored.inForce, next) {
		return nil
	}
	r, secret := &record{next, policy.UID, policy.Generation}, c.recordSecret(m.reference)
	content, _ := json.Marshal(r) // Strings, numbers and times always encode.
	secret.Data = map[string][]byte{recordKey: content}
	return m.writes.do("store what is in force in Secret "+secret.Name, string(content), func(ctx context.Context) error {
		err := c.Client.Update(ctx, secret.DeepCopy())
		if apierrors.IsNotFound(err) {
			err = c.Client.Create(ctx, secret)
		}
		if err == nil {
			m.record.Store(r)
		}
		return err
	})
}

// forgetInForce deletes the record of a policy that has gone. If the cache has yet to show it, that will bring another pass.
func (c *Controller) forgetInForce(ctx context.Context, m *memory) error {
	secret := c.recordSecret(m.reference)
	if err := c.Client.Get(ctx, client.ObjectKeyFromObject(secret), secret); err != nil {
		return client.IgnoreNotFound(err)
	}
	return m.writes.do("delete Secret "+secret.Name, "", func(ctx context.Context) error {
		return client.IgnoreNotFound(c.Client.Delete(ctx, secret))
	})
}
