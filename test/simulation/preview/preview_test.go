// Package preview holds `hub diff` to its word: on seeded members and seeded edits of a policy, the real member loop
// must make exactly the changes that it showed, and hold just the deletions that it said would be held.
package preview

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/cli/inspect"
	"github.com/fleetgen/fleetgen/internal/decide/budget"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/member"
	"github.com/fleetgen/fleetgen/pkg/engine"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
	"github.com/fleetgen/fleetgen/test/simulation/process"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed")
	seeds     = flag.Uint64("seeds", 6, "how many seeds to run")
)

const editsPerSeed = 12

// run is one seed's test.
type run struct {
	t           *testing.T
	random      *rand.Rand
	member, hub *memory.Server
	process     *process.Process
	exceptions  []*engine.Exception
	revisions   map[string]*access.Revision
	// seen counts the actions that were shown, over all seeds.
	seen map[inspect.Action]int
}

func TestApplyingAPolicyDoesWhatItsDiffSaid(t *testing.T) {
	seen := map[inspect.Action]int{}
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r := &run{
					t: t, random: rand.New(rand.NewPCG(seed, 0)), revisions: map[string]*access.Revision{}, seen: seen,
					member: memory.NewServer("member", memory.ConfigMaps, memory.Secrets), hub: memory.NewServer("hub"),
				}
				r.play()
			})
		})
	}
	t.Logf("shown and done: %v", seen)
	if *seeds > 1 {
		for _, action := range []inspect.Action{inspect.Create, inspect.Update, inspect.Delete, inspect.Release, held} {
			assert.Positive(t, seen[action], "no seed came to a %s", action)
		}
	}
}

func (r *run) play() {
	r.member.OnWrite(r.log)
	r.populate()
	r.exceptions = []*engine.Exception{r.exception()}
	r.process = process.New(process.Options{Member: r.member, Hub: r.hub, CacheSize: 1 << 20})
	r.process.Start()
	defer r.process.Stop()

	var p, before policy
	for _, edit := range edits {
		edit(&p, r.random)
	}
	for p.version = range editsPerSeed {
		r.apply(p, "")
		for range r.random.IntN(20) {
			r.disturb()
			time.Sleep(300 * time.Millisecond)
		}
		r.settle()
		before = p
		for range 1 + r.random.IntN(3) {
			pick(r.random, edits...)(&p, r.random)
		}
		if r.random.IntN(3) == 0 {
			r.restart()
		}
	}
	// A member that the policy leaves gets only the prune rules of the last edit.
	before.limit = p.limit
	r.apply(before, pick(r.random, v1.RemovalPolicyDeleted, v1.RemovalDeselected, v1.RemovalDrained, v1.RemovalOrphan))
}

func (r *run) restart() {
	r.t.Log("restarting")
	r.process.Stop()
	r.process.Start()
	r.settle()
}

// settle lets the loop finish, and approves what it holds. It returns how many deletions that was.
func (r *run) settle() (count int) {
	time.Sleep(15 * time.Second)
	if stored := r.process.Stored(policyName); stored != nil && stored.Status.Held != nil {
		count = int(stored.Status.Held.Count)
		r.process.Approve(policyName)
		time.Sleep(15 * time.Second)
	}
	return count
}

// held stands, among the actions that were seen, for a hold.
const held inspect.Action = "hold"

func (r *run) apply(p policy, removal v1.Removal) {
	revision := r.compile(p)
	diff := r.diff(revision, removal)
	require.Empty(r.t, diff.Errors)

	r.t.Logf("%s applying %+v", time.Now().Format(time.TimeOnly), p)
	before := r.objects()
	r.process.Set(policyName, process.Spec{Revision: revision, Removal: removal, Exceptions: r.exceptions})
	count := r.settle()
	after := r.objects()

	shown := map[string]inspect.Action{}
	for _, change := range diff.Changes {
		shown[change.Object] = change.Action
		r.seen[change.Action]++
		value, _, _ := unstructured.NestedString(content(after[change.Object]), "data", "value")
		rewritten := !reflect.DeepEqual(content(before[change.Object]), content(after[change.Object]))
		if rewritten && !p.clones { // where a Secret is read, values are masked
			assert.Contains(r.t, change.Diff, value, "what %s came to hold", change.Object)
		}
	}
	require.Equal(r.t, shown, changes(before, after), "version %d: %+v", p.version, p)

	at := slices.IndexFunc(diff.Notes, func(note string) bool { return strings.Contains(note, "would be held") })
	require.Equal(r.t, at >= 0, count > 0, "version %d: %d were held, and the diff said %q", p.version, count, diff.Notes)
	if count > 0 {
		r.seen[held]++
		require.Regexp(r.t, fmt.Sprintf("^%d deletions", count), diff.Notes[at])
	}
}

func (r *run) diff(revision *access.Revision, removal v1.Removal) *inspect.MemberDiff {
	base := access.View{Trust: r.process.Trust(), Hub: r.hub.Connect(nil), Member: r.member.Connect(nil), RandomKey: process.RandomKey}
	assignment := v1.PolicyAssignment{Spec: v1.PolicyAssignmentSpec{Removal: removal}}
	if stored := r.process.Stored(policyName); stored != nil {
		assignment.Spec.Prune, assignment.Spec.Budget, assignment.Status = &stored.Prune, stored.Budget, stored.Status
		assignment.Spec.Budget = budget.Under(base.Trust.Prune.Fill(revision.Spec).Prune, &assignment)
	} else {
		time.Sleep(2 * time.Second) // what is made in the second of a start counts as new
		assignment.Status.Ledger.Start = metav1.Now()
	}
	config := member.Config{Revision: revision, Exceptions: r.exceptions, Cluster: r.process.Cluster(), Removal: removal, Budget: assignment.Spec.Budget}
	return inspect.Preview(r.t.Context(), member.NewPlan(base, process.Reference(policyName), config), assignment)
}

// objects returns all that the member holds, by the names that a diff gives them.
func (r *run) objects() map[string]*unstructured.Unstructured {
	all := map[string]*unstructured.Unstructured{}
	for _, kind := range []memory.Kind{memory.ConfigMaps, memory.Secrets} {
		for _, object := range r.member.Objects(kind) {
			all[downstream.Key{Resource: kind.GroupResource(), Name: downstream.NameOf(object)}.String()] = object
		}
	}
	return all
}

func content(object *unstructured.Unstructured) map[string]any {
	if object == nil {
		return nil
	}
	return map[string]any{"data": object.Object["data"]}
}

// changes tells what has happened to each object. Like a diff, it passes over most changes of marks.
func changes(before, after map[string]*unstructured.Unstructured) map[string]inspect.Action {
	all := map[string]inspect.Action{}
	for name := range before {
		if after[name] == nil {
			all[name] = inspect.Delete
		}
	}
	for name, now := range after {
		was := before[name]
		if was == nil {
			all[name] = inspect.Create
			continue
		}
		oldMarks, marks := downstream.MarksOf(was), downstream.MarksOf(now)
		switch {
		case was.GetUID() != now.GetUID():
			all[name] = inspect.Replace
		case oldMarks == nil && marks != nil:
			all[name] = inspect.Adopt
		case !reflect.DeepEqual(content(was), content(now)):
			all[name] = inspect.Update
		case marks != nil && marks.Released && !marks.OneShot && !oldMarks.Released:
			all[name] = inspect.Release
		}
	}
	return all
}
