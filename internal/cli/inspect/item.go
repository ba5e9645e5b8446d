package inspect

import (
	"path"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// State is how an object compares with what its policy wants.
type State string

// The values of State.
const (
	InSync State = "in sync"
	// Stale is whatever differs from what is wanted, for any cause. That covers an object that is no longer wanted.
	Stale   State = "stale"
	Exempt  State = "exempt"
	Held    State = "held"
	Missing State = "missing"
	// Undecided is for an observed object that may differ only by defaults.
	Undecided State = "undecided"
	// Unknown stands for all that could not be looked at. No filter of states or objects hides it.
	Unknown State = "unknown"
)

// States are those that a Filter can ask for.
var States = []State{InSync, Stale, Exempt, Held, Missing, Undecided}

// Item is one downstream or patched object, present or wanted. It has no Kind and Name if those cannot be worked out.
type Item struct {
	Member string `json:"member"`
	Policy string `json:"policy,omitempty"`
	Kind   string `json:"kind,omitempty"`
	// Resource is the plural, with its group.
	Resource  string `json:"resource,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name,omitempty"`
	// Patch is true if only some fields of it are the policy's.
	Patch bool  `json:"patch,omitempty"`
	State State `json:"state"`
	// Detail says why it is not in sync.
	Detail  string   `json:"detail,omitempty"`
	Trigger string   `json:"trigger,omitempty"`
	Sources []string `json:"sources,omitempty"`
	// Exception and Until are set if it is Exempt. Until is zero if that never ends.
	Exception string    `json:"exception,omitempty"`
	Until     time.Time `json:"until,omitzero"`

	reads []engine.Read
}

// Filter picks items. An empty field picks all.
type Filter struct {
	Policies []v1.GeneratingPolicy `json:"-"`
	Members  []string
	States   []State
	// Kind is a kind or a plural, in any case, with or without its group.
	Kind, Namespace, Name string
	// Source is NAME or NAMESPACE/NAME.
	Source string
	// Text is the whole name of a member, policy, kind, namespace or object, or else NAMESPACE/NAME or KIND/NAME. Its
	// case does not count, and a * stands for any text.
	Text string
}

// admits takes what is not known of an item to be anything.
func (f Filter) admits(i Item) bool {
	resource := schema.ParseGroupResource(i.Resource)
	kinds := []string{i.Kind, i.Kind + "." + resource.Group, resource.Resource, i.Resource}
	known := i.Name != ""
	isNamespace := i.Resource == "namespaces" && i.Name == f.Namespace
	switch {
	case f.Kind != "" && i.Kind != "" && !slices.ContainsFunc(kinds, func(kind string) bool { return strings.EqualFold(kind, f.Kind) }):
	case f.Name != "" && known && i.Name != f.Name:
	case f.Namespace != "" && (known || i.Namespace != "") && i.Namespace != f.Namespace && !isNamespace:
	case f.Text != "" && (known || i.Namespace != "") && !f.finds(i, kinds):
	case f.Source != "" && i.State != Unknown && !slices.ContainsFunc(i.reads, f.isSource):
	case len(f.States) > 0 && i.State != Unknown && !slices.Contains(f.States, i.State):
	default:
		return true
	}
	return false
}

// finds reports whether Text fits an item. kinds are the ways to name its kind.
func (f Filter) finds(i Item, kinds []string) bool {
	before, after, isPair := strings.Cut(f.Text, "/")
	if !isPair {
		return fits(f.Text, append(kinds, i.Member, i.Policy, i.Namespace, i.Name)...)
	}
	return fits(f.Text, i.Policy) || fits(before, append(kinds, i.Namespace)...) && (after == "" || i.Name == "" || fits(after, i.Name))
}

var onlyStars = strings.NewReplacer(`\`, `\\`, "[", `\[`, "?", `\?`)

// fits reports whether a text, in which a * stands for any, is one of some names in any case.
func fits(text string, names ...string) bool {
	pattern := onlyStars.Replace(strings.ToLower(text))
	return slices.ContainsFunc(names, func(name string) bool {
		matches, _ := path.Match(pattern, strings.ToLower(name)) // All that could be malformed has been escaped.
		return matches
	})
}

// admitsPlace goes by what is known of an object before any request. Its State is Unknown until then.
func (f Filter) admitsPlace(key downstream.Key, kind string) bool {
	return f.admits(Item{Kind: kind, Resource: key.Resource.String(), Namespace: key.Name.Namespace, Name: key.Name.Name, State: Unknown})
}

// isSource takes a list for a read of all that is in its namespace.
func (f Filter) isSource(read engine.Read) bool {
	namespace, name, qualified := strings.Cut(f.Source, "/")
	if !qualified {
		return read.Name == f.Source
	}
	return read.Namespace == namespace && (read.Name == name || read.Name == "")
}
