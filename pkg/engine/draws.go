package engine

import (
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/pkg/engine/internal/produced"
	"github.com/fleetgen/fleetgen/pkg/engine/internal/random"
)

const (
	// shortestDraw keeps a short value from being found in an object by chance.
	shortestDraw = 6
	// mostDraws bounds an object's Draws, and the number of values that are searched for within its texts.
	mostDraws = 16
)

// Draw stands for one call of random(), as CALL/POSITION. The first part digests what the policy's author has named: the
// pattern, and the variable or the template's field. The second digests what merely follows from the order of things:
// the index of a generate expression, and the number of like calls before this one. It is a stored format.
type Draw string

func drawOf(call random.Call) Draw {
	named := call.Site
	if strings.HasPrefix(named, expressionSite) {
		named = expressionSite
	}
	return Draw(digest.Stable(6, named, call.Pattern) + "/" + digest.Stable(6, call.Site, strconv.FormatUint(call.Ordinal, 10)))
}

// Call is the same for draws that only their order tells apart.
func (d Draw) Call() string {
	call, _, _ := strings.Cut(string(d), "/")
	return call
}

// Moved reports whether a call has another position now than before, and so gives another value though nobody asked for one.
func Moved(before, now []Draw) bool {
	callsOnlyIn := func(draws, others []Draw) sets.Set[string] {
		calls := sets.New[string]()
		for _, draw := range draws {
			if !slices.Contains(others, draw) {
				calls.Insert(draw.Call())
			}
		}
		return calls
	}
	return callsOnlyIn(before, now).Intersection(callsOnlyIn(now, before)).Len() > 0
}

// drawsIn returns the values that an object holds as they were drawn, or nil if there are none or too many to record.
func (e *evaluation) drawsIn(object *unstructured.Unstructured) map[Draw]string {
	if len(e.draws) == 0 {
		return nil
	}
	found := map[Draw]string{}
	search := func(text string) {
		if draw, isWhole := e.draws[text]; isWhole {
			found[draw] = text
			return
		}
		if len(e.draws) > mostDraws {
			return
		}
		for value, draw := range e.draws {
			if strings.Contains(text, value) {
				found[draw] = value
			}
		}
	}
	eachText(object.Object, search)
	if produced.IsSecret(object) {
		for _, form := range formsOfValues(object) {
			search(form)
		}
	}
	if len(found) == 0 || len(found) > mostDraws {
		return nil
	}
	return found
}

func eachText(value any, visit func(string)) {
	switch value := value.(type) {
	case string:
		visit(value)
	case []any:
		for _, element := range value {
			eachText(element, visit)
		}
	case map[string]any:
		for _, element := range value {
			eachText(element, visit)
		}
	}
}
