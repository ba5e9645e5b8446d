package dryrun

import (
	"context"
	"errors"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/fleetgen/fleetgen/internal/kube/digest"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/uuid"

	"github.com/fleetgen/fleetgen/internal/kube/request"
)

var all = []string{metav1.DryRunAll}

// send makes one request for an object, as a dry run.
type send func(*unstructured.Unstructured) (*unstructured.Unstructured, error)

func (c objects) Create(ctx context.Context, object *unstructured.Unstructured, options metav1.CreateOptions, _ ...string) (*unstructured.Unstructured, error) {
	if w, found := c.overlay.get(c.placeOf(object.GetName())); found && !w.deleted {
		return nil, apierrors.NewAlreadyExists(c.resource.GroupResource(), object.GetName())
	}
	create := c.creator(ctx, options.FieldManager, options.FieldValidation)
	return c.write(object, options.DryRun, create, create)
}

func (c objects) Update(ctx context.Context, object *unstructured.Unstructured, options metav1.UpdateOptions, _ ...string) (*unstructured.Unstructured, error) {
	if w, _ := c.overlay.get(c.placeOf(object.GetName())); w.deleted {
		return nil, apierrors.NewNotFound(c.resource.GroupResource(), object.GetName())
	}
	asked := options.DryRun
	options.DryRun = all
	return c.write(object, asked, c.creator(ctx, options.FieldManager, options.FieldValidation), func(sent *unstructured.Unstructured) (*unstructured.Unstructured, error) {
		return c.overlay.once("update", sent, len(asked) > 0, func() (*unstructured.Unstructured, error) { return c.server().Update(ctx, sent, options) })
	})
}

// Apply can be tried only on the object that the API server has. If that refuses what an earlier write here has made room
// for, the object stays as that write has left it.
func (c objects) Apply(ctx context.Context, name string, object *unstructured.Unstructured, options metav1.ApplyOptions, _ ...string) (*unstructured.Unstructured, error) {
	asked := options.DryRun
	options.DryRun = all
	apply := func(sent *unstructured.Unstructured) (*unstructured.Unstructured, error) {
		return c.overlay.once("apply", sent, len(asked) > 0, func() (*unstructured.Unstructured, error) { return c.server().Apply(ctx, name, sent, options) })
	}
	applied, err := c.write(object, asked, apply, apply)
	if w, _ := c.overlay.get(c.placeOf(name)); apierrors.IsInvalid(err) && w.stored != "" && !w.deleted && len(asked) == 0 {
		return w.object.DeepCopy(), nil
	}
	return applied, err
}

// Delete makes no request, and waits for no finalizer.
func (c objects) Delete(_ context.Context, name string, options metav1.DeleteOptions, _ ...string) error {
	last := &unstructured.Unstructured{}
	last.SetNamespace(c.namespace)
	last.SetName(name)
	if w, found := c.overlay.get(c.placeOf(name)); len(options.DryRun) == 0 {
		c.overlay.put(c.placeOf(name), written{object: last, deleted: true, replaced: !found || w.stored != "" || w.replaced})
	}
	return nil
}

func (c objects) creator(ctx context.Context, manager, validation string) send {
	return func(sent *unstructured.Unstructured) (*unstructured.Unstructured, error) {
		return c.server().Create(ctx, sent, metav1.CreateOptions{FieldManager: manager, FieldValidation: validation, DryRun: all})
	}
}

// write tries a request, and keeps the answer unless the caller has asked for a dry run itself. An object that exists only
// here is tried with asNew, and any other with asStored.
func (c objects) write(object *unstructured.Unstructured, dryRun []string, asNew, asStored send) (answer *unstructured.Unstructured, err error) {
	at, sent := c.placeOf(object.GetName()), object.DeepCopy()
	last, found := c.overlay.get(at)
	switch {
	case !found:
		answer, err = asStored(sent)
	case !last.deleted && object.GetResourceVersion() != last.object.GetResourceVersion():
		return nil, apierrors.NewConflict(c.resource.GroupResource(), at.name.Name, errors.New("the object has been modified"))
	case last.replaced: // No request can tell how it would go once the stored one has gone.
		answer = sent
	case last.stored != "":
		sent.SetResourceVersion(last.stored)
		answer, err = asStored(sent)
	default:
		sent.SetResourceVersion("")
		sent.SetUID("")
		answer, err = asNew(sent)
	}
	if _, namespaceIsNew := c.overlay.get(namespace(c.namespace)); namespaceIsNew && request.Gone(err, c.namespace) {
		answer, err = sent, nil
		answer.SetResourceVersion("")
	}
	if err != nil {
		return nil, err
	}
	if version := object.GetResourceVersion(); !found && version != "1" { // An apply with that version creates.
		last.stored = version
	}
	switch {
	case last.stored != "":
	case found && !last.deleted:
		answer.SetUID(last.object.GetUID())
		answer.SetCreationTimestamp(last.object.GetCreationTimestamp())
	case answer.GetUID() == "":
		answer.SetUID(uuid.NewUUID())
		answer.SetCreationTimestamp(metav1.Now())
	}
	if len(dryRun) > 0 {
		answer.SetResourceVersion(object.GetResourceVersion())
		return answer, nil
	}
	c.overlay.put(at, written{object: answer, stored: last.stored, replaced: last.replaced})
	return answer.DeepCopy(), nil
}

func namespace(name string) place {
	return place{corev1.SchemeGroupVersion.WithResource("namespaces"), types.NamespacedName{Name: name}}
}

// once makes a request, unless the caller has just rehearsed that very one. Both would be dry runs, with the same answer.
func (o *Overlay) once(verb string, sent *unstructured.Unstructured, isRehearsal bool, ask func() (*unstructured.Unstructured, error),
) (*unstructured.Unstructured, error) {
	key := digest.Join(digest.Of(verb), digest.Of(sent.Object))
	if answer, found := o.rehearsals().Peek(key); found && !isRehearsal && o.rehearsals().Remove(key) {
		return answer, nil
	}
	answer, err := ask()
	if err == nil && isRehearsal {
		o.rehearsals().Add(key, answer.DeepCopy())
	}
	return answer, err
}

func (o *Overlay) rehearsals() *lru.Cache[uint64, *unstructured.Unstructured] {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.rehearsed == nil {
		o.rehearsed, _ = lru.New[uint64, *unstructured.Unstructured](512) // It fails only on a size below 1.
	}
	return o.rehearsed
}
