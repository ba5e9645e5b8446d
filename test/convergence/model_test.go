package convergence

import (
	"fmt"
	"slices"
	"strings"
)

// The world in which operations pick their objects. It is small, so that they often meet.
var (
	members      = []string{"east", "west"}
	namespaces   = []string{"red", "green", "blue"}
	triggerNames = []string{"a", "b", "c"}
	sourceNames  = []string{"source-1", "source-2", "source-3"}
)

const (
	configMap, secret = "ConfigMap", "Secret"
	// sources is the namespace of each member's sources, and hubSource the name of the one on the hub.
	sources, hubSource = "sources", "from-hub"
	maxCopies          = 3
	pruneLimit         = 4
)

// The policies.
const (
	// copier makes a trigger's data.copies objects, which hold its value and the policy's version.
	copier = "copier"
	// lister clones all the member's sources into each trigger's namespace, so that triggers share their downstreams.
	lister = "lister"
	// fetcher does that with the hub's source.
	fetcher = "fetcher"
	// greeter is one-shot, and is never changed. It makes one object for each trigger, named by its serial.
	greeter = "greeter"
)

// key names an object in a member.
type key struct{ member, kind, namespace, name string }

func (k key) String() string {
	return fmt.Sprintf("%s %s/%s in %s", k.kind, k.namespace, k.name, k.member)
}

// beside names another object in the same namespace.
func (k key) beside(kind, name string) key { return key{k.member, kind, k.namespace, name} }

type trigger struct {
	serial, copies int
	value          string
	// matching is false while it lacks the label of the synchronized policies. poisoned fails the copier's evaluation.
	matching, poisoned bool
}

type policy struct {
	version int
	// kind is what the copier makes.
	kind string
	// only is the one member that it selects, if it is not empty.
	only string
	// broken is true while the stored spec does not compile, and the fields above are those of the last that did.
	broken bool
}

// model is what users have done.
type model struct {
	policies map[string]policy
	triggers map[key]trigger
	sources  map[key]string
	// onHub is the value of the hub's source, or empty.
	onHub string
	// foreign objects are neither triggers nor sources, and some have a downstream's name.
	foreign map[key]bool
	// stripped downstreams have had their labels removed at some time.
	stripped  map[key]bool
	greetings map[key]*greeting
}

// greeting is a one-shot downstream.
type greeting struct {
	// rounds counts the rounds at whose end it existed.
	rounds int
	// missable is true if its trigger went before it was seen, and dismissed once a user has deleted it.
	missable, dismissed bool
}

// claim is one trigger's wish for one synchronized downstream.
type claim struct {
	downstream key
	trigger    string
}

// unknown is the value of a downstream whose trigger cannot be evaluated. It may be missing, but must not be deleted.
const unknown = "?"

// claims gives the value of each synchronized downstream that is wanted.
func (m *model) claims() map[claim]string {
	claims := map[claim]string{}
	for at, t := range m.triggers {
		if p, ok := m.applies(copier, at); ok {
			for i := range maxCopies {
				switch c := (claim{copyOf(at, p.kind, i), at.name}); {
				case t.poisoned:
					claims[c] = unknown
				case i < t.copies:
					claims[c] = fmt.Sprintf("%s/%d", t.value, p.version)
				}
			}
		}
		if _, ok := m.applies(lister, at); ok {
			for source, value := range m.sources {
				if source.member == at.member {
					claims[claim{at.beside(secret, source.name), at.name}] = value
				}
			}
		}
		if _, ok := m.applies(fetcher, at); ok && m.onHub != "" {
			claims[claim{at.beside(secret, hubSource), at.name}] = m.onHub
		}
	}
	return claims
}

func (m *model) applies(name string, trigger key) (policy, bool) {
	p, exists := m.policies[name]
	return p, exists && p.selects(trigger.member) && m.triggers[trigger].matching
}

func (p policy) selects(member string) bool { return p.only == "" || p.only == member }

func copyOf(trigger key, kind string, i int) key {
	return trigger.beside(kind, fmt.Sprintf("%s-copy-%d", trigger.name, i))
}

func greetingOf(at key, t trigger) key {
	return at.beside(configMap, fmt.Sprint("greeting-", t.serial))
}

// required gives the value of each downstream that must exist once the hub has caught up.
func (m *model) required() map[key]string {
	required := map[key]string{}
	for c, value := range m.claims() {
		if value != unknown && !m.foreign[c.downstream] {
			required[c.downstream] = value
		}
	}
	for at, g := range m.greetings {
		if !g.missable && !g.dismissed {
			required[at] = "hello"
		}
	}
	return required
}

// tolerates reports whether a downstream that is not required may exist all the same.
func (m *model) tolerates(at key, labelled bool) bool {
	if g := m.greetings[at]; g != nil {
		return !g.dismissed
	}
	if !labelled { // no watch shows it, and no trigger asks for it
		return m.stripped[at]
	}
	// Nothing of a trigger's is pruned while its evaluation or one of its writes fails.
	for c, value := range m.claims() {
		if c.downstream.family() == at.family() && (value == unknown || m.foreign[c.downstream]) {
			return true
		}
	}
	return false
}

// placement is one policy in one member.
type placement struct{ policy, member string }

// placement returns that which makes a synchronized downstream.
func (k key) placement() placement {
	switch {
	case k.name == hubSource:
		return placement{fetcher, k.member}
	case slices.Contains(sourceNames, k.name):
		return placement{lister, k.member}
	}
	return placement{copier, k.member}
}

// obstacle says what keeps a policy from being Ready in a member, or returns "".
func (m *model) obstacle(at placement) string {
	for c, value := range m.claims() {
		switch {
		case c.downstream.placement() != at:
		case value == unknown:
			return "the trigger " + c.trigger + " fails"
		case m.foreign[c.downstream]:
			return c.downstream.String() + " is a user's"
		}
	}
	for trigger := range m.triggers {
		if _, applies := m.applies(fetcher, trigger); applies && m.onHub == "" && at == (placement{fetcher, trigger.member}) {
			return "the hub's source is missing"
		}
	}
	return ""
}

// family is the same for the downstreams that one policy makes for one trigger.
func (k key) family() key { return k.beside("", strings.TrimRight(k.name, "0123456789")) }
