package downstream

import (
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
)

// Likeness says how a member has an object or a patch that is wanted.
type Likeness uint8

const (
	// Compliant ones are as wanted, whoever made them.
	Compliant Likeness = iota
	// Undecided ones differ only in what may be the API server's own work. Only a dry run could tell.
	Undecided
	// Different ones are not as wanted.
	Different
	// Missing ones do not exist, or are being deleted.
	Missing
)

// Comparison is what can be told of an object without a request.
type Comparison struct {
	Likeness Likeness
	// Detail completes a sentence that begins with the object. It holds no value, and no name that may be a Secret's value.
	Detail string
}

// NewComparison returns the Comparison of an object that exists, given the paths at which it surely differs and those at
// which it may. sensitive is as for an IncompleteError.
func NewComparison(different, undecided []string, sensitive bool) Comparison {
	switch {
	case len(different) > 0:
		return Comparison{Different, "differs in " + nameFields(different, sensitive)}
	case len(undecided) > 0:
		return Comparison{Undecided, "may differ in " + nameFields(undecided, sensitive) + ": only a dry run could tell that from a default or admission's work"}
	}
	return Comparison{Compliant, "is as wanted"}
}

// Absent is the Comparison of an object that does not exist.
var Absent = Comparison{Missing, "does not exist"}

// Compare tells how a live object, which may be nil, stands to a wanted one. Marks do not count. setDefaults, unless it is nil,
// gives a custom object all the defaults of its kind.
func (w *Writer) Compare(wanted *Wanted, live *unstructured.Unstructured, setDefaults func(fields map[string]any)) Comparison {
	switch {
	case live == nil:
		return Absent
	case live.GetDeletionTimestamp() != nil:
		return Comparison{Missing, "is being deleted"}
	}
	return w.rules.compare(wanted, live, setDefaults)
}

func (r Rules) compare(wanted *Wanted, live *unstructured.Unstructured, setDefaults func(fields map[string]any)) Comparison {
	draft, root := r.merge(wanted, live), place{shape: shapeOf(live)}
	c := &comparer{serverSide: r.serverSide, custom: setDefaults != nil}
	c.skipped = slices.Concat(notCompared, setByServer[kindOf(live)], inapplicable(wanted.Object), r.others(wanted))
	if !wanted.Marks.Declared.Status {
		delete(draft.Object, "status") // It is the live object's own.
		c.skipped = append(c.skipped, path{"status"})
	}
	if !c.custom {
		setDefaults = builtInDefaults[kindOf(live)]
	}
	if c.knowsDefaults = setDefaults != nil; c.knowsDefaults {
		setDefaults(draft.Object)
	}
	// Others may add to the metadata of any object, so that need only hold what is declared.
	c.different = c.value(root.field("metadata"), wanted.Object.Object["metadata"], live.Object["metadata"]).fields
	c.skipped = append(c.skipped, path{"metadata"})
	c.walk(root, draft.Object, live.Object, managersOf(live))
	return NewComparison(c.different, c.undecided, MayHoldSecrets(wanted.Object) || MayHoldSecrets(live))
}

// comparer walks a declared body beside a stored one. Unlike a shortfall, it counts additions and the order of lists too.
type comparer struct {
	comparison
	serverSide bool
	// knowsDefaults is true if the declared body has been given every default of its kind, and custom if that is a CRD's.
	knowsDefaults, custom bool
	different, undecided  []string
}

func (c *comparer) note(at place, isSure bool) {
	if isSure {
		c.different = append(c.different, at.String())
	} else {
		c.undecided = append(c.undecided, at.String())
	}
}

// knows reports whether it is known how the API server stores a place. It is not for a field that only a newer server has.
func (c *comparer) knows(at place) bool { return c.custom || at.shape.goType != nil }

func (c *comparer) walk(at place, declared, stored any, managed managers) {
	declared, stored = at.shape.unlessUnset(declared), at.shape.unlessUnset(stored)
	declaredFields, declaredIsMap := declared.(map[string]any)
	storedFields, storedIsMap := stored.(map[string]any)
	declaredList, declaredIsList := declared.([]any)
	storedList, storedIsList := stored.([]any)
	switch {
	case declared == nil && stored == nil, slices.ContainsFunc(c.skipped, at.isAt):
	case declared == nil && c.serverSide && managed.isLeftByApply():
	case declaredIsMap && storedIsMap, at.shape.isOnlyItsFields() && (declared == nil && storedIsMap || declaredIsMap && stored == nil):
		for _, key := range sets.List(sets.KeySet(declaredFields).Union(sets.KeySet(storedFields))) {
			c.walk(at.field(key), declaredFields[key], storedFields[key], managed.field(key))
		}
	case declaredIsList && storedIsList:
		c.walkList(at, declaredList, storedList, managed.list())
	case declared == nil:
		c.note(at, c.knowsDefaults && c.knows(at) && managed.setter() != byNobody)
	case stored == nil: // A Go type that is not known here may leave out what is empty.
		c.note(at, c.knows(at) || len(c.absent(at, declared).fields) > 0)
	case declaredIsMap || storedIsMap || declaredIsList || storedIsList, !at.shape.isSameValue(declared, stored):
		c.note(at, true)
	case at.shape.goType == nil && isRespelt(declared, stored): // Only a Go type has several spellings of one value.
		c.note(at, c.custom)
	}
}

func (c *comparer) walkList(at place, declared, stored []any, managed listManagers) {
	byIdentity := c.serverSide && managed.hasElements()
	if len(declared) == len(stored) && !byIdentity {
		for i := range declared {
			c.walk(at.element(i), declared[i], stored[i], managed.element(stored[i]))
		}
		return
	}
	paired := make([]bool, len(stored))
	for i, partner := range c.partners(at, declared, stored, managed) {
		if partner == unpaired {
			c.note(at.element(i), true)
		} else {
			paired[partner] = true
			c.walk(at.element(i), declared[i], stored[partner], managed.element(stored[partner]))
		}
	}
	for i, element := range stored { // No default is an element of a list that is declared, but admission may add one.
		if by := managed.element(element); !paired[i] && (!byIdentity || by.setter() == byHub) {
			c.note(at.element(i), by.setter() != byNobody)
		}
	}
}

// isLeftByApply reports whether an apply that lacks the value in this place would leave it.
func (m managers) isLeftByApply() bool {
	isWithinWhole := len(m.others) == 0 && m.unlisted != byNobody
	return len(m.hub) == 0 && !isWithinWhole
}

// hasElements reports whether the list's elements have managers of their own, so that an apply merges them.
func (l listManagers) hasElements() bool {
	return slices.ContainsFunc(slices.Concat(l.hub, l.others), func(set fieldSet) bool { return len(set) > 0 })
}

// unlessUnset returns nil for a value that a built-in kind stores as if it were left out, and otherwise the value.
func (s shape) unlessUnset(value any) any {
	switch v := reflect.ValueOf(value); {
	case s.goType == nil || s.explicit:
	case v.Kind() == reflect.Map || v.Kind() == reflect.Slice:
		if v.Len() == 0 {
			return nil
		}
	case isZero(value):
		return nil
	}
	return value
}

// isOnlyItsFields reports whether a map here means the same when it is empty as when it is left out.
func (s shape) isOnlyItsFields() bool { return s.goType != nil && !s.explicit }

// isRespelt is for two scalars that are the same value. A number has only one spelling.
func isRespelt(declared, stored any) bool {
	_, declaredIsText := declared.(string)
	_, storedIsText := stored.(string)
	return declared != stored && (declaredIsText || storedIsText)
}
