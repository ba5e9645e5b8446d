package patch

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/downstream"
)

var planning = Writer{Secret: []byte("key")}

func (s *subject) patch(policy string, id uint64, fields string) *Patch {
	return &Patch{
		Key: s.key, Fields: parse(s.T, fields), Entry: Entry{Owner: owner(policy), ID: id, Since: [2]int64{int64(policy[0])}},
		ListKeys: func([]string) (map[string]any, error) { return map[string]any{}, nil },
	}
}

func withdrawal(policy string, id uint64) Withdrawal {
	return Withdrawal{Owner: owner(policy), ID: id, Extent: Fields}
}

// change takes a plan for what is stored.
func (s *subject) change(patches []*Patch, withdrawals ...Withdrawal) Report {
	report := planning.Plan(s.key, Change{patches, withdrawals}, s.object)
	s.object = report.After
	return report
}

func (s *subject) apply(patches ...*Patch) Report { return s.change(patches) }

// ownerSets replaces all of the object but its record.
func (s *subject) ownerSets(fields string) {
	edited := parse(s.T, fields)
	edited.SetAnnotations(s.object.GetAnnotations())
	s.object = edited
}

func (s *subject) seenBy(policy string, replaces ...string) Unpatched {
	seen, err := Without(s.key, s.object, owner(policy), replaces, func() ([]byte, error) { return planning.Secret, nil })
	require.NoError(s, err)
	return seen
}

func TestPatchesMergeOldestFirstAndABadOneHoldsUpNoOther(t *testing.T) {
	s := given(t, `data: {x: own}, z: text`)
	patches := []*Patch{s.patch("young", 1, `data: {x: young, k: kept}`), s.patch("bad", 1, `data: {a: half, x: bad}, z: {b: c}`), s.patch("old", 1, `data: {x: old}`)}
	results := s.apply(patches...).Results
	s.is(`data: {x: old, k: kept}, z: text`)
	require.ErrorContains(t, results[0].Conflict, "policy old")
	require.ErrorContains(t, results[1].Err, "a map for z")
	assert.Equal(t, Result{Merged: results[2].Merged, Undone: true}, results[2])
	assert.False(t, s.apply(patches...).Written())

	// The field passes to the younger patch in the write that withdraws the older.
	require.NoError(t, s.change(patches[:1], withdrawal("old", 1)).Results[0].Conflict)
	s.is(`data: {x: young, k: kept}, z: text`)
	s.change(nil, withdrawal("young", 1))
	assert.Equal(t, parse(t, `data: {x: own}, z: text`), s.object)
}

func TestOlderPatchWinsAFieldOfWhichItHasNoRecord(t *testing.T) {
	for name, prepare := range map[string]func(*subject){
		"the owner has set it":     func(s *subject) { s.ownerSets(`data: {x: old}`) },
		"a third patch has set it": func(s *subject) { s.apply(s.patch("z", 1, `data: {x: old}`)) },
	} {
		t.Run(name, func(t *testing.T) {
			s := given(t, `data: {}`)
			prepare(s)
			results := s.apply(s.patch("young", 1, `data: {x: young, k: kept}`), s.patch("old", 1, `data: {x: old}`)).Results
			s.is(`data: {x: old, k: kept}`)
			require.ErrorContains(t, results[0].Conflict, "policy old")
			require.NoError(t, results[1].Conflict)
		})
	}
}

