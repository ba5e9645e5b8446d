package decide

import (
	"cmp"
	"strings"
)

// Cause is a set of changes that made a trigger be evaluated. It is for the audit log: no decision depends on it.
type Cause uint8

// The members of a Cause.
const (
	TriggerChanged Cause = 1 << iota
	PolicyChanged
	SourceChanged
)

// String names what has changed. With no known change, the hub was catching up.
func (c Cause) String() string {
	var names []string
	for i, name := range []string{"trigger", "policy", "source"} {
		if c&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return cmp.Or(strings.Join(names, ","), "resync")
}
