package downstream

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fleetgen/fleetgen/pkg/engine"
)

func TestRandomValueDoesNotPassToAnotherField(t *testing.T) {
	// FIRST and SECOND are like calls in one expression, and OLD and NEW are variables.
	calls := map[string]engine.Draw{"FIRST": "like/0", "SECOND": "like/1", "OLD": "old/0", "NEW": "new/0"}
	secret := func(fields string) *Wanted {
		desired := engine.Desired{Object: object(t, "apiVersion: v1, kind: Secret, "+fields), Draws: map[engine.Draw]string{}}
		for value, draw := range calls {
			if strings.Contains(fields, value) {
				desired.Draws[draw] = value
			}
		}
		data, _ := desired.Object.Object["data"].(map[string]any)
		for key, value := range data {
			data[key] = base64.StdEncoding.EncodeToString([]byte(value.(string)))
		}
		return Mark(desired, Marks{Owner: us, Random: "key"})
	}
	for name, c := range map[string]struct {
		before, after string
		want          error
	}{
		"a call is put before it":    {"data: {password: FIRST}", "data: {admin: FIRST, password: SECOND}", ErrRandomMoved},
		"the call before it goes":    {"data: {admin: FIRST, password: SECOND}", "data: {password: FIRST}", ErrRandomMoved},
		"two change places":          {"data: {a: x-FIRST, b: x-SECOND}", "data: {b: x-FIRST, a: x-SECOND}", ErrRandomMoved},
		"in named elements":          {"env: [{name: a, v: FIRST}]", "env: [{name: b, v: FIRST}, {name: a, v: SECOND}]", ErrRandomMoved},
		"a call is put after it":     {"data: {password: FIRST}", "data: {password: FIRST, admin: SECOND}", nil},
		"its key is renamed":         {"data: {a: FIRST, b: SECOND}", "data: {c: FIRST, b: SECOND}", nil},
		"another field gets it too":  {"data: {a: FIRST, b: SECOND, url: x}", "data: {a: FIRST, b: SECOND, url: x-FIRST}", nil},
		"its list grows":             {"args: [FIRST, SECOND]", "args: [x, FIRST, SECOND]", nil},
		"variables rotate the value": {"data: {password: OLD}", "data: {password: NEW, previous: OLD}", nil},
	} {
		j := &job{wanted: secret(c.after)}
		assert.ErrorIs(t, j.keepsRandom(secret(c.before).Object), c.want, name)
	}
}
