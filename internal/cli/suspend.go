package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/cli/enroll"
	"github.com/fleetgen/fleetgen/internal/cli/report"
	"github.com/fleetgen/fleetgen/internal/controller/hosting"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

func newSuspend() *cobra.Command {
	return newSuspension("suspend", "Stop every write of a policy, or to a member", true)
}

func newResume() *cobra.Command {
	return newSuspension("resume", "Undo suspend, and catch up", false)
}

func newSuspension(verb, short string, suspend bool) *cobra.Command {
	cmd := &cobra.Command{
		Use:     verb + " (POLICY | --member MEMBER)",
		Short:   short,
		Example: fmt.Sprintf("  hub %[1]s pull-secret\n  hub %[1]s --member prod-1", verb),
		Args:    cobra.MaximumNArgs(1),
	}
	target := newTarget(cmd)
	namespace, member := target.policyArgument(cmd), target.memberFlag(cmd, verb+" this member, for all policies")
	timeout := cmd.Flags().Duration("timeout", 30*time.Second, "how long to wait for the hub to confirm, or 0 not to")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if (len(args) == 1) == (*member != "") {
			return errors.New("name either a policy or a --member")
		}
		hub, snapshot, err := target.read(cmd)
		if err != nil {
			return err
		}
		s := suspension{hub: hub, suspend: suspend, timeout: *timeout}
		if *member != "" {
			return s.setAll(cmd, []v1.PolicyReference{{Group: v1.Group, Kind: kindMember, Name: *member}})
		}
		return s.setPolicies(cmd, snapshot, args[0], *namespace)
	}
	return cmd
}

const kindMember = "MemberCluster"

type suspension struct {
	hub     client.Client
	suspend bool
	timeout time.Duration
}

// setPolicies sets all that a name stands for. It then looks again, since the hub may be making the policy of a legacy rule
// that was just added, and have that start as the others were.
func (s suspension) setPolicies(cmd *cobra.Command, snapshot *report.Snapshot, name, namespace string) error {
	done := sets.New[v1.PolicyReference]()
	for {
		named, err := snapshot.Find(name, namespace)
		var left []v1.PolicyReference
		for i := range named.Policies {
			if reference := policy.ReferenceTo(&named.Policies[i]); !done.Has(reference) {
				left = append(left, reference)
			}
		}
		switch {
		case len(left) == 0 && done.Len() > 0:
			return nil
		case len(left) == 0:
			return cmp.Or(err, fmt.Errorf("the hub runs no rule of policy %s; `hub status %[1]s` says why", name))
		}
		done.Insert(left...)
		if err := s.setAll(cmd, left); err != nil {
			return err
		}
		if err := s.awaitRules(cmd.Context(), named.Legacy); err != nil {
			return fmt.Errorf("that is done for the rules which have a policy, but %w", err)
		}
		if snapshot, err = report.Read(cmd.Context(), s.hub); err != nil {
			return err
		}
	}
}

// awaitRules returns once each rule of a legacy policy, which may be nil, has a policy or is refused one.
func (s suspension) awaitRules(ctx context.Context, legacy *v1.GeneratingPolicy) error {
	if legacy == nil || s.timeout == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	return enroll.Await(ctx, func(ctx context.Context) (string, error) {
		object := &unstructured.Unstructured{}
		object.SetGroupVersionKind(legacy.GroupVersionKind())
		if err := s.hub.Get(ctx, client.ObjectKeyFromObject(legacy), object); err != nil {
			return "", err
		}
		snapshot, err := report.Read(ctx, s.hub)
		if err != nil {
			return "", err
		}
		return hosting.Awaited(object, snapshot.RulesOf(legacy.Namespace, legacy.Name))
	})
}

// setAll sets every one before it waits for any.
func (s suspension) setAll(cmd *cobra.Command, all []v1.PolicyReference) error {
	failures := make([]error, len(all))
	for i, of := range all {
		failures[i] = s.set(cmd.Context(), of)
	}
	for i, of := range all {
		if failures[i] == nil {
			failures[i] = s.confirm(cmd, of)
		}
	}
	return errors.Join(failures...)
}

// set writes spec.suspend of a policy or a member.
func (s suspension) set(ctx context.Context, of v1.PolicyReference) error {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(schema.GroupVersionKind{Group: of.Group, Version: "v1", Kind: of.Kind})
	object.SetNamespace(of.Namespace)
	object.SetName(of.Name)
	patch := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec": {"suspend": %t}}`, s.suspend))
	if err := s.hub.Patch(ctx, object, patch); err != nil {
		return err
	}
	if paused, _, _ := unstructured.NestedBool(object.Object, "spec", "paused"); paused && !s.suspend {
		return fmt.Errorf("member %s is no longer suspended, but nothing is written while its Cluster is paused", of.Name)
	}
	return nil
}

func (s suspension) confirm(cmd *cobra.Command, of v1.PolicyReference) error {
	if s.suspend && s.timeout > 0 {
		ctx, cancel := context.WithTimeout(cmd.Context(), s.timeout)
		defer cancel()
		if err := awaitSuspension(ctx, s.hub, of); err != nil {
			return fmt.Errorf("suspend is set, but %w", err)
		}
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s %s is %s\n", of.Kind, of.Name, map[bool]string{true: "suspended", false: "resumed"}[s.suspend])
	return err
}

// awaitSuspension returns once the last write under way has ended, in every member that the hub can reach.
func awaitSuspension(ctx context.Context, hub client.Reader, of v1.PolicyReference) error {
	return enroll.Await(ctx, func(ctx context.Context) (string, error) {
		snapshot, err := report.Read(ctx, hub)
		if err != nil {
			return "", err
		}
		for _, m := range snapshot.Status(nil).Members {
			for _, a := range m.Assignments {
				concerned := a.Group == of.Group && a.Policy == words.PolicyName(of)
				if of.Kind == kindMember {
					concerned = m.Name == of.Name
				}
				if concerned && a.Revision != "" && a.Reason != v1.ReasonSuspended && a.Reason != v1.ReasonMemberNotReady {
					return "the hub to confirm it for policy " + a.Policy + " in member " + m.Name, nil
				}
			}
		}
		return "", nil
	})
}
