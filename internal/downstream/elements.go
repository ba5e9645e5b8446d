package downstream

import (
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fleetgen/fleetgen/internal/kube/digest"
)

// maxWork bounds the search for list elements that have moved, which is quadratic and whose input a tenant chooses.
// Past it, an element is found only if it is unchanged or where it is expected.
const maxWork = 200_000

// elements gives each declared element a stored one of its own that holds it. Admission may add elements and move them,
// and a set holds a repeated element once.
func (c *comparison) elements(at place, declared, stored []any) (found shortfall) {
	c.work += len(stored)
	list := newStoredList(stored)
	seen := sets.New[uint64]()
	var unmatched []int
	for i, element := range declared {
		sum := digest.Of(element)
		repeated := seen.Has(sum)
		seen.Insert(sum)
		if list.takeEqual(sum) {
			continue
		}
		omitted, held := c.takeHolder(at.element(i), element, list)
		found.add(omitted)
		if !held && !repeated {
			unmatched = append(unmatched, i)
		}
	}
	for _, i := range unmatched {
		found.add(c.unmatched(at.element(i), declared[i], c.counterpart(declared[i], i, list)))
	}
	return found
}

// storedList hands out each of its elements once.
type storedList struct {
	elements []any
	taken    []bool
	byDigest map[uint64][]int
	// next follows the element that was taken last, and is where the next most likely is.
	next int
}

func newStoredList(elements []any) *storedList {
	list := &storedList{elements: elements, taken: make([]bool, len(elements)), byDigest: map[uint64][]int{}}
	for i, element := range elements {
		sum := digest.Of(element)
		list.byDigest[sum] = append(list.byDigest[sum], i)
	}
	return list
}

func (l *storedList) take(index int) { l.taken[index], l.next = true, index+1 }

func (l *storedList) takeEqual(sum uint64) bool {
	for len(l.byDigest[sum]) > 0 {
		index := l.byDigest[sum][0]
		l.byDigest[sum] = l.byDigest[sum][1:]
		if !l.taken[index] {
			l.take(index)
			return true
		}
	}
	return false
}

// takeHolder takes an element that holds the declared one, and returns the empty values that it omits.
func (c *comparison) takeHolder(at place, declared any, list *storedList) (omitted shortfall, held bool) {
	for offset := range list.elements {
		if offset > 0 && c.work > maxWork {
			break
		}
		i := (list.next + offset) % len(list.elements)
		c.work++
		if list.taken[i] {
			continue
		}
		found := c.value(at, declared, list.elements[i])
		if len(found.fields) == 0 {
			list.take(i)
			return found, true
		}
	}
	return shortfall{}, false
}

// unmatched names what was changed in an element, or the element itself if it is gone. Even an empty one counts: in a
// NetworkPolicy it allows everything.
func (c *comparison) unmatched(at place, declared, stored any) shortfall {
	found := c.value(at, declared, stored)
	if stored == nil && found.values > 0 {
		found.fields = []string{at.String()}
	}
	return found
}

// counterpart returns the free element that a declared one has most likely become: the one in its place, or with its
// name. It returns nil if there is none.
func (c *comparison) counterpart(declared any, index int, list *storedList) any {
	name := elementName(declared)
	fits := func(i int) bool { return !list.taken[i] && elementName(list.elements[i]) == name }
	if index < len(list.elements) && fits(index) {
		return list.elements[index]
	}
	if name == "" || c.work > maxWork {
		return nil
	}
	c.work += len(list.elements)
	for i, element := range list.elements {
		if fits(i) {
			return element
		}
	}
	return nil
}

func elementName(element any) string {
	fields, _ := element.(map[string]any)
	name, _ := fields["name"].(string)
	return name
}
