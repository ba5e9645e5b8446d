// Package claims knows which triggers want which downstreams. An object with a claim on it is never pruned, and of all
// who want it one writes it.
//
// Nothing here is safe for concurrent use.
package claims

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member/health"
	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Table is the claims of one policy in one member.
type Table struct {
	// claims are by the index.DigestOf their keys.
	claims map[uint64]*Claim
	// patches has the claims of patches again, under their objects.
	patches map[downstream.Key]sets.Set[*Claim]
}

// NewTable returns an empty Table.
func NewTable() *Table {
	return &Table{claims: map[uint64]*Claim{}, patches: map[downstream.Key]sets.Set[*Claim]{}}
}

// Claimant is a trigger, and the claims in which it has a wish.
type Claimant struct {
	decide.Party
	claims []*Claim
}

// Claims returns them. The result must not be modified.
func (c *Claimant) Claims() []*Claim { return c.claims }

// Claim is one downstream, or one patch, that synchronized triggers want.
type Claim struct {
	Key downstream.Key
	// version is that of the kind in which it is written.
	version string
	// wishes are never empty.
	wishes decide.Wishes

	// writer is the trigger that was last sent to write it, and markedShared what that was told.
	writer       *decide.Party
	markedShared bool
	// write is nil unless one is under way.
	write  *write
	memory Memory
	// failed is the Winner whose write of it last met a problem, until the next write begins.
	failed *decide.Party
}

type write struct {
	// touched is when the first event on the object came, or zero. That is usually the write's own echo.
	touched time.Time
}

// Memory is what earlier writes of an object have taught.
type Memory struct {
	Writer  downstream.Memory
	Contest *Contest
	Rivalry *Rivalry
	// Secrecy is what the object's marks have said, in case someone removes them.
	Secrecy downstream.Secrecy
}

// Lingering returns a problem for as long as a recent fight over the object is to be shown.
func (m Memory) Lingering(key downstream.Key, now time.Time) *health.Problem {
	return cmp.Or(m.Rivalry.Lingering(key, now), m.Contest.Lingering(key, now))
}

// Get returns the claim on an object, or nil.
func (t *Table) Get(key downstream.Key) *Claim { return t.claims[index.DigestOf(key)] }

// Add enters a trigger's wishes, whose contents are in the same order, and returns their claims. Those that it had
// before stand until Retain.
func (t *Table) Add(claimant *Claimant, objects []engine.Desired, contents []uint64) []*Claim {
	claims := make([]*Claim, len(objects))
	for i, desired := range objects {
		key := downstream.KeyOf(desired)
		claims[i] = t.Get(key)
		if claims[i] == nil {
			claims[i] = &Claim{Key: key, version: desired.Resource.Version}
			t.open(claims[i])
		}
		claims[i].enter(claimant, contents[i])
	}
	return claims
}

func (t *Table) open(c *Claim) {
	t.claims[index.DigestOf(c.Key)] = c
	if object := c.Key.Whole(); object != c.Key {
		if t.patches[object] == nil {
			t.patches[object] = sets.New[*Claim]()
		}
		t.patches[object].Insert(c)
	}
}

func (t *Table) end(c *Claim) {
	delete(t.claims, index.DigestOf(c.Key))
	delete(t.patches[c.Key.Whole()], c)
	if len(t.patches[c.Key.Whole()]) == 0 {
		delete(t.patches, c.Key.Whole())
	}
}

// PatchesOf returns the claims of an object's patches. The result must not be modified.
func (t *Table) PatchesOf(object downstream.Key) sets.Set[*Claim] { return t.patches[object] }

// Patches counts the patches that are in place.
func (t *Table) Patches() (count int32) {
	for _, claims := range t.patches {
		for c := range claims {
			if c.Confirmed() {
				count++
			}
		}
	}
	return count
}

func (c *Claim) enter(claimant *Claimant, content uint64) {
	if _, known := c.wishes.Find(&claimant.Party); !known {
		claimant.claims = append(claimant.claims, c)
	}
	c.wishes = c.wishes.With(decide.Wish{Party: &claimant.Party, Content: content})
}

// Presume enters a wish of unknown content for a trigger that cannot be evaluated, unless it has one.
func (c *Claim) Presume(claimant *Claimant) {
	if _, known := c.wishes.Find(&claimant.Party); !known {
		c.enter(claimant, 0)
	}
}

// SetCreated keeps the wishes of each claim in the order of age, when a trigger is made anew.
func (c *Claimant) SetCreated(created int64) {
	if c.Created == created {
		return
	}
	contents := make([]uint64, len(c.claims))
	for i, claim := range c.claims {
		at, _ := claim.wishes.Find(&c.Party)
		contents[i] = claim.wishes[at].Content
		claim.wishes = claim.wishes.Without(&c.Party)
	}
	c.Created = created
	for i, claim := range c.claims {
		claim.wishes = claim.wishes.With(decide.Wish{Party: &c.Party, Content: contents[i]})
	}
}

