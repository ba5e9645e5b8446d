package scripted

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// In these cases a clone must fare as any other downstream does. test/e2e has them for objects that are no clones.

func TestCloneSurvivesAChangeOfTriggerOrPolicy(t *testing.T) {
	playClones(t, func(t *testing.T, c *cloner) {
		c.enforce()
		original := c.serve("a")
		c.set("for-a", "unread", "key")
		c.enforce(c.cloning(`"a"`))
		require.Equal(t, original, c.clone("a"))
	})
}

func TestCloneGoesWithItsTrigger(t *testing.T) {
	playClones(t, func(t *testing.T, c *cloner) {
		c.enforce()
		going := []string{"deleted", "unlabelled", "unwanted"}
		for _, name := range going {
			c.serve(name)
		}
		kept := c.serve("kept")

		c.deleteConfigMaps("for-deleted")
		c.edit("for-unlabelled", func(trigger *unstructured.Unstructured) { trigger.SetLabels(nil) })
		c.set("for-unwanted", "unwanted", "now")
		for _, name := range going {
			require.Nil(t, c.clone(name))
		}
		require.Equal(t, kept, c.clone("kept"))
	})
}

func TestSharedCloneStaysUntilItsLastTriggerGoes(t *testing.T) {
	playClones(t, func(t *testing.T, c *cloner) {
		c.enforce()
		original := c.serve("shared")
		c.addTrigger("second", "shared")
		c.addTrigger("third", "shared")
		require.Equal(t, v1.Counts{Triggers: 3, Downstreams: 1}, c.assignment("policy").Status.Counts)

		c.deleteConfigMaps("for-shared", "third")
		require.Equal(t, original.GetUID(), c.requireValue("shared", "first").GetUID())
		c.deleteConfigMaps("second")
		require.Nil(t, c.clone("shared"))
	})
}

func TestDeletedCloneReturnsEveryTime(t *testing.T) {
	playClones(t, func(_ *testing.T, c *cloner) {
		c.enforce()
		c.serve("a")
		for range 4 {
			c.deleteConfigMaps("a")
			c.requireValue("a", "first")
		}
	})
}

func TestServerSideApplyOwnsOnlyTheFieldsOfTheSource(t *testing.T) {
	playClones(t, func(t *testing.T, c *cloner) {
		c.enforce(func(spec *v1.PolicySpec) { spec.UseServerSideApply = true })
		original := c.serve("a")
		c.set("a", "added", "key")
		c.set("a", "value", "edited")
		require.Equal(t, map[string]any{"value": "first", "added": "key"}, c.clone("a").Object["data"])
		require.Equal(t, original.GetUID(), c.clone("a").GetUID())
	})
}

func TestFailedEvaluationDeletesNoClone(t *testing.T) {
	playClones(t, func(t *testing.T, c *cloner) {
		c.enforce()
		original := c.serve("a")
		c.edit("for-a", func(trigger *unstructured.Unstructured) {
			unstructured.RemoveNestedField(trigger.Object, "data", "source")
		})
		c.requireReason("policy", v1.ReasonEvaluationFailed)
		require.Equal(t, original, c.clone("a"))
	})
}

func TestFailedWriteDeletesNoCloneAndIsRetried(t *testing.T) {
	playClones(t, func(t *testing.T, c *cloner) {
		c.enforce()
		original := c.serve("a")
		c.addSource("renamed")
		c.refuseCreates()
		c.set("for-a", "source", "renamed")
		c.requireReason("policy", v1.ReasonForbidden)
		require.Equal(t, original, c.clone("a"))

		c.heal()
		time.Sleep(time.Minute)
		c.requireValue("renamed", "first")
		require.Nil(t, c.clone("a"))
	})
}

func TestExceptionLetsOneCloneKeepAnEditUntilItEnds(t *testing.T) {
	playClones(t, func(t *testing.T, c *cloner) {
		c.enforce()
		original := c.serve("exempt")
		c.serve("enforced")
		c.exempt(`object.metadata.name == "for-exempt"`)

		c.set("exempt", "value", "edited")
		c.set("enforced", "value", "edited")
		c.requireValue("enforced", "first")
		c.requireValue("exempt", "edited")

		c.endException()
		require.Equal(t, original.GetUID(), c.requireValue("exempt", "first").GetUID())
	})
}

func TestFailedWriteOfAOneShotCloneIsRetried(t *testing.T) {
	playClones(t, func(_ *testing.T, c *cloner) {
		c.enforce(oneShot)
		c.addSource("a")
		c.refuseCreates()
		c.addTrigger("for-a", "a")
		c.requireReason("policy", v1.ReasonForbidden)

		c.heal()
		time.Sleep(time.Minute)
		c.requireValue("a", "first")
		c.requireReason("policy", v1.ReasonServed)
	})
}

func TestOneShotCloneIsLeftAlone(t *testing.T) {
	playClones(t, func(t *testing.T, c *cloner) {
		c.enforce(oneShot, onUpdate)
		for _, name := range []string{"edited", "deleted", "trigger-deleted", "trigger-unlabelled"} {
			c.serve(name)
		}
		writes := c.countWrites()
		c.set("edited", "value", "edited")
		c.deleteConfigMaps("deleted", "for-trigger-deleted")
		c.edit("for-trigger-unlabelled", func(trigger *unstructured.Unstructured) { trigger.SetLabels(nil) })
		c.addSource("renamed")
		c.enforce(oneShot, onUpdate, c.cloning(`"renamed"`))
		time.Sleep(time.Hour)
		require.Zero(t, writes.Load())
	})
}

func TestLaterChangeOfAOneShotTriggerClonesOnlyWhatIsMissing(t *testing.T) {
	playClones(t, func(_ *testing.T, c *cloner) {
		c.enforce(oneShot, onUpdate)
		c.serve("missing")
		c.serve("present")
		c.deleteConfigMaps("missing")
		c.set("present", "value", "edited")

		c.set("for-present", "unread", "key")
		c.set("for-missing", "unread", "key")
		c.requireValue("missing", "first")
		c.requireValue("present", "edited")
	})
}

func TestTurningSynchronizeOffPausesTheRepairOfClones(t *testing.T) {
	playClones(t, func(t *testing.T, c *cloner) {
		c.enforce()
		original := c.serve("edited")
		c.serve("deleted")

		c.enforce(oneShot)
		c.set("edited", "value", "edited")
		c.deleteConfigMaps("deleted")
		c.requireValue("edited", "edited")
		require.Nil(t, c.clone("deleted"))

		c.enforce()
		require.Equal(t, original.GetUID(), c.requireValue("edited", "first").GetUID())
		c.requireValue("deleted", "first")
	})
}
