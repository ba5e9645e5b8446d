package world

import (
	"testing"
	"time"

	"github.com/go-logr/logr/testr"
	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

func TestHubServesAMemberAcrossACrashAndAnswersACommand(t *testing.T) {
	InBubble(t, func(t *testing.T) {
		w := New(t, Options{Members: 2, Shards: 2, Log: testr.New(t)})
		w.Register(MemberName(0), nil)
		w.Register(MemberName(1), nil)
		w.Start()
		policy := Policies.New("", "greeting")
		policy.Object["spec"] = map[string]any{
			"oncePerCluster": true,
			"evaluation":     map[string]any{"synchronize": map[string]any{"enabled": true}},
			"generate": []any{map[string]any{
				"expression": `generator.apply("default", [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "hello"}}])`,
			}},
		}
		w.Apply(Policies, policy)
		time.Sleep(10 * time.Second)
		require.NotNil(t, w.Members[0].Object(memory.ConfigMaps, "default", "hello"))

		w.Crash(0)
		w.Stop(1)
		w.Members[0].Remove(memory.ConfigMaps, "default", "hello")
		time.Sleep(time.Minute)
		require.Nil(t, w.Members[0].Object(memory.ConfigMaps, "default", "hello"))
		w.Start()
		time.Sleep(10 * time.Second)
		require.NotNil(t, w.Members[0].Object(memory.ConfigMaps, "default", "hello"))

		out, _ := w.Command("", "diff", "--delete", "greeting", "-o", "json")
		require.Contains(t, out, "default/hello")
		t.Log(out)
	})
}