func TestEditedPatchIsWrittenWithTheWithdrawalOfTheEarlier(t *testing.T) {
	s := given(t, `data: {x: own}, l: []`)
	s.apply(s.patch("p", 1, `data: {x: first}, l: [{name: a, value: plain}]`))
	s.ownerSets(`data: {x: first}, l: [{name: a, value: plain}, {name: own}]`)
	edited := s.patch("p", 2, `data: {x: second}, l: [{name: a, from: secret}]`)
	report := s.apply(edited)
	assert.True(t, report.Results[0].HeldBack)
	assert.False(t, report.Written())

	alone := *edited
	alone.Alone = true
	assert.Len(t, Entries(planning.Plan(s.key, Change{Patches: []*Patch{&alone}}, s.object).After), 2)

	report = s.change([]*Patch{s.patch("p", 2, `data: text`)}, withdrawal("p", 1))
	assert.False(t, report.Written(), "the earlier patch must stay while the later fails")
	require.ErrorContains(t, report.Withdrawn[0], "a scalar for data")

	require.NoError(t, s.change([]*Patch{edited}, withdrawal("p", 1)).Withdrawn[0])
	s.is(`data: {x: second}, l: [{name: a, from: secret}, {name: own}]`)
	s.change(nil, withdrawal("p", 2))
	assert.Equal(t, parse(t, `data: {x: own}, l: [{name: own}]`), s.object)
}

func TestBlankedValueWaitsForTheWithdrawal(t *testing.T) {
	s := given(t, `a: 1`)
	s.apply(s.patch("p", 1, `hosts: "a,b"`))
	blank := s.patch("p", 2, `hosts: none`)
	blank.HoldBlanks, blank.Alone, blank.Entry.EmptyLists = true, true, []string{"hosts"}
	assert.True(t, s.apply(blank).Results[0].HeldBack)
	s.is(`a: 1, hosts: "a,b"`)
	s.change([]*Patch{blank}, withdrawal("p", 1))
	s.is(`a: 1, hosts: none`)
}

func TestOwnersValueIsTheNewBase(t *testing.T) {
	s := given(t, `image: "app:1"`)
	mirror := func(id uint64, image string) *Patch {
		p := s.patch("p", id, `image: "`+image+`"`)
		p.Base = Stamp(s.object)
		return p
	}
	first := mirror(1, "mirror/app:1")
	s.apply(first)
	s.ownerSets(`image: "app:2"`)
	s.object.SetResourceVersion("2")
	report := s.apply(first)
	assert.True(t, report.Results[0].Outdated)
	assert.False(t, report.Written())
	assert.Equal(t, "app:2", s.seenBy("p").Object.Object["image"])

	s.apply(mirror(2, "mirror/app:2"))
	assert.Equal(t, "mirror/app:2", s.object.Object["image"])
	assert.Equal(t, "app:2", s.seenBy("p").Object.Object["image"])

	s.ownerSets(`image: "mirror/app:3"`)
	s.apply(mirror(3, "mirror/app:3"))
	assert.Equal(t, parse(t, `image: "mirror/app:3"`), s.object, "a value that the owner has set is not the patch's")
}

func TestRepairedFieldGoesBackToTheOwnersLatestValue(t *testing.T) {
	for name, c := range map[string]struct{ before, patch, edited string }{
		"changed":             {`data: {x: first}`, `data: {x: ours}`, `data: {x: second}`},
		"removed":             {`data: {x: first, k: v}`, `data: {x: ours}`, `data: {k: v}`},
		"added by the patch":  {`a: 1`, `data: {x: ours}`, `a: 1, data: {x: theirs}`},
		"in an added element": {`a: 1`, `l: [{name: a, value: ours}]`, `a: 1, l: [{name: a, value: theirs}]`},
	} {
		t.Run(name, func(t *testing.T) {
			s := given(t, c.before)
			s.apply(s.patch("p", 1, c.patch), s.patch("q", 1, c.patch))
			s.ownerSets(c.edited)
			assert.True(t, s.apply(s.patch("p", 1, c.patch)).Results[0].Undone)
			s.change(nil, withdrawal("p", 1))
			s.change(nil, withdrawal("q", 1))
			assert.Equal(t, parse(t, c.edited), s.object)
		})
	}
}

func TestReplacingPolicyTakesOverEntriesAndTheirAge(t *testing.T) {
	s := given(t, `data: {x: own}`)
	rival, renamed := s.patch("middle", 1, `data: {x: rival}`), s.patch("young", 2, `data: {x: renamed}`)
	renamed.Replaces = []string{"first"}
	s.apply(s.patch("first", 1, `data: {x: first}`))
	assert.Equal(t, parse(t, `data: {x: own}`), s.seenBy("young", "first").Object)
	for range 2 {
		require.Error(t, s.apply(rival, renamed).Results[0].Conflict)
		s.is(`data: {x: renamed}`)
	}
	require.Len(t, Entries(s.object), 1)
	s.change(nil, withdrawal("young", 2))
	s.is(`data: {x: own}`)
}

