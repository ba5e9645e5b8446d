package downstream

import (
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// ErrRandomChanged protects an object whose random values cannot be made again.
var ErrRandomChanged = errors.New("holds random values made with another key, in another cluster, by another policy or for an earlier trigger of the same name, " +
	"and is left as it is; restore the key, or, if nothing relies on those values, delete the object to get new ones")

// ErrRandomMoved protects an object whose random values would change only because the order of the calls has.
var ErrRandomMoved = errors.New("holds a random value whose call has moved, among the generate entries, in a loop or within an expression, and is left as it is; " +
	"restore the earlier order or, if nothing relies on that value, delete the object to get a new one")

// SeedOf returns what an object says of the origin of its random values, or "". Anyone may have written it.
func SeedOf(object *unstructured.Unstructured) string {
	seed, _ := stringMap(object, "annotations")[v1.AnnotationSeed].(string)
	return seed
}

// randomChanged reports whether a write would replace random values that may be in use.
func randomChanged(wanted *Wanted, live *unstructured.Unstructured) bool {
	before, now := wanted.marksOf(live), &wanted.Marks
	if before == nil || before.Random == "" || now.Random == "" {
		return false
	}
	// With a seed that is genuine, the wanted object has been given the same values.
	remade := before.Trigger.UID != now.Trigger.UID && before.Trigger.Key() == now.Trigger.Key()
	otherKey := before.Random != now.Random && before.Random != now.FormerRandom
	otherSeed := remade && SeedOf(live) == ""
	return otherKey || otherSeed
}

// keepsRandom returns an error if the object must not be written, for the sake of its random values.
func (j *job) keepsRandom(live *unstructured.Unstructured) error {
	before := j.wanted.marksOf(live)
	switch {
	case j.memory.isOf(j.wanted) && j.memory.UID == live.GetUID():
		// The hub has written these very values there, so marks that say otherwise have been edited.
	case randomChanged(j.wanted, live):
		return fmt.Errorf("%s %w", j.wanted.Key(), ErrRandomChanged)
	case before != nil && j.wanted.movesRandom(before.Draws, live) && j.shortfall(live).values > 0:
		return fmt.Errorf("%s %w", j.wanted.Key(), ErrRandomMoved)
	}
	return nil
}
