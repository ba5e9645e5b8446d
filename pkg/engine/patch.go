package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/pkg/engine/internal/produced"
)

// mode says what a policy wants of an output.
type mode uint8

const (
	whole mode = iota
	partial
)

// MayPatch reports whether the policy has a patch, and spells out a word, such as a label's key or a kind.
func (p *Policy) MayPatch(word string) bool { return p.patches && p.words.Has(word) }

// combine adds an output to the first of the same object.
func (e *evaluation) combine(first, next output) error {
	switch {
	case first.mode != next.mode:
		return errors.New("the policy both generates and patches it; declare the fields in the object")
	case first.mode == partial:
		return produced.Unite(first.object.Object, next.object.Object, e.quote)
	case !produced.Equal(first.object, next.object):
		return fmt.Errorf("%s already generated it with other content", first.path)
	}
	return nil
}

// patchID is a stored format. It is never 0.
func (e *evaluation) patchID(desired Desired) (uint64, error) {
	if err := produced.CheckPatchSize(desired.Object); err != nil {
		return 0, err
	}
	content, err := json.Marshal(desired.Object.Object)
	if err != nil {
		return 0, errors.New("the patch holds a number that JSON has no form for")
	}
	parts := []string{string(content)}
	if trigger := e.in.Trigger; trigger != nil {
		parts = append(parts, e.in.Resource.GroupResource().String(), trigger.GetNamespace(), trigger.GetName())
	}
	id, err := strconv.ParseUint(digest.Stable(12, parts...), 16, 64)
	return id + 1, err
}