func TestHeirGetsAnEntryThatItCanWithdraw(t *testing.T) {
	s := given(t, `data: {x: own}`)
	s.apply(s.patch("p", 1, `data: {x: ours}`))
	s.change(nil, Withdrawal{Owner: owner("p"), ID: 1, Extent: Fields, Heir: owner("q")})
	s.is(`data: {x: ours}`)
	assert.False(t, s.change(nil, withdrawal("p", 1)).Written())
	s.change(nil, withdrawal("q", 1))
	assert.Equal(t, parse(t, `data: {x: own}`), s.object)
}

func TestFieldStaysForAPatchThatHadNoCopyOfIt(t *testing.T) {
	s := given(t, `a: 1`)
	var patches []*Patch
	var withdrawals []Withdrawal
	for id := range uint64(mostCopies + 1) {
		p := s.patch("p", id, `l: [ours]`)
		p.Entry.Trigger.Name = fmt.Sprint(id)
		patches, withdrawals = append(patches, p), append(withdrawals, withdrawal("p", id))
	}
	s.apply(patches...)
	require.Len(t, Entries(s.object), mostCopies)
	s.ownerSets(`a: 1, l: [ours, theirs]`)
	s.change(patches[mostCopies:], withdrawals[:mostCopies]...)
	s.is(`a: 1, l: [ours, theirs]`)
	s.change(nil, withdrawals...)
	s.is(`a: 1, l: [theirs]`)
}

// registry returns a ConfigMap, and patches of one policy that each want some keys in it.
func registry(patches, keys int) (object *unstructured.Unstructured, change Change) {
	configMap := func(data map[string]any) *unstructured.Unstructured {
		return &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"name": "it"}, "data": data}}
	}
	for i := range patches {
		data, trigger := map[string]any{}, fmt.Sprint("team-", i)
		for k := range keys {
			data[fmt.Sprintf("%s.host-%d", trigger, k)] = "x"
		}
		change.Patches = append(change.Patches, &Patch{Fields: configMap(data), Entry: Entry{
			Owner: owner("p"), ID: uint64(i + 1), Since: [2]int64{1, int64(i)}, Trigger: downstream.Reference{Resource: "namespaces", Name: trigger},
		}})
	}
	return configMap(map[string]any{"own": "v"}), change
}

func TestRecordTakesAtMostHalfOfTheRoomForAnnotations(t *testing.T) {
	object, change := registry(10, 500)
	report := planning.Plan(downstream.Key{}, change, object)
	fit := slices.IndexFunc(report.Results, func(r Result) bool { return r.Err != nil })
	require.Positive(t, fit)
	for _, result := range report.Results[fit:] {
		require.ErrorIs(t, result.Err, ErrRecordFull)
	}
	assert.Len(t, report.After.Object["data"], 1+500*fit)
	size := len(report.After.GetAnnotations()[v1.AnnotationPatches])
	assert.LessOrEqual(t, size, 128<<10)
	assert.Greater(t, size+size/fit, 128<<10, "another would have fit")
	assert.False(t, planning.Plan(downstream.Key{}, change, report.After).Written())
}

func TestNoPatchChangesTheStateOfATrigger(t *testing.T) {
	s := given(t, `data: {x: own}`)
	state := StateOf(s.object)
	s.apply(s.patch("p", 1, `data: {x: ours}`), s.patch("q", 1, `metadata: {annotations: {at: noon}}`))
	assert.Equal(t, state, StateOf(s.object))
	assert.Equal(t, parse(t, `data: {x: own}, metadata: {annotations: {at: noon}}`), s.seenBy("p").Object)

	s.object = Writer{Secret: []byte("another hub's")}.Plan(s.key, Change{Patches: []*Patch{s.patch("r", 1, `l: [a]`)}}, s.object).After
	s.is(`data: {x: ours}, l: [a]`)
	assert.Equal(t, state, StateOf(s.object))
	s.ownerSets(`data: {x: edited}, l: [a]`)
	assert.NotEqual(t, state, StateOf(s.object))
}

