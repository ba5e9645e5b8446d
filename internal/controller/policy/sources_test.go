package policy

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/controller/pinned"
	"github.com/fleetgen/fleetgen/internal/decide/rollout"
)

func TestLostVersionOfSourcesMakesNoOtherStable(t *testing.T) {
	holding := func(name, value string) *access.Pins {
		source := &unstructured.Unstructured{Object: map[string]any{"metadata": map[string]any{"name": "source"}, "data": value}}
		return access.NewPins(name, "", []v1.SourceScope{{Name: "source"}}, []access.Pinned{{Object: source}})
	}
	old, candidate := pinned.Version{Pins: holding("s-1", "old"), Stable: true}, pinned.Version{Pins: holding("s-2", "new")}
	finished := pinned.Version{Pins: candidate.Pins, Stable: true}
	const nothing, inWaves, atOnce = "nothing", "in waves", "at once"
	for name, test := range map[string]struct {
		readable      []pinned.Version
		lost          []string
		aborted, live string
		names         stagedSources
		stores        string
	}{
		"the stable one":             {[]pinned.Version{candidate}, []string{"s-1"}, "", "new", stagedSources{"s-2", "s-2", "s-1"}, nothing},
		"the stable one, put back":   {[]pinned.Version{candidate}, []string{"s-1"}, "", "old", stagedSources{"s-2", "s-2", "s-1"}, inWaves},
		"the only one":               {nil, []string{"s-1"}, "", "new", stagedSources{"s-1", "s-1", "s-1"}, inWaves},
		"both":                       {nil, []string{"s-1", "s-2"}, "", "new", stagedSources{"s-2", "s-2", "s-1"}, inWaves},
		"the latest":                 {[]pinned.Version{old}, []string{"s-2"}, "", "new", stagedSources{"s-2", "s-2", "s-1"}, inWaves},
		"the latest, put back":       {[]pinned.Version{old}, []string{"s-2"}, "", "old", stagedSources{"s-2", "s-2", "s-1"}, atOnce},
		"the latest, once aborted":   {[]pinned.Version{old}, []string{"s-2"}, "s-2", "new", stagedSources{"s-2", "s-1", "s-1"}, nothing},
		"one that only status names": {[]pinned.Version{finished}, []string{"s-1"}, "", "new", stagedSources{"s-2", "s-2", "s-2"}, nothing},
	} {
		v := sourceVersions{readable: test.readable, lost: test.lost, highest: 2}
		names := nameVersions(v, "s-1", rollout.Promotion{Aborted: test.aborted})
		assert.Equal(t, test.names, names, name)
		stores := nothing
		for _, version := range revise(v, names, holding("", test.live), v1.PolicyReference{}, false) {
			stores = map[bool]string{false: inWaves, true: atOnce}[version.Stable]
		}
		assert.Equal(t, test.stores, stores, name)
	}
}
