package scripted

import (
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

var errDown = errors.New("connection refused")

func existing(spec *v1.PolicySpec) { spec.Evaluation.GenerateExisting.Enabled = new(true) }

func (s *scenario) ownerOf(output string) string {
	return s.member.Object(memory.Secrets, namespace, output).GetLabels()[v1.LabelPolicy]
}

func TestPlainRenamePassesObjectsInPlaceInEitherOrder(t *testing.T) {
	for _, newFirst := range []bool{true, false} {
		play(t, func(s *scenario) {
			s.apply("old", "true", 1)
			s.addTriggers("old", "a", "b", "c")
			before := s.owners()
			if newFirst {
				s.like("new", "true", 1, existing)
			}
			s.deletePolicy("old")
			time.Sleep(8 * time.Second)
			s.like("new", "true", 1, existing)
			s.requirePassed(before)
		})
	}
}

func TestTwoPoliciesSwapTheirObjects(t *testing.T) {
	play(t, func(s *scenario) {
		s.set("old", specOf("old", "true", 25, annotated(`"x"`, `"1"`)))
		s.set("new", specOf("old", "true", 25, annotated(`"y"`, `"2"`)))
		s.addTriggers("old", "a")
		x := s.member.Object(memory.Secrets, namespace, "x").GetUID()

		s.set("new", specOf("old", "true", 25, annotated(`"x"`, `"2"`)))
		time.Sleep(time.Minute)
		s.requireReason("new", v1.ReasonConflict)
		s.set("old", specOf("old", "true", 25, annotated(`"y"`, `"1"`)))
		time.Sleep(time.Minute)

		require.Equal(t, []string{"new", "old"}, []string{s.ownerOf("x"), s.ownerOf("y")})
		require.Equal(t, x, s.member.Object(memory.Secrets, namespace, "x").GetUID())
		s.requireValue("x", "2")
		s.requireValue("y", "1")
	})
}

func TestSuccessorOfAOneShotPolicyServesOnlyWhatThatHadNot(t *testing.T) {
	for _, away := range []bool{false, true} {
		play(t, func(s *scenario) {
			s.apply("old", "true", 25, oneShot, existing)
			s.addTriggers("old", "served")
			require.True(t, s.member.Remove(memory.Secrets, namespace, "served"))
			if away {
				s.inject(func(memory.Request) memory.Treatment { return memory.Treatment{Refusal: errDown} })
				time.Sleep(time.Minute)
			}
			s.deletePolicy("old")
			time.Sleep(time.Second)
			s.addTriggers("old", "between")
			s.requireOutputs()

			s.set("new", specOf("old", "true", 25, oneShot, existing, replacing))
			time.Sleep(5 * time.Minute)
			s.heal()
			time.Sleep(2 * time.Minute)
			s.requireOutputs("between")
			require.Nil(t, s.assignment("old"))
		})
	}
}

func TestExemptObjectOutlastsItsPolicy(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("policy", "true", 25)
		s.addTriggers("policy", "a", "b")
		s.exempt(`object.metadata.name == "a"`)
		s.deletePolicy("policy")
		time.Sleep(time.Minute)
		s.requireOutputs("a")
		require.Nil(t, s.assignment("policy"))
	})
}

func TestRenameWithReplacesWarnsOfNothing(t *testing.T) {
	var warnings atomic.Int32
	log := func(line string) {
		if strings.Contains(line, `"error"=`) {
			t.Log(line)
			warnings.Add(1)
		}
	}
	playWith(t, setting{log: log}, func(s *scenario) {
		s.apply("old", "true", 1)
		s.addTriggers("old", "a", "b")
		before := s.owners()
		s.like("new", "true", 1, replacing)
		time.Sleep(2 * time.Second)
		s.requireReason("old", v1.ReasonConflict, "left to policy new")
		s.deletePolicy("old")
		s.requirePassed(before)
		require.Zero(t, warnings.Load())
	})
}

func TestASuccessorThatIsMadeAnewKeepsTheStartThatItInherited(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("old", "true", 25)
		s.addTriggers("old", "a")
		s.like("new", "true", 25, replacing)
		s.deletePolicy("old")
		time.Sleep(time.Hour)

		s.deletePolicy("new")
		time.Sleep(time.Minute)
		s.requireOutputs()
		s.like("new", "true", 25, replacing)
		time.Sleep(time.Minute)
		s.requireOutputs("a")
	})
}

func TestSuccessorNeedsApprovalToDeleteWhatWasKeptAndCouldNotBeReleased(t *testing.T) {
	play(t, func(s *scenario) {
		s.apply("old", "true", 25)
		s.addTriggers("old", "a", "b")
		s.like("new", `object.metadata.name == "a"`, 25, replacing)
		s.apply("old", "true", 25, func(spec *v1.PolicySpec) { spec.Suspend = true })
		s.deletePolicy("old")
		time.Sleep(time.Minute)
		s.answer("keep", "old")
		time.Sleep(time.Hour)
		require.Nil(t, s.assignment("old"))
		s.requireOutputs("a", "b")
		s.requireHeld("new", 1, "earlier policy")

		s.answer("approve", "new")
		time.Sleep(time.Minute)
		s.requireOutputs("a")
	})
}
