package access_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

// evidenceAfter clones a Secret for a trigger, makes a change, and then inquires after the clone.
func evidenceAfter(t *testing.T, change func(*fixture)) (*decide.Evidence, error) {
	f := newFixture(t)
	f.put(f.member, memory.Secrets, memory.Secrets.New("sources", "source"))
	f.revise(applying(`"shop"`, `resource.get("v1", "secrets", "sources", "source")`))
	clone := f.generate(f.addTrigger("shop"))
	change(f)
	key := downstream.Key{Resource: memory.Secrets.GroupResource(), Name: downstream.NameOf(clone)}
	return f.Inquire().Evidence(t.Context(), key, f.Prunable(clone), clone)
}

func (f *fixture) deleteTrigger() { f.member.Remove(memory.ConfigMaps, "shop", "trigger") }

func (f *fixture) refuse(name string, refusal func(memory.Request) error) {
	f.Member = f.member.Connect(func(request memory.Request) memory.Treatment {
		if request.Name == name {
			return memory.Treatment{Refusal: refusal(request)}
		}
		return memory.Treatment{}
	})
}

func TestEvidence(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*fixture)
		want   decide.Evidence
	}{
		"nothing has changed": {asItIs, decide.Evidence{Standing: decide.Wanting, Wanted: true}},
		"the trigger is gone": {(*fixture).deleteTrigger, decide.Evidence{Trigger: decide.Gone}},
		"the trigger is remade": {
			func(f *fixture) { f.deleteTrigger(); f.addTrigger("shop") },
			decide.Evidence{Trigger: decide.Remade, Standing: decide.Wanting, Wanted: true},
		},
		"the source is gone": {
			func(f *fixture) { f.member.Remove(memory.Secrets, "sources", "source") },
			decide.Evidence{Standing: decide.Wanting, Source: decide.Gone},
		},
		"another source is missing": {
			func(f *fixture) { f.revise(applying(`"shop"`, `resource.get("v1", "secrets", "sources", "other")`)) },
			decide.Evidence{Standing: decide.Wanting, Incomplete: true},
		},
		"the old source may not be read": {
			func(f *fixture) { f.revise(); f.refuse("source", memory.Request.Forbidden) },
			decide.Evidence{Standing: decide.Wanting, Source: decide.Unreadable},
		},
	} {
		t.Run(name, func(t *testing.T) {
			evidence, err := evidenceAfter(t, test.change)
			require.NoError(t, err)
			assert.Equal(t, test.want, *evidence)
		})
	}
}

func TestWhatCannotBeReadIsNoEvidence(t *testing.T) {
	outage := func(memory.Request) error { return apierrors.NewInternalError(errors.New("etcd is away")) }
	for name, change := range map[string]func(*fixture){
		"the trigger":                    func(f *fixture) { f.refuse("trigger", outage) },
		"the trigger, for want of right": func(f *fixture) { f.refuse("trigger", memory.Request.Forbidden) },
		"the source":                     func(f *fixture) { f.refuse("source", outage) },
		"the trigger's kind":             func(f *fixture) { f.Member = memory.NewServer("member", memory.Secrets).Connect(nil) },
	} {
		t.Run(name, func(t *testing.T) {
			evidence, err := evidenceAfter(t, change)
			require.Error(t, err)
			assert.Nil(t, evidence)
		})
	}
}
