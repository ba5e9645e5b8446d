package inspect

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/internal/legacy"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// IsSource reports whether an object from a file is meant for one of the hub's source namespaces.
func (h *Hub) IsSource(object *unstructured.Unstructured) bool {
	group := object.GroupVersionKind().Group
	steers := group == v1.Group || group == v1.KyvernoGroup || group == legacy.Group && h.trust.ServesLegacy()
	return !steers && slices.Contains(h.trust.SourceNamespaces, object.GetNamespace())
}

// AssumeSource has later diffs see an object in place of the hub's of that name. It modifies the object.
func (h *Hub) AssumeSource(ctx context.Context, object *unstructured.Unstructured) error {
	resource, err := h.connection.Discovery().ByKind(ctx, object.GroupVersionKind())
	switch {
	case err != nil:
		return err
	case object.GetName() == "":
		return errors.New("a source needs metadata.name")
	case !h.trust.Exposes(resource.GroupResource(), object):
		return fmt.Errorf("%s is out of every policy's reach", request.Describe(resource.GroupResource(), downstream.NameOf(object)))
	}
	live, err := request.Get(ctx, h.connection.Dynamic(""), resource.GroupVersionResource, downstream.NameOf(object))
	if err != nil {
		return err
	}
	// These make a copy of it a clone.
	object.SetResourceVersion("1")
	object.SetUID(types.UID(fmt.Sprint("assumed-", len(h.sources))))
	if live != nil {
		object.SetUID(live.GetUID())
	}
	if access.IsSecret(resource.GroupResource()) {
		err = storeAsSecret(object)
	}
	h.sources = append(h.sources, access.PinnedAs(resource.GroupVersionResource, object))
	return err
}

// storeAsSecret does what the API server would.
func storeAsSecret(secret *unstructured.Unstructured) error {
	texts, _, err := unstructured.NestedStringMap(secret.Object, "stringData")
	for key, text := range texts {
		err = errors.Join(err, unstructured.SetNestedField(secret.Object, base64.StdEncoding.EncodeToString([]byte(text)), "data", key))
	}
	if err != nil { // it may quote a value
		return errors.New("the Secret's data and stringData must be maps of strings")
	}
	delete(secret.Object, "stringData")
	if secret.Object["type"] == nil {
		secret.Object["type"] = string(corev1.SecretTypeOpaque)
	}
	return nil
}

// DiffReaders works out what the assumed sources would do through the hub's policies, but for those that have a diff already.
func (h *Hub) DiffReaders(ctx context.Context, done []*v1.GeneratingPolicy, only string) (diffs []*MemberDiff) {
	for i := range h.Policies {
		p := &h.Policies[i]
		hasDiff := slices.ContainsFunc(done, func(other *v1.GeneratingPolicy) bool { return policy.ReferenceTo(other) == policy.ReferenceTo(p) })
		if len(h.sources) == 0 || hasDiff || p.Namespace != "" || !mayUseTheHub(&p.Spec) {
			continue
		}
		more := h.DiffStored(ctx, p, only)
		// What could not be seen or evaluated may read the sources too.
		if slices.ContainsFunc(more, func(d *MemberDiff) bool { return d.readsAssumed || !d.complete() }) {
			diffs = append(diffs, more...)
		}
	}
	return diffs
}

// assumedTriggers names the assumed sources that may be a policy's triggers. A preview takes triggers as they are stored.
func (h *Hub) assumedTriggers(r *run) (unseen []string) {
	for _, source := range h.sources {
		resource := engine.Resource{GroupVersionResource: schema.GroupVersionResource(source.Resource), Kind: source.Object.GetKind(), Namespaced: true}
		if r.Plan != nil && r.revision.HubTriggers() && r.revision.Policy.Operations(resource, source.Object.GetName()) != (engine.Operations{}) {
			name := request.Describe(resource.GroupResource(), downstream.NameOf(source.Object))
			unseen = append(unseen, fmt.Sprintf("%s may also be a trigger of policy %s", name, r.name()))
		}
	}
	return unseen
}

func mayUseTheHub(spec *v1.PolicySpec) bool {
	text, _ := json.Marshal(spec) // API types always encode
	return strings.Contains(string(text), "hub") || spec.TriggerSource == v1.TriggerSourceHub
}

// overlay implements access.HubSources with the hub's objects, and some others in their places.
type overlay struct {
	objects []access.Pinned
	used    atomic.Bool
}

func (o *overlay) orNil() access.HubSources {
	if len(o.objects) == 0 {
		return nil
	}
	return o
}

func (o *overlay) Answer(read engine.Read, live []*unstructured.Unstructured) ([]*unstructured.Unstructured, error) {
	selector, err := labels.Parse(read.Selector)
	if err != nil {
		return nil, err
	}
	found := slices.Clone(live)
	for _, assumed := range o.objects {
		object := assumed.Object
		asked := read.Name == "" || read.Name == object.GetName()
		if assumed.Resource != metav1.GroupVersionResource(read.Resource) || object.GetNamespace() != read.Namespace || !asked {
			continue
		}
		o.used.Store(true)
		found = slices.DeleteFunc(found, func(other *unstructured.Unstructured) bool { return other.GetName() == object.GetName() })
		if selector.Matches(labels.Set(object.GetLabels())) {
			found = append(found, object)
		}
	}
	return found, nil
}