func TestMalformedRecordIsHarmless(t *testing.T) {
	for _, path := range strings.Fields(`[] [""] ["k"] ["v:1"] ["f:l","k:"] ["f:l","k:null","f:a"] ["f:l","f:a"] ["f:data","v:{}"] ["f:data","f:x","f:y"]`) {
		s := given(t, `data: {x: own}, l: [a, null]`)
		s.object.SetAnnotations(map[string]string{v1.AnnotationPatches: `[null,{"hub":"h","edits":[{"path":` + path + `,"value":"v"},{"path":` + path + `}]}]`})
		assert.NotEmpty(t, StateOf(s.object), path)
		require.NoError(t, s.apply(s.patch("p", 1, `z: ours`)).Results[0].Err, path)
		s.is(`data: {x: own}, l: [a, null], z: ours`)
	}
}

func BenchmarkPlan(b *testing.B) {
	for _, size := range []struct{ patches, keys int }{{15, 1}, {150, 1}, {300, 1}, {10, 500}} {
		object, change := registry(size.patches, size.keys)
		for state, live := range map[string]*unstructured.Unstructured{"new": object, "in place": planning.Plan(downstream.Key{}, change, object).After} {
			b.Run(fmt.Sprintf("%dx%d/%s", size.patches, size.keys, state), func(b *testing.B) {
				for b.Loop() {
					planning.Plan(downstream.Key{}, change, live)
				}
			})
		}
	}
}

func BenchmarkPlanOfList(b *testing.B) {
	object, change := registry(150, 0)
	for _, p := range change.Patches {
		p.Fields.Object["subjects"] = []any{map[string]any{"kind": "Group", "name": p.Entry.Trigger.Name}}
		p.ListKeys = func([]string) (map[string]any, error) { return map[string]any{}, nil }
	}
	object = planning.Plan(downstream.Key{}, change, object).After
	for b.Loop() {
		planning.Plan(downstream.Key{}, change, object)
	}
}

// Patches of several policies come, change and go in any order and in any groups, among the owner's edits.
func TestOwnersObjectIsLeftOnceAllPatchesAreWithdrawn(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		s, owners := given(t, `data: {a: own}, l: [{name: own}]`), parse(t, `data: {a: own}, l: [{name: own}]`)
		pick := func(words ...string) string { return words[random.IntN(len(words))] }
		wanted := map[string]*Patch{}
		reconcile := func() Report {
			var withdrawals []Withdrawal
			for _, entry := range Entries(s.object) {
				if p := wanted[entry.PolicyName()]; p == nil || p.Entry.ID != entry.ID {
					withdrawals = append(withdrawals, withdrawal(entry.PolicyName(), entry.ID))
				}
			}
			return s.change(slices.Collect(maps.Values(wanted)), withdrawals...)
		}
		for step := range uint64(30) {
			switch policy := pick("p", "q", "r"); random.IntN(5) {
			case 0:
				delete(wanted, policy)
			case 1:
				key := pick("a", "b")
				s.object = s.object.DeepCopy()
				s.object.Object["data"].(map[string]any)[key], owners.Object["data"].(map[string]any)[key] = fmt.Sprint(step), fmt.Sprint(step)
			case 2:
				reconcile()
				require.False(t, reconcile().Written(), "seed %d", seed)
			default:
				wanted[policy] = s.patch(policy, step, fmt.Sprintf(`%s: {%s: %s}, l: [{name: %s, %s: %s}]`,
					pick("data", "more"), pick("a", "b"), pick("one", "two"), pick("own", "added"), pick("a", "b"), pick("one", "two")))
			}
		}
		clear(wanted)
		reconcile()
		require.Equal(t, owners, s.object, "seed %d", seed)
	}
}