// Retain takes a trigger out of all its claims but those that Add last returned. It returns the claims that others
// still have, and those that have ended.
func (t *Table) Retain(claimant *Claimant, wanted []*Claim) (left, ended []*Claim) {
	if slices.Equal(claimant.claims, wanted) {
		return nil, nil
	}
	keep := sets.New(wanted...)
	for _, c := range claimant.claims {
		if keep.Has(c) {
			continue
		}
		c.wishes = c.wishes.Without(&claimant.Party)
		if len(c.wishes) > 0 {
			left = append(left, c)
			continue
		}
		t.end(c)
		ended = append(ended, c)
	}
	claimant.claims = wanted
	return left, ended
}

// ForgetWrites has every object compared afresh. What was as wanted under one way of writing need not be under another.
func (t *Table) ForgetWrites() {
	for _, c := range t.claims {
		c.memory.Writer = downstream.Memory{UID: c.memory.Writer.UID}
		c.writer = nil // a write that is under way must not bring its memory back
	}
}

// Resources returns the kinds in which something is claimed.
func (t *Table) Resources() sets.Set[outputs.Kind] {
	resources := sets.New[outputs.Kind]()
	for _, c := range t.claims {
		resources.Insert(outputs.KindOf(c.Resource(), c.Key))
	}
	return resources
}

// Dissent is a trigger that wants an object otherwise than its winner does.
type Dissent struct{ Object, Winner, Dissenter downstream.Key }

// Dissents returns all that there are.
func (t *Table) Dissents() (dissents []Dissent) {
	for _, c := range t.claims {
		for _, dissenter := range c.wishes.Dissenters() {
			dissents = append(dissents, Dissent{c.Key, c.Winner().Key, dissenter.Key})
		}
	}
	return dissents
}

// Resource returns the kind in which the object is written.
func (c *Claim) Resource() schema.GroupVersionResource { return c.Key.Resource.WithVersion(c.version) }

// Winner returns the trigger that is to write the object, or nil.
func (c *Claim) Winner() *decide.Party {
	winner, _ := c.wishes.Winner()
	return winner.Party
}

// HandOver is called after a change among the claimants. It returns the Winner if that has yet to be sent to write the
// object as it now stands, and otherwise nil.
func (c *Claim) HandOver() *decide.Party {
	winner := c.Winner()
	if winner != c.writer {
		c.writer = nil
		return winner
	}
	if len(c.wishes) > 1 && !c.markedShared {
		return winner
	}
	return nil
}

// Confirmed reports whether the object was as wanted when it was last written or looked at.
func (c *Claim) Confirmed() bool { return c.memory.Writer.Live != 0 }

// BeginWrite sends the Winner to write the object in a version of its kind. It returns what is remembered, and whether others want it too.
func (c *Claim) BeginWrite(version string) (memory Memory, shared bool) {
	c.version, c.writer, c.markedShared, c.write = version, c.Winner(), len(c.wishes) > 1, &write{}
	return c.memory, c.markedShared
}

// NoteFailure records that the Winner has a problem with the object.
func (c *Claim) NoteFailure() { c.failed = c.Winner() }

// Relieve is called as a write begins. It returns any other trigger whose problem with the object is now the Winner's.
// No event would tell that one to look again.
func (c *Claim) Relieve() *decide.Party {
	failed := c.failed
	c.failed = nil
	if failed == nil || failed == c.Winner() {
		return nil
	}
	if _, stillWants := c.wishes.Find(failed); !stillWants {
		return nil
	}
	return failed
}

// EndWrite takes back what a write has taught. version is that of the object that it left, if any, and entry is what
// the index has now. It returns since when the object has needed another look, or zero if it needs none.
func (c *Claim) EndWrite(writer *Claimant, memory Memory, version string, entry *index.Entry) (drifted time.Time) {
	var touched time.Time
	if c.write != nil {
		touched = c.write.touched
	}
	if c.writer != &writer.Party { // it has been handed over, and either write may have come last
		c.memory.Writer.Live = 0
		return cmp.Or(touched, time.Now())
	}
	c.write, c.memory = nil, memory
	isOwnEcho := entry != nil && entry.ResourceVersion == version
	if isOwnEcho || !c.differs(entry) {
		return time.Time{}
	}
	return touched
}

// Touch notes an event on the object, and reports whether that needs a look now.
func (c *Claim) Touch(entry *index.Entry) (drifted bool) {
	if c.write == nil {
		return c.differs(entry)
	}
	c.write.touched = cmp.Or(c.write.touched, time.Now())
	return false
}

func (c *Claim) differs(entry *index.Entry) bool {
	return !c.Confirmed() || entry == nil || entry.Summary.Terminating || entry.Summary.Content != c.memory.Writer.Live
}
