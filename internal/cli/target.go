package cli

import (
	"os"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/app"
	"github.com/fleetgen/fleetgen/internal/cli/report"
)

// target is the hub cluster, as the usual flags name it.
type target struct {
	rules     *clientcmd.ClientConfigLoadingRules
	overrides clientcmd.ConfigOverrides
	told      bool
}

func newTarget(cmd *cobra.Command) *target {
	t := &target{rules: clientcmd.NewDefaultClientConfigLoadingRules()}
	cmd.Flags().StringVar(&t.rules.ExplicitPath, "kubeconfig", "", "kubeconfig file (default $KUBECONFIG, ~/.kube/config, or the pod's own credentials)")
	cmd.Flags().StringVar(&t.overrides.CurrentContext, "context", "", "kubeconfig context of the hub cluster")
	return t
}

func (t *target) config() (*rest.Config, error) {
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(t.rules, &t.overrides).ClientConfig()
	if err != nil {
		return nil, err
	}
	config.QPS = -1 // the API server's priority and fairness does the limiting
	return config, nil
}

func (t *target) client() (client.Client, error) {
	config, err := t.config()
	if err != nil {
		return nil, err
	}
	config.Timeout, config.WarningHandler = time.Minute, rest.NewWarningWriter(os.Stderr, rest.WarningWriterOptions{Deduplicate: true})
	return client.New(config, client.Options{Scheme: app.Scheme(), FieldOwner: v1.ManagedBy + "-cli"})
}

// read connects to the hub and takes a snapshot.
func (t *target) read(cmd *cobra.Command) (client.Client, *report.Snapshot, error) {
	hub, err := t.client()
	if err != nil {
		return nil, nil, err
	}
	snapshot, err := report.Read(cmd.Context(), hub)
	if err == nil {
		t.tellPassedOver(cmd, snapshot)
	}
	return hub, snapshot, err
}

// tellPassedOver does so only once, however often a command reads.
func (t *target) tellPassedOver(cmd *cobra.Command, snapshot *report.Snapshot) {
	if !t.told {
		for _, note := range snapshot.PassedOver {
			cmd.PrintErrln("Note:", note)
		}
	}
	t.told = true
}

// memberAccess is a way to a member from the user's own kubeconfig.
type memberAccess struct {
	hub           *target
	file, context string
}

func (t *target) memberAccessFlags(cmd *cobra.Command, usage string) *memberAccess {
	m := &memberAccess{hub: t}
	cmd.Flags().StringVar(&m.context, "member-context", "", usage)
	cmd.Flags().StringVar(&m.file, "member-kubeconfig", "", "file that holds the member's context, if not the hub's")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("member-context", func(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
		if config, err := m.target().rules.Load(); err == nil {
			for name := range config.Contexts {
				names = append(names, name)
			}
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}))
	return m
}

func (m *memberAccess) given() bool { return m.file != "" || m.context != "" }

func (m *memberAccess) target() *target {
	member := &target{rules: new(*m.hub.rules)}
	member.overrides.CurrentContext = m.context
	if m.file != "" {
		member.rules.ExplicitPath = m.file
	}
	return member
}
