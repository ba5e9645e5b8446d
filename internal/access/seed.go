package access

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
)

// derive is part of what random() promises: changing it would change every generated password.
func (v *View) derive(key []byte, trigger types.UID) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(v.Policy.String() + "\x00" + string(v.memberID()) + "\x00" + string(trigger)))
	return mac.Sum(nil)
}

// fingerprint tells keys and clusters apart, and reveals nothing of any trigger's seed.
func (v *View) fingerprint(key []byte) string {
	return hex.EncodeToString(v.derive(key, "fingerprint")[:8])
}

// signSeed states that a trigger of this name has had this UID. Unsigned, a tenant could ask for any trigger's values.
// It is a stored format.
func (v *View) signSeed(key []byte, trigger downstream.Key, origin types.UID) string {
	statement := strings.Join([]string{"seed", trigger.Resource.String(), trigger.Name.String(), string(origin)}, "\x00")
	return string(origin) + "." + hex.EncodeToString(v.derive(key, types.UID(statement))[:16])
}

// withEarlierSeed evaluates a trigger again if one of its objects has the random values of an earlier trigger of that
// name, as in a namespace that is restored from a backup.
func (v *View) withEarlierSeed(ctx context.Context, trigger Trigger, e Evaluation, past Past, source Source) (Evaluation, decide.Standing, error) {
	for _, desired := range e.Objects {
		live, err := past.Ours(ctx, desired)
		if err != nil {
			return e, decide.Failing, err
		}
		if live == nil || downstream.SeedOf(live) == e.Marks.Seed {
			continue
		}
		key, err := v.RandomKey(ctx)
		if err != nil {
			return e, decide.Failing, err
		}
		seed := downstream.SeedOf(live)
		origin, _, _ := strings.Cut(seed, ".")
		if hmac.Equal([]byte(seed), []byte(v.signSeed(key, e.Marks.Trigger.Key(), types.UID(origin)))) {
			trigger.seededBy = types.UID(origin)
			return v.find(ctx, trigger, source)
		}
	}
	return e, decide.Wanting, nil
}
