package downstream

import "github.com/fleetgen/fleetgen/internal/kube/digest"

// unpaired stands in for the index of a partner.
const unpaired = -1

// partners returns for each declared element the index of the stored one that is the same element, however it has been
// moved or edited. A position alone pairs only elements that have nothing else to go by.
func (c *comparison) partners(at place, declared, stored []any, managed listManagers) []int {
	list := newStoredList(stored)
	byName := map[string][]int{}
	for i, element := range stored {
		if name := elementName(element); name != "" {
			byName[name] = append(byName[name], i)
		}
	}
	holder := func(i int, part any) bool {
		_, held := c.takeHolder(at.element(i), part, list)
		return held
	}
	// Each way takes an element of the list if it finds one. The surest come first.
	ways := []func(i int) bool{
		func(i int) bool { return list.takeEqual(digest.Of(declared[i])) },
		func(i int) bool { return holder(i, declared[i]) },
		func(i int) bool { return list.takeAny(byName[elementName(declared[i])]) },
		func(i int) bool { return len(managed.keys) > 0 && holder(i, managed.identity(declared[i])) },
		func(i int) bool {
			anonymous := len(managed.keys) == 0 && elementName(declared[i]) == ""
			return anonymous && len(declared) == len(stored) && list.takeAny([]int{i})
		},
	}
	partners := make([]int, len(declared))
	for i := range partners {
		partners[i] = unpaired
	}
	for _, take := range ways {
		for i := range declared {
			if partners[i] != unpaired {
				continue
			}
			if taken := take(i); taken {
				partners[i] = list.next - 1
			}
		}
	}
	return partners
}

// takeAny takes the first of some elements that is free.
func (l *storedList) takeAny(indexes []int) bool {
	for _, index := range indexes {
		if !l.taken[index] {
			l.take(index)
			return true
		}
	}
	return false
}
