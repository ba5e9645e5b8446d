package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/labels"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/app"
	"github.com/fleetgen/fleetgen/internal/cli/enroll"
	"github.com/fleetgen/fleetgen/internal/cli/inspect"
)

// enrolment has the flags that join and leave share.
type enrolment struct {
	*target
	namespace string
	timeout   time.Duration
}

func newEnrolment(cmd *cobra.Command) *enrolment {
	e := &enrolment{target: newTarget(cmd)}
	cmd.Flags().StringVarP(&e.namespace, "namespace", "n", app.DefaultNamespace, "the hub's own namespace")
	cmd.Flags().DurationVar(&e.timeout, "timeout", 2*time.Minute, "how long to wait")
	return e
}

func (e *enrolment) run(cmd *cobra.Command, do func(context.Context, *enroll.Fleet) error, done string) error {
	hub, err := e.client()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(cmd.Context(), e.timeout)
	defer cancel()
	progress := func(step string) { fmt.Fprintln(cmd.OutOrStdout(), painter(cmd)("good", "✓"), step) }
	if err := do(ctx, &enroll.Fleet{Hub: hub, Namespace: e.namespace, Progress: progress}); err != nil {
		return err
	}
	progress(done)
	return nil
}

func newJoin() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "join NAME --member-context CONTEXT",
		Short: "Add a cluster to the fleet",
		Long: "Gives the cluster a ServiceAccount with a ClusterRole and a token, stores that on the hub, and waits until the\n" +
			"member is Ready. Running it again is safe, and adds to the member's labels.",
		Example: "  hub join prod-1 --member-context prod-1 --label env=prod\n  hub join prod-1 --dry-run >fleetgen-member.yaml",
		Args:    cobra.ExactArgs(1),
	}
	enrolment, joining := newEnrolment(cmd), &enroll.Joining{}
	access := enrolment.memberAccessFlags(cmd, "kubeconfig context with admin rights in the cluster")
	cmd.Flags().StringToStringVarP(&joining.Labels, "label", "l", nil, "label for the member, as key=value; repeatable")
	cmd.Flags().StringVar(&joining.Server, "server", "", "the cluster's URL as the hub reaches it, if not the context's")
	requester := cmd.Flags().Bool("requester", false, "record who creates triggers; this grants the hub the right to write admission policies, which amounts to cluster-admin")
	dryRun := cmd.Flags().Bool("dry-run", false, "print the manifests, and touch no cluster")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		joining.Name = args[0]
		if cmd.Flags().Changed("requester") {
			joining.Requester = requester
		}
		if err := joining.Validate(); err != nil {
			return err
		}
		if *dryRun {
			marks := labels.Merge(joining.Labels, labels.Set{v1.LabelMember: "true"}).String()
			if *requester {
				marks += ", the annotation " + v1.AnnotationRequester + "=true"
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), dryRunText, enrolment.namespace, joining.Name, marks, joining.Manifests())
			return err
		}
		if !access.given() {
			return errors.New("name the cluster with --member-context or --member-kubeconfig")
		}
		joining.Admin, err = access.target().config()
		if err != nil {
			return err
		}
		return enrolment.run(cmd, func(ctx context.Context, f *enroll.Fleet) error { return f.Join(ctx, joining) }, "member "+args[0]+" is Ready")
	}
	return cmd
}

const dryRunText = `# Apply this in the member. Then give the hub a Secret %s/%s
# with the labels %s
# and, under the key kubeconfig, the member's server and CA with the token from fleetgen-hub-token.
%s`

func newLeave() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "leave NAME",
		Short: "Take a cluster out of the fleet",
		Long: "Removes the member's credentials from the hub. What was generated in it stays, unless --prune is given.\n" +
			"So does the hub's token: revoke it there with `kubectl -n fleetgen-system delete serviceaccount fleetgen-hub`.",
		Example: "  hub leave prod-1\n  hub leave prod-1 --prune --dry-run\n  hub leave prod-1 --prune",
		Args:    cobra.ExactArgs(1),
	}
	enrolment := newEnrolment(cmd)
	cmd.ValidArgsFunction = enrolment.completeMember
	prune := cmd.Flags().Bool("prune", false, "first delete its synchronized downstreams, clones too, unless their policy orphans them")
	dryRun := cmd.Flags().Bool("dry-run", false, "only show what would be deleted, and what would be left")
	inspection := &inspection{target: enrolment.target, member: new(string)}
	inspection.addAccessFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *dryRun {
			inspection.hubNamespace, *inspection.member = enrolment.namespace, args[0]
			return previewLeaving(cmd, inspection, *prune)
		}
		if *inspection.format != "" || inspection.access.given() {
			return errors.New("--output and --member-context need --dry-run")
		}
		return enrolment.run(cmd, func(ctx context.Context, f *enroll.Fleet) error { return f.Leave(ctx, args[0], *prune) }, "member "+args[0]+" has left")
	}
	return cmd
}

func previewLeaving(cmd *cobra.Command, inspection *inspection, prune bool) error {
	h, err := inspection.open(cmd)
	if err != nil {
		return err
	}
	defer h.Close()
	diffs, err := h.DiffLeaving(cmd.Context(), *inspection.member, prune)
	if err != nil {
		return err
	}
	text := func() string { return diffText(diffs, painter(cmd)) + inspect.Summarize(diffs).String() }
	return cmp.Or(show(cmd, inspection.format, diffs, text), incomplete(diffs))
}
