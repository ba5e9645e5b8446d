package downstream

import (
	"testing"

	"github.com/stretchr/testify/assert"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

func TestDoubtThatLastsPassesToCopies(t *testing.T) {
	const configMap = "apiVersion: v1, kind: ConfigMap"
	for name, c := range map[string]struct {
		marks  Marks
		taints bool
	}{
		"secret":                      {Marks{Secrecy: Secret}, true},
		"doubtful":                    {Marks{Secrecy: Doubtful}, true},
		"made before random() ran":    {Marks{Secrecy: Public, Random: "key"}, false},
		"unrecorded, with random()":   {Marks{Random: "key"}, true},
		"unrecorded, and one-shot":    {Marks{OneShot: true, Released: true}, true},
		"unrecorded, and orphaned":    {Marks{Released: true}, true},
		"unrecorded until next write": {Marks{}, false},
	} {
		source := object(t, configMap)
		c.marks.Object = Identity(source)
		c.marks.put(source)
		assert.Equal(t, c.taints, TaintsCopies(source), name)
		assert.Equal(t, c.marks.Secrecy != Public, MayHoldSecrets(source), name)
	}
	patched := object(t, configMap)
	assert.False(t, TaintsCopies(patched))
	patched.SetAnnotations(map[string]string{v1.AnnotationPatches: `[{"oneShot":true}]`})
	assert.True(t, TaintsCopies(patched))
}

func TestOneShotTakeoverKeepsDoubt(t *testing.T) {
	writer := NewWriter(nil, Rules{})
	assert.Equal(t, Doubtful, writer.Inherited(Unrecorded, true))
	assert.Equal(t, Public, writer.Inherited(Public, true))
	assert.Equal(t, Unrecorded, writer.Inherited(Unrecorded, false))
}
