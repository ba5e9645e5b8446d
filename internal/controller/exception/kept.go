package exception

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/packed"
)

// The hub keeps a copy of the exceptions in this Secret of its namespace, as JSON compressed with gzip. Without it, a hub
// that starts could not tell exceptions that went with their CRD from ones that never were.
const (
	CopySecret = "fleetgen-exceptions"
	copyEntry  = "exceptions.json.gz"

	copyType corev1.SecretType = "fleetgen.io/exceptions"
)

// kept is an exception as it was last listed. It is a stored format: fields may only be added.
type kept struct {
	// CRD is the UID of the CRD under which it was listed.
	CRD    types.UID                  `json:"crd"`
	Object *unstructured.Unstructured `json:"object"`
	// Dropped are the names that it has lost, and for which it still holds.
	Dropped []droppedName `json:"dropped,omitempty"`

	// lost is true if it has gone with that CRD.
	lost bool
}

// keep takes of an exception only what compiling it needs.
func keep(object *unstructured.Unstructured, crd types.UID) kept {
	lean := &unstructured.Unstructured{Object: map[string]any{"spec": object.Object["spec"]}}
	lean.SetGroupVersionKind(object.GroupVersionKind())
	lean.SetNamespace(object.GetNamespace())
	lean.SetName(object.GetName())
	lean.SetUID(object.GetUID())
	lean.SetGeneration(object.GetGeneration())
	if selector, set := object.GetAnnotations()[v1.AnnotationClusterSelector]; set {
		lean.SetAnnotations(map[string]string{v1.AnnotationClusterSelector: selector})
	}
	return kept{CRD: crd, Object: lean}
}

// storedCopy is the Secret as it was read.
type storedCopy struct {
	// secret has no UID if there is none.
	secret *corev1.Secret
	// text is its JSON.
	text       []byte
	exceptions []kept
	// damage is not nil if the Secret cannot be decoded.
	damage error
}

func readCopy(ctx context.Context, hub client.Reader, namespace string) (storedCopy, error) {
	c := storedCopy{secret: &corev1.Secret{Type: copyType, ObjectMeta: metav1.ObjectMeta{
		Namespace: namespace, Name: CopySecret, Labels: map[string]string{v1.LabelManagedBy: v1.ManagedBy},
	}}}
	if err := hub.Get(ctx, client.ObjectKeyFromObject(c.secret), c.secret); err != nil {
		return c, client.IgnoreNotFound(err)
	}
	text, err := packed.Unpack(c.secret.Data[copyEntry])
	if err == nil {
		c.text, err = text, json.Unmarshal(text, &c.exceptions)
	}
	if err != nil || slices.ContainsFunc(c.exceptions, func(k kept) bool { return k.Object == nil }) {
		c.text, c.exceptions = nil, nil
		c.damage = fmt.Errorf("the hub's copy of them is damaged; check that none is missing, and run %s", forgetCommand(namespace))
	}
	return c, nil
}

// replace stores other exceptions, unless the Secret has changed since it was read. A hub that has never had an exception
// makes no Secret.
func (c storedCopy) replace(ctx context.Context, hub client.Writer, exceptions []kept) error {
	text, err := json.Marshal(exceptions)
	unneeded := c.secret.UID == "" && len(exceptions) == 0
	if err != nil || unneeded || bytes.Equal(text, c.text) {
		return err
	}
	next := c.secret.DeepCopy()
	next.Data = map[string][]byte{copyEntry: packed.Pack(text)}
	if next.UID == "" {
		return hub.Create(ctx, next)
	}
	return hub.Update(ctx, next)
}

// forgetCommand ends the exceptions that are lost. The hub makes the Secret again from those that exist.
func forgetCommand(namespace string) string {
	return "`kubectl -n " + namespace + " delete secret " + CopySecret + "`"
}
