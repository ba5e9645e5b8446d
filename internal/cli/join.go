package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/labels"

	rbacv1 "k8s.io/api/rbac/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/app"
	"github.com/fleetgen/fleetgen/internal/cli/enroll"
	"github.com/fleetgen/fleetgen/internal/manifest"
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

type joinCommand struct {
	*enrolment
	enroll.Joining
	access *memberAccess
	caFile string
	dryRun bool
}

func newJoin() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "join NAME --member-context CONTEXT",
		Short: "Add a cluster to the fleet",
		Long: "Gives the cluster a ServiceAccount with a ClusterRole and a token, tries that, stores it on the hub, and waits until the\n" +
			"member is Ready. Running it again is safe: it adds to the member's labels, and keeps its --role, --rotate, --requester and --protect.",
		Example: "  hub join prod-1 --member-context prod-1 --label env=prod --rotate\n  hub join prod-1 --dry-run >fleetgen-member.yaml",
		Args:    cobra.ExactArgs(1),
	}
	c, flags := &joinCommand{enrolment: newEnrolment(cmd)}, cmd.Flags()
	c.access = c.memberAccessFlags(cmd, "kubeconfig context with admin rights in the cluster")
	flags.StringToStringVarP(&c.Labels, "label", "l", nil, "label for the member, as key=value; repeatable")
	flags.StringVar(&c.Server, "server", "", "the cluster's URL as the hub reaches it, if not the context's")
	flags.StringVar(&c.caFile, "server-ca", "", "file with that server's CA, if it is not the context's, the cluster's own or a public one")
	flags.StringVar(&c.ProxyURL, "proxy-url", "", "http, https or socks5 proxy through which the hub reaches the cluster")
	flags.StringVar(&c.Role, "role", "", "the hub's rights, in place of the usual ones: a file from hub rbac, - for standard input, or the name of a ClusterRole in the cluster")
	flags.BoolVar(&c.Rotate, "rotate", false, "leave a short-lived token, which the hub renews")
	flags.DurationVar(&c.TokenLifetime, "token-lifetime", 24*time.Hour, "how long each of those lasts; the hub must run at least once in each half of it")
	flags.BoolVar(&c.Requester, "requester", false, "record who creates triggers; this grants the hub the right to write admission policies, which amounts to cluster-admin")
	flags.BoolVar(&c.Protect, "protect", false, "install the admission policy by which the cluster refuses changes of the objects of policies with mode Protect")
	flags.BoolVar(&c.dryRun, "dry-run", false, "print the manifests, and touch no cluster")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c.Name = args[0]
		c.Stated.Role, c.Stated.Rotate, c.Stated.Requester = flags.Changed("role"), flags.Changed("rotate"), flags.Changed("requester")
		c.Stated.Protect = flags.Changed("protect")
		if flags.Changed("token-lifetime") && !c.Rotate {
			return errors.New("--token-lifetime needs --rotate")
		}
		if err := errors.Join(c.Validate(), c.readFiles(cmd)); err != nil {
			return err
		}
		if c.dryRun {
			return c.print(cmd)
		}
		return c.join(cmd)
	}
	return cmd
}

func (c *joinCommand) readFiles(cmd *cobra.Command) (err error) {
	if c.caFile != "" {
		c.CA, err = os.ReadFile(c.caFile)
	}
	if err != nil {
		return err
	}
	if _, missing := os.Stat(c.Role); missing != nil && c.Role != manifest.Stdin { // it is the name of a role
		return nil
	}
	documents, err := manifest.Read([]string{c.Role}, cmd.InOrStdin())
	if err != nil {
		return err
	}
	for _, document := range documents {
		if kind := document.Object.GetKind(); kind != "ClusterRole" {
			fmt.Fprintf(cmd.ErrOrStderr(), "Warning: %s: passed over, since a %s is no ClusterRole; apply it in the member\n", document.Origin, kind)
			continue
		}
		role, err := manifest.Decode[rbacv1.ClusterRole](document)
		if err != nil {
			return err
		}
		c.Rules = append(c.Rules, role.Rules...)
	}
	if c.Rules == nil {
		return fmt.Errorf("--role: %s has no ClusterRole with rules", c.Role)
	}
	return nil
}

func (c *joinCommand) print(cmd *cobra.Command) error {
	marks, token := labels.Merge(c.Labels, labels.Set{v1.LabelMember: "true"}).String(), "fleetgen-hub-token"
	if c.Requester {
		marks += ", the annotation " + v1.AnnotationRequester + "=true"
	}
	if c.Rotate {
		marks += fmt.Sprintf(", the annotation %s=%s", v1.AnnotationTokenLifetime, c.TokenLifetime)
		token = "`kubectl -n fleetgen-system create token fleetgen-hub`"
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), dryRunText, c.namespace, c.Name, marks, token, c.Manifests())
	return err
}

func (c *joinCommand) join(cmd *cobra.Command) (err error) {
	if !c.access.given() {
		return errors.New("name the cluster with --member-context or --member-kubeconfig")
	}
	c.Admin, err = c.access.target().config()
	if err != nil {
		return err
	}
	return c.run(cmd, func(ctx context.Context, f *enroll.Fleet) error { return f.Join(ctx, &c.Joining) }, "member "+c.Name+" is Ready")
}

const dryRunText = `# Apply this in the member. Then give the hub a Secret %s/%s
# with the labels %s
# and, under the key kubeconfig, the member's server and CA with the token from %s.
%s`
