package rollout

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

func TestNext(t *testing.T) {
	now := time.Unix(10_000, 0)
	states := map[string]Member{
		"old": {}, "busy": {Updated: true}, "failed": {Updated: true, Outcome: Failed},
		"asBefore": {Updated: true, Outcome: AsBefore}, "away": {Updated: true, Outcome: PassedOver, Away: true},
		"soaking": {Updated: true, Outcome: Ready, ReadySince: now.Add(-time.Minute)},
		"soaked":  {Updated: true, Outcome: Ready, ReadySince: now.Add(-time.Hour)},
	}
	// A member's wave is the first letter of its name. Only a, b and m are named, and m is manual. +GATE opens one.
	for name, c := range map[string]struct {
		members, tolerate, reached, waitingFor string
	}{
		"begins with the first wave":     {"a1=old b1=old c1=old", "0", "a1", "a1 to be Ready"},
		"passes over an empty wave":      {"b1=old c1=old", "0", "b1", "b1 to be Ready"},
		"waits for the whole wave":       {"a1=soaked a2=busy b1=old", "0", "a1 a2", "a2 to be Ready"},
		"waits for the latest soak":      {"a1=soaked a2=soaking b1=old", "0", "a1 a2", "the soak of wave a"},
		"goes one wave further":          {"a1=soaked b1=old c1=old", "0", "a1 b1", "b1 to be Ready"},
		"the unselected go last":         {"a1=soaked b1=soaked c1=old", "0", "a1 b1 c1", "c1 to be Ready"},
		"ends without a last soak":       {"a1=soaked c1=soaking", "0", "a1 c1", ""},
		"halts":                          {"a1=failed a2=soaked b1=old", "0", "a1 a2", "a fix"},
		"halts on a late failure":        {"a1=failed b1=soaked c1=old", "0", "a1 b1", "a fix"},
		"tolerates a share":              {"a1=failed a2=soaked b1=old c1=old", "25%", "a1 a2 b1", "b1 to be Ready"},
		"rounds a share down":            {"a1=failed a2=soaked b1=old", "25%", "a1 a2", "a fix"},
		"counts failures over waves":     {"a1=failed a2=soaked b1=failed b2=soaked c1=old", "1", "a1 a2 b1 b2", "a fix"},
		"a failed wave is not tolerated": {"a1=failed b1=old", "100%", "a1", "a fix"},
		"until it is promoted":           {"a1=failed b1=old +past/a", "0", "a1 b1", "b1 to be Ready"},
		"an untried wave proves nothing": {"a1=away a2=asBefore b1=old", "0", "a1 a2", "a fix"},
		"those excused hold nothing up":  {"a1=away a2=asBefore a3=soaked b1=old", "0", "a1 a2 a3 b1", "b1 to be Ready"},
		"nor do they at the end":         {"a1=soaked c1=away", "0", "a1 c1", ""},
		"a manual wave waits":            {"a1=soaked m1=old c1=old", "0", "a1", "`hub rollout promote`"},
		"only in its turn":               {"a1=soaking m1=old +wave/m", "0", "a1", "the soak of wave a"},
		"whoever is relabelled into it":  {"a1=soaked m1=soaked m2=soaked m3=old", "0", "a1 m1 m2", "`hub rollout promote`"},
		"until it is opened":             {"a1=soaked m1=old c1=old +wave/m", "0", "a1 m1", "m1 to be Ready"},
		"a selector of nobody halts":     {"a1=old b1=old !", "0", "", "a fix"},
		"unless that is meant":           {"a1=old b1=old ! +selector", "0", "a1", "a1 to be Ready"},
		"a joiner gets its wave's":       {"a1=busy b1=soaked b2=soaked b3=old c1=old", "0", "a1 b1 b2 b3", "a1 to be Ready"},
		"a relabelled one opens none":    {"a1=soaking c1=soaked c2=old c3=old", "0", "a1 c1", "the soak of wave a"},
		"no members means no rollout":    {"", "0", "", ""},
	} {
		spec := &v1.Rollout{TolerateFailures: new(intstr.Parse(c.tolerate))}
		for _, wave := range []v1.LabelValue{"a", "b", "m"} {
			spec.Waves = append(spec.Waves, v1.Wave{
				Name: string(wave), Manual: wave == "m", Soak: metav1.Duration{Duration: 10 * time.Minute},
				ClusterSelector: &v1.ClusterSelector{MatchLabels: map[string]v1.LabelValue{"wave": wave}},
			})
		}
		strategy, err := Parse(spec)
		require.NoError(t, err)
		change := Change{SelectsNone: strings.Contains(c.members, "!")}
		for field := range strings.FieldsSeq(c.members) {
			name, state, isMember := strings.Cut(field, "=")
			if !isMember {
				change.Promotion.Gates = append(change.Promotion.Gates, field[1:])
				continue
			}
			m := states[state]
			m.Name, m.Labels = name, labels.Set{"wave": name[:1]}
			change.Members = append(change.Members, m)
		}
		step := strategy.Next(change, now)
		require.Equal(t, c.reached, strings.Join(slices.Sorted(maps.Keys(step.Reached)), " "), name)
		require.Equal(t, c.waitingFor == "", step.Status == nil, name)
		if step.Status != nil {
			require.Contains(t, step.Status.WaitingFor, c.waitingFor, name)
			require.Equal(t, c.waitingFor == "a fix", step.Status.Halted, name)
			require.Equal(t, strings.Contains(c.waitingFor, "soak"), step.Wait == 9*time.Minute+time.Second, name)
		}
	}
}
