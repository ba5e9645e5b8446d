package policy

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/controller/pinned"
)

func TestWhichVersionOfTheSourcesComesInForce(t *testing.T) {
	policy := ReferenceTo(converged().policy)
	holding := func(name, value string) *access.Pins {
		source := &unstructured.Unstructured{Object: map[string]any{"metadata": map[string]any{"name": "source"}, "data": value}}
		return access.NewPins(name, "", []v1.SourceScope{{Name: "source"}}, []access.Pinned{{Object: source}})
	}
	// Version 1 is stable, and version 2 is being rolled out.
	const lost = ""
	for name, c := range map[string]struct {
		stored         [2]string
		undone         bool
		live           string
		latest, stable int
	}{
		"nothing changes":                       {[2]string{"old", "new"}, false, "new", 2, 1},
		"a change follows the waves":            {[2]string{"old", "new"}, false, "newer", 3, 1},
		"also after an undo":                    {[2]string{"old", "new"}, true, "newer", 3, 1},
		"going back does not":                   {[2]string{"old", "new"}, false, "old", 3, 3},
		"the stable one is lost":                {[2]string{lost, "new"}, false, "new", 2, 1},
		"the stable one is lost, and put back":  {[2]string{lost, "new"}, false, "old", 3, 1},
		"both are lost":                         {[2]string{lost, lost}, false, "new", 3, 1},
		"the latest is lost":                    {[2]string{"old", lost}, false, "new", 3, 1},
		"the latest is lost, and taken back":    {[2]string{"old", lost}, false, "old", 3, 3},
		"the latest is lost after it is undone": {[2]string{"old", lost}, true, "new", 2, 1},
	} {
		s, v := converged(), sourceVersions{lost: sets.New[string]()}
		s.inForce.StableSources, s.inForce.Sources = pinned.Name(policy, 1), pinned.Name(policy, 2)
		if c.undone {
			s.promotion.Aborted = s.inForce.Sources
		}
		store := func(version pinned.Version) {
			v.readable, v.names = append(v.readable, version), append(v.names, version.Name())
		}
		for i, value := range c.stored {
			if value == lost {
				v.lost.Insert(pinned.Name(policy, i+1))
			} else {
				store(pinned.Version{Pins: holding(pinned.Name(policy, i+1), value)})
			}
		}
		for _, version := range s.reviseSources(v, holding("", c.live)) {
			store(version)
		}
		assert.Equal(t, 2, pinned.Number(s.inForce.Sources), "%s: nothing is in force before it is stored", name)
		assert.Empty(t, s.reviseSources(v, holding("", c.live)), name)
		assert.Equal(t, []int{c.latest, c.stable}, []int{pinned.Number(s.inForce.Sources), pinned.Number(s.inForce.StableSources)}, name)
	}

	restored := converged()
	backup := sourceVersions{readable: []pinned.Version{{Pins: holding("s-1", "old")}, {Pins: holding("s-2", "new")}}}
	assert.Empty(t, restored.reviseSources(backup, holding("", "new")))
	assert.Equal(t, []string{"s-2", "s-1"}, []string{restored.inForce.Sources, restored.inForce.StableSources}, "without a record")
}
