package app

import (
	"testing"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/fleetgen/fleetgen/internal/decide"
)

func TestCommandsReadTheBrakesThatTheHubRunsWith(t *testing.T) {
	for want, args := range map[decide.PruneDefaults][]string{
		{BrakePolicyDeletion: true, FleetLimit: 100}: nil,
		{BrakePolicyDeletion: true}:                  {"--prune-fleet-limit=0"},
		{FleetLimit: 100}:                            {"--brake-policy-deletion=false"},
		{}:                                           {"--brake-policy-deletion=false", "--prune-fleet-limit=0"},
	} {
		flags, hub := pflag.NewFlagSet("run", pflag.ContinueOnError), fake.NewClientBuilder().Build()
		options := NewOptions(flags)
		require.NoError(t, flags.Parse(args))
		require.Equal(t, want, options.Prune)
		require.NoError(t, options.publish(t.Context(), hub))
		read, err := ReadSettings(t.Context(), hub, options.Namespace)
		require.NoError(t, err)
		require.Equal(t, want, read.Prune, args)
	}
}
