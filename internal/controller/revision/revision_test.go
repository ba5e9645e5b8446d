package revision

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/runtime"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

func TestNameGoesByAnObjectsValueAndNotByHowItIsWritten(t *testing.T) {
	name := func(object string) string {
		return Name(v1.PolicyReference{Name: "a"}, &v1.PolicySpec{Generate: []v1.Generation{{Object: &runtime.RawExtension{Raw: []byte(object)}}}})
	}
	first := name(`{"kind": "A", "spec": {"b": "<", "c": 9007199254740993}}`)
	assert.Equal(t, first, name(`{"spec":{"c":9007199254740993,"b":"\u003c"},"kind":"\u0041"}`))
	assert.NotEqual(t, first, name(`{"kind": "A", "spec": {"b": "<", "c": 9007199254740992}}`))
}
