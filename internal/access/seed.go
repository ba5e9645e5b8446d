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

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
)

// Seed is what random values derive from, beside the hub's key and the member. The values must stay the same when a trigger
// is restored from a backup with a new UID, or the policy is replaced. So a downstream's marks record their Seed.
type Seed struct {
	policy  string
	trigger types.UID
}

// usualSeed is for a trigger that has never had an object. It always names the policy itself, since two policies that replace
// the same one must not come to share passwords.
func usualSeed(marks *downstream.Marks) Seed {
	return Seed{policy: marks.Policy, trigger: marks.Trigger.UID}
}

// seeds derives random values, and signs and checks what marks say of their Seed.
type seeds struct {
	key    []byte
	member types.UID
	// replaces is as in the policy's spec.
	replaces []string
}

func seedsOf(ctx context.Context, v *View) (seeds, error) {
	key, err := v.RandomKey(ctx)
	return seeds{key: key, member: v.Member.ID(), replaces: v.Revision.Spec.Replaces}, err
}

// derive is part of what random() promises: changing it would change every generated password.
func (s seeds) derive(policy, subject string) []byte {
	mac := hmac.New(sha256.New, s.key)
	mac.Write([]byte(policy + "\x00" + string(s.member) + "\x00" + subject))
	return mac.Sum(nil)
}

// fingerprint tells keys, policies and clusters apart, and reveals nothing of any trigger's seed.
func (s seeds) fingerprint(policy string) string {
	return hex.EncodeToString(s.derive(policy, "fingerprint")[:8])
}

// use returns the bytes that a Seed gives, and records it in the marks.
func (s seeds) use(from Seed, marks *downstream.Marks) []byte {
	marks.Random, marks.Seed = s.fingerprint(marks.Policy), s.sign(marks.Policy, marks.Trigger.Key(), from)
	return s.derive(from.policy, string(from.trigger))
}

// sign states where a policy's values for a trigger of some name come from. Without the signature, a tenant could ask for any
// trigger's values. It is a stored format.
func (s seeds) sign(policy string, trigger downstream.Key, from Seed) string {
	statement := from.policy + " " + string(from.trigger)
	signature := s.derive(policy, strings.Join([]string{"seed", trigger.Resource.String(), trigger.Name.String(), statement}, "\x00"))
	return statement + " " + hex.EncodeToString(signature[:16])
}

// usedSeed is the Seed that an existing object was made with.
type usedSeed struct {
	Seed
	// replaced is the policy that owns the object. It is empty if that is this policy.
	replaced string
}

// usedBy returns the Seed of a trigger's object, if that has random values and is the policy's or a replaced one's.
func (s seeds) usedBy(live *unstructured.Unstructured, wanted *downstream.Marks) (used usedSeed, known bool) {
	marks := downstream.MarksOf(live)
	switch {
	case marks == nil || marks.Random == "":
		return usedSeed{}, false
	case wanted.Replaces(marks.Owner, s.replaces):
		used.replaced = marks.Policy
	case !wanted.SamePolicy(marks.Owner):
		return usedSeed{}, false
	}
	used.Seed = Seed{policy: marks.Policy, trigger: wanted.Trigger.UID}
	if parts := strings.Fields(downstream.SeedOf(live)); len(parts) == 3 {
		stated := Seed{policy: parts[0], trigger: types.UID(parts[1])}
		if hmac.Equal([]byte(downstream.SeedOf(live)), []byte(s.sign(marks.Policy, wanted.Trigger.Key(), stated))) {
			used.Seed = stated
		}
	}
	return used, true
}

// usedFor returns the Seeds of the existing objects that an evaluation wants.
func (s seeds) usedFor(ctx context.Context, e *Evaluation, past Past) (found []usedSeed, err error) {
	for _, desired := range e.Objects {
		live, err := past.Ours(ctx, desired)
		if err != nil {
			return nil, err
		}
		if live == nil || desired.Patch != 0 {
			continue
		}
		if used, known := s.usedBy(live, &e.Marks); known {
			found = append(found, used)
		}
	}
	return found, nil
}

// rank says which Seed counts where a trigger's objects differ. The policy's own objects count before a replaced one's, and
// an object that was restored with the trigger counts before one that was made since.
func (u usedSeed) rank(trigger types.UID) (rank int) {
	if u.replaced == "" {
		rank += 2
	}
	if u.trigger != trigger {
		rank++
	}
	return rank
}

// withEarlierSeed evaluates a trigger again if its existing objects were made with another Seed than e was.
func (r evaluator) withEarlierSeed(ctx context.Context, e Evaluation, past Past) (Evaluation, decide.Standing, error) {
	seeds, err := seedsOf(ctx, r.view)
	if err != nil {
		return e, decide.Failing, err
	}
	uid, tried := e.Marks.Trigger.UID, cmp.Or(r.seed, usualSeed(&e.Marks))
	found, err := seeds.usedFor(ctx, &e, past)
	// The objects' names may be random too. Then a replaced policy's are found only by evaluating with its Seed.
	for _, name := range seeds.replaces {
		if err != nil || len(found) > 0 {
			break
		}
		replaced := r.view.Policy
		replaced.Name = name
		r.seed = Seed{policy: replaced.String(), trigger: uid}
		then, _, _ := r.find(ctx) // If that fails, there are no such objects.
		found, err = seeds.usedFor(ctx, &then, past)
	}
	if err != nil {
		return e, decide.Failing, err
	}
	standing := decide.Wanting
	if len(found) == 0 {
		return e, standing, nil
	}
	r.seed = slices.MaxFunc(found, func(a, b usedSeed) int { return a.rank(uid) - b.rank(uid) }).Seed
	if r.seed != tried {
		e, standing, err = r.find(ctx)
	}
	for _, used := range found {
		if used.replaced != "" && used.Seed == r.seed {
			e.Marks.FormerRandom = seeds.fingerprint(used.replaced)
		}
	}
	return e, standing, err
}

// MarksAsHeir returns the marks with which the policy receives another's object for one of its triggers. They go on
// describing what the object holds. Only a successor has the right to its random values.
func (v *View) MarksAsHeir(ctx context.Context, live *unstructured.Unstructured, trigger downstream.Reference) (downstream.Marks, error) {
	marks, oneShot := *downstream.MarksOf(live), !v.Synchronized()
	succeeds := v.Owner().Replaces(marks.Owner, v.Revision.Spec.Replaces)
	marks.Owner, marks.Trigger, marks.Installation = v.Owner(), trigger, v.Trust.Installation
	marks.Released, marks.OneShot, marks.ToReplace = oneShot, oneShot, marks.ToReplace || !succeeds
	if v.Revision.Spec.Mode != v1.ModeProtect {
		marks.Protection = downstream.Unprotected
	}
	if marks.Random == "" || !succeeds {
		return marks, nil
	}
	seeds, err := seedsOf(ctx, v)
	if used, known := seeds.usedBy(live, &marks); known && err == nil && marks.Random == seeds.fingerprint(used.replaced) {
		seeds.use(used.Seed, &marks)
	}
	return marks, err
}
