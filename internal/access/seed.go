package access

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
)

// Seed is what random values derive from, beside the key and the member. They outlive both of its parts: a trigger
// is restored from a backup, and a policy is replaced.
type Seed struct {
	policy  string
	trigger types.UID
}

// usualSeed is for a trigger that has no object to go by, nor had one. Policies that replace the same one must not
// come to share passwords, so it is always the policy's own.
func (v *View) usualSeed(trigger types.UID) Seed {
	return Seed{policy: v.Policy.String(), trigger: trigger}
}

// earlierSeeds are those under which a trigger may have objects with other random names.
func (v *View) earlierSeeds(trigger types.UID) (seeds []Seed) {
	for _, name := range v.Revision.Spec.Replaces {
		replaced := v.Policy
		replaced.Name = name
		seeds = append(seeds, Seed{policy: replaced.String(), trigger: trigger})
	}
	return seeds
}

// derive is part of what random() promises: changing it would change every generated password.
func (v *View) derive(key []byte, policy, subject string) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(policy + "\x00" + string(v.memberID()) + "\x00" + subject))
	return mac.Sum(nil)
}

// fingerprint tells keys, policies and clusters apart, and reveals nothing of any trigger's seed.
func (v *View) fingerprint(key []byte, policy string) string {
	return hex.EncodeToString(v.derive(key, policy, "fingerprint")[:8])
}

// useSeed returns the bytes that a Seed gives, and records it in the marks.
func (v *View) useSeed(key []byte, from Seed, marks *downstream.Marks) []byte {
	marks.Random, marks.Seed = v.fingerprint(key, marks.Policy), v.sign(key, marks, from)
	return v.derive(key, from.policy, string(from.trigger))
}

// sign states where a policy's values for a trigger of some name come from. Unsigned, a tenant could ask for any
// trigger's values. It is a stored format.
func (v *View) sign(key []byte, marks *downstream.Marks, from Seed) string {
	trigger, statement := marks.Trigger.Key(), from.policy+" "+string(from.trigger)
	signature := v.derive(key, marks.Policy, strings.Join([]string{"seed", trigger.Resource.String(), trigger.Name.String(), statement}, "\x00"))
	return statement + " " + hex.EncodeToString(signature[:16])
}

// heritage is what an object shows of its random values.
type heritage struct {
	Seed
	// replaced is the policy whose object it is, unless that is this one.
	replaced string
}

// heritageOf returns where the random values of a trigger's object come from, if it is the policy's or a replaced one's.
func (v *View) heritageOf(key []byte, wanted *downstream.Marks, live *unstructured.Unstructured) (h heritage, known bool) {
	marks := downstream.MarksOf(live)
	switch {
	case marks == nil || marks.Random == "":
		return heritage{}, false
	case wanted.Replaces(marks.Owner, v.Revision.Spec.Replaces):
		h.replaced = marks.Policy
	case !wanted.SamePolicy(marks.Owner):
		return heritage{}, false
	}
	h.Seed = Seed{policy: marks.Policy, trigger: wanted.Trigger.UID}
	if parts := strings.Fields(downstream.SeedOf(live)); len(parts) == 3 {
		stated := Seed{policy: parts[0], trigger: types.UID(parts[1])}
		genuine := v.sign(key, &downstream.Marks{Owner: marks.Owner, Trigger: wanted.Trigger}, stated)
		if hmac.Equal([]byte(downstream.SeedOf(live)), []byte(genuine)) {
			h.Seed = stated
		}
	}
	return h, true
}

// withEarlierSeed evaluates a trigger again if its objects have random values of another origin than was used.
func (v *View) withEarlierSeed(ctx context.Context, trigger Trigger, e Evaluation, past Past, source Source) (Evaluation, decide.Standing, error) {
	key, err := v.RandomKey(ctx)
	if err != nil {
		return e, decide.Failing, err
	}
	uid := e.Marks.Trigger.UID
	used := cmp.Or(trigger.seed, v.usualSeed(uid))
	found, err := v.heritages(ctx, key, &e, past)
	for _, earlier := range v.earlierSeeds(uid) {
		if err != nil || len(found) > 0 {
			break
		}
		trigger.seed = earlier
		then, _, _ := v.find(ctx, trigger, source) // if that fails there are none
		found, err = v.heritages(ctx, key, &then, past)
	}
	if err != nil {
		return e, decide.Failing, err
	}
	if len(found) == 0 {
		return e, decide.Wanting, nil
	}
	// Where objects differ, the policy's own count before a replaced one's, and a restored one before one made since.
	rank := func(h heritage) int { return 2*count(h.replaced == "") + count(h.trigger != uid) }
	trigger.seed = slices.MaxFunc(found, func(a, b heritage) int { return rank(a) - rank(b) }).Seed
	standing := decide.Wanting
	if trigger.seed != used {
		e, standing, err = v.find(ctx, trigger, source)
	}
	for _, h := range found {
		if h.replaced != "" && h.Seed == trigger.seed {
			e.Marks.FormerRandom = v.fingerprint(key, h.replaced)
		}
	}
	return e, standing, err
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func (v *View) heritages(ctx context.Context, key []byte, e *Evaluation, past Past) (found []heritage, err error) {
	for _, desired := range e.Objects {
		live, err := past.Ours(ctx, desired)
		if err != nil {
			return nil, err
		}
		if live == nil || desired.Patch != 0 {
			continue
		}
		if h, known := v.heritageOf(key, &e.Marks, live); known {
			found = append(found, h)
		}
	}
	return found, nil
}

// MarksAsHeir returns the marks with which the policy receives another's object for one of its triggers. They go on
// describing what the object holds. Only a successor has the right to its random values.
func (v *View) MarksAsHeir(ctx context.Context, live *unstructured.Unstructured, trigger downstream.Reference) (downstream.Marks, error) {
	marks, oneShot := *downstream.MarksOf(live), !v.Synchronized()
	succeeds := v.Owner().Replaces(marks.Owner, v.Revision.Spec.Replaces)
	marks.Owner, marks.Trigger, marks.Installation = v.Owner(), trigger, v.Trust.Installation
	marks.Released, marks.OneShot, marks.ToReplace = oneShot, oneShot, marks.ToReplace || !succeeds
	if marks.Random == "" || !succeeds {
		return marks, nil
	}
	key, err := v.RandomKey(ctx)
	if h, known := v.heritageOf(key, &marks, live); known && err == nil && marks.Random == v.fingerprint(key, h.replaced) {
		v.useSeed(key, h.Seed, &marks)
	}
	return marks, err
}
