package downstream

import (
	"context"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/internal/kube/digest"
)

// Admission may add to an object only as it is created, so that an update would take the addition away. managedFields
// shows what no manager set, but can be forged. So an addition also needs a witness that cannot: the dry run of a new
// object, or the generation.

// evidence is what is known of an addition that an update would remove.
type evidence struct {
	setter setter
	anew   anew
	// byPlugin says that Kubernetes' own admission sets this field.
	byPlugin bool
	// unedited says that the API server has counted no change of the body since its creation.
	unedited bool
	// watched says that this process has seen the object in order, with all that admission gave it.
	watched bool
}

// anew is what admission would add in the same place to a new object.
type anew uint8

const (
	addsNothing anew = iota
	addsTheSame
	// addsAnother is a different value, and addsAny one that differs each time.
	addsAnother
	addsAny
	// refusesIt says that no new object would be admitted, as when a quota is full.
	refusesIt
)

// verdict is what becomes of an addition.
type verdict uint8

const (
	remove verdict = iota
	keep
	// restore puts back what admission gives.
	restore
	// keepAndReport is for what may be admission's or a hidden edit.
	keepAndReport
)

func (e evidence) verdict() verdict {
	unset := e.setter == byNobody
	known := e.byPlugin || e.anew == addsAnother
	switch {
	case e.anew == addsTheSame, e.anew == addsAny && e.setter != byOthers:
		return keep
	case !unset && e.anew == addsAnother:
		return restore
	case !unset:
		return remove
	case known && (e.unedited || e.anew == refusesIt):
		return keep
	case known, e.anew == refusesIt, e.unedited && !e.watched:
		return keepAndReport
	}
	return remove
}

// admitted returns what must be added to a draft so that admission's work is not undone. tried is the outcome of the
// draft's dry run, or nil if that was refused.
func (j *job) admitted(ctx context.Context, draft, live, tried *unstructured.Unstructured) ([]addition, error) {
	lost := j.lost(draft, live, tried)
	if len(lost) == 0 {
		return nil, nil
	}
	first, err := j.addedAnew(ctx, draft, 1)
	if err != nil {
		return nil, err
	}
	differs := func(a addition) bool {
		_, added := first[a.id()]
		return added && !first.have(a)
	}
	second := first
	if slices.ContainsFunc(lost, differs) {
		second, err = j.addedAnew(ctx, draft, 2)
	}
	if err != nil {
		return nil, err
	}
	var kept []addition
	for _, a := range lost {
		e := evidence{
			setter: a.setter, anew: anewOf(a, first, second), byPlugin: isSetByPlugin(kindOf(live), a),
			unedited: live.GetGeneration() == 1, watched: !j.memory.isEmpty() && !j.memory.isIncomplete(),
		}
		switch e.verdict() {
		case keep:
			kept = append(kept, a)
		case restore:
			kept = append(kept, first[a.id()])
		case keepAndReport:
			kept = append(kept, a)
			j.unexplained = append(j.unexplained, a.String())
		}
	}
	return kept, nil
}

// lost returns the additions of live that a write of the draft would remove or change.
func (j *job) lost(draft, live, tried *unstructured.Unstructured) []addition {
	all := j.additions(draft, live)
	if tried == nil {
		return where(all, func(a addition) bool { return !j.rules.serverSide || a.setter.isWithinHubs() })
	}
	surviving := byID(j.additions(draft, tried))
	return where(all, func(a addition) bool { return !surviving.have(a) })
}

func (j *job) additions(draft, stored *unstructured.Unstructured) []addition {
	return additionsTo(draft, stored, slices.Concat(filledIn[kindOf(draft)], j.rules.others(j.wanted)))
}

// addedAnew returns what admission would add to a new object, or nil if it would refuse one.
func (j *job) addedAnew(ctx context.Context, draft *unstructured.Unstructured, attempt int) (additions, error) {
	twin, err := j.twin(ctx, attempt)
	if twin == nil {
		return nil, err
	}
	return byID(where(j.additions(draft, twin), func(a addition) bool { return a.setter != byHub })), nil
}

// longestTwinName is the most that a CronJob's name may have.
const longestTwinName = 52

// twin returns what the API server would store if the wanted object were new, or nil if it would refuse it. It asks under
// another name, since the answer to one that is taken has no object.
func (j *job) twin(ctx context.Context, attempt int) (*unstructured.Unstructured, error) {
	object := j.wanted.Object.DeepCopy()
	object.SetName(digest.Suffixed(object.GetName(), longestTwinName, strconv.Itoa(attempt)))
	twin, err := j.server.dry().create(ctx, j.wanted.Resource, object)
	switch {
	case isRefusal(err):
		return nil, nil
	case err != nil:
		return nil, err
	}
	return twin, nil
}

func anewOf(a addition, first, second additions) anew {
	given, added := first[a.id()]
	switch {
	case first == nil:
		return refusesIt
	case !added:
		return addsNothing
	case first.have(a):
		return addsTheSame
	case second != nil && !second.have(given):
		return addsAny
	}
	return addsAnother
}

// mayHoldAdmitted reports whether a later write could take something of admission's from a stored object.
func (j *job) mayHoldAdmitted(stored *unstructured.Unstructured) bool {
	if j.wanted.body(stored) == j.wanted.body(j.wanted.Object) {
		return false
	}
	return slices.ContainsFunc(j.additions(j.wanted.Object, stored), func(a addition) bool {
		if a.setter == withinHubsList {
			return !isCommonDefault(stored, a)
		}
		if a.setter == byNobody {
			return !j.rules.serverSide
		}
		return a.setter == withinHubs
	})
}
