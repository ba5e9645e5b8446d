package edits

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Times are what an object's metadata tells of its history, in Unix seconds.
type Times struct {
	Created, Changed, StatusChanged int64
	// Patched is when a hub last set a field of it.
	Patched int64
}

// TimesOf reads an object's history. managedFields shows fields that were set, not ones that were removed.
// A patch is no change: it must not make an old object a trigger of an UPDATE rule.
func TimesOf(object metav1.Object) Times {
	times := Times{Created: object.GetCreationTimestamp().Unix()}
	for edit := range Of(object) {
		switch {
		case edit.Status:
			times.StatusChanged = max(times.StatusChanged, edit.Time)
		case edit.Manager == PatchManager:
			times.Patched = max(times.Patched, edit.Time)
		default:
			times.Changed = max(times.Changed, edit.Time)
		}
	}
	return times
}

// LastChange returns when an object was made or, its status aside, last changed.
func LastChange(object metav1.Object) time.Time {
	times := TimesOf(object)
	return time.Unix(max(times.Created, times.Changed), 0)
}
