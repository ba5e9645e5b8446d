package decide

import (
	"errors"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/request"
)

// Refusal is what it means that a write failed.
type Refusal uint8

const (
	// Failed is any failure that is none of the others.
	Failed Refusal = iota
	// NameTaken says that someone else's object is in the way.
	NameTaken
	// Superseded says that a successor has the object. That is how a rename goes, and no cause for a warning.
	Superseded
	// MustReplace says that the object is to be deleted and made anew.
	MustReplace
	// MustMakeRoom is MustReplace where the new object is refused while the old one exists.
	MustMakeRoom
	// NamespaceEnding says that the object's namespace is being deleted, and NamespaceMissing that there is none.
	NamespaceEnding
	NamespaceMissing
	// NoRoom says that other objects hold something that it needs.
	NoRoom
)

// Replaces reports whether the object is to be deleted and made anew.
func (r Refusal) Replaces() bool { return r == MustReplace || r == MustMakeRoom }

// RefusalOf classifies the error of a write.
func RefusalOf(spec *v1.PolicySpec, wanted *downstream.Wanted, err error) Refusal {
	key := wanted.Key()
	_, conflict := errors.AsType[*downstream.ConflictError](err)
	immutable, _ := errors.AsType[*downstream.ImmutableError](err)
	failed := request.Cause(err)
	mayDelete := !wanted.Marks.OneShot && !spares(spec, key.Resource)
	switch {
	case conflict:
		return NameTaken
	case immutable != nil && immutable.Remedy == downstream.Replace && mayDelete:
		return MustReplace
	case immutable != nil && immutable.Remedy == downstream.MakeRoom && mayDelete:
		return MustMakeRoom
	case immutable != nil && immutable.Unadopted != nil:
		return NameTaken
	case apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause):
		return NamespaceEnding
	case key.Name.Namespace != "" && request.Gone(err, key.Name.Namespace):
		return NamespaceMissing
	case failed != nil && failed.NoRoom():
		return NoRoom
	}
	return Failed
}

// NotReplaced explains why an object that MustReplace stays. state is as in a Stray.
func NotReplaced(key downstream.Key, state string) string {
	return key.String() + " cannot be updated, since an immutable field has changed, and replacing it would delete " + state +
		"; undo the edit, or delete the object with --cascade=orphan, which keeps that; prune.stateful would let it be lost"
}
