package access

import (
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

// origin is what random values derive from, beside the key and the member. They outlive both of its parts: a trigger
// is restored from a backup, and a policy is replaced.
type origin struct {
	policy  string
	trigger types.UID
}

// usualOrigin is for a trigger that has no object to go by. A renamed policy gives what it would have under its old name.
func (v *View) usualOrigin(trigger types.UID) origin {
	policy := v.Policy
	if replaces := v.Revision.Spec.Replaces; len(replaces) > 0 {
		policy.Name = replaces[0]
	}
	return origin{policy: policy.String(), trigger: trigger}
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

// seed returns the seed of an origin, and records that in the marks.
func (v *View) seed(key []byte, o origin, marks *downstream.Marks) []byte {
	marks.Random, marks.Seed = v.fingerprint(key, marks.Policy), v.sign(key, marks, o)
	return v.derive(key, o.policy, string(o.trigger))
}

// sign states where a policy's values for a trigger of some name come from. Unsigned, a tenant could ask for any
// trigger's values. It is a stored format.
func (v *View) sign(key []byte, marks *downstream.Marks, o origin) string {
	trigger, statement := marks.Trigger.Key(), o.policy+" "+string(o.trigger)
	signature := v.derive(key, marks.Policy, strings.Join([]string{"seed", trigger.Resource.String(), trigger.Name.String(), statement}, "\x00"))
	return statement + " " + hex.EncodeToString(signature[:16])
}

// heritage is what an object shows of its random values.
type heritage struct {
	origin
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
	h.origin = origin{policy: marks.Policy, trigger: wanted.Trigger.UID}
	if parts := strings.Fields(downstream.SeedOf(live)); len(parts) == 3 {
		stated := origin{policy: parts[0], trigger: types.UID(parts[1])}
		genuine := v.sign(key, &downstream.Marks{Owner: marks.Owner, Trigger: wanted.Trigger}, stated)
		if hmac.Equal([]byte(downstream.SeedOf(live)), []byte(genuine)) {
			h.origin = stated
		}
	}
	return h, true
}

// withEarlierSeed evaluates a trigger again if its objects have random values of another origin than the usual one.
func (v *View) withEarlierSeed(ctx context.Context, trigger Trigger, e Evaluation, past Past, source Source) (Evaluation, decide.Standing, error) {
	key, err := v.RandomKey(ctx)
	if err != nil {
		return e, decide.Failing, err
	}
	uid := e.Marks.Trigger.UID
	found, err := v.heritages(ctx, key, &e, past)
	if err == nil && len(found) == 0 && len(v.Revision.Spec.Replaces) > 0 { // it may have objects under its own random names
		trigger.seed = origin{policy: v.Policy.String(), trigger: uid}
		own, _, _ := v.find(ctx, trigger, source) // if that fails there are none
		found, err = v.heritages(ctx, key, &own, past)
	}
	if err != nil {
		return e, decide.Failing, err
	}
	if len(found) == 0 {
		return e, decide.Wanting, nil
	}
	// Where objects differ, the policy's own count before a replaced one's, and a restored one before one made since.
	rank := func(h heritage) int { return 2*count(h.replaced == "") + count(h.trigger != uid) }
	trigger.seed = slices.MaxFunc(found, func(a, b heritage) int { return rank(a) - rank(b) }).origin
	standing := decide.Wanting
	if trigger.seed != v.usualOrigin(uid) {
		e, standing, err = v.find(ctx, trigger, source)
	}
	for _, h := range found {
		if h.replaced != "" && h.origin == trigger.seed {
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
