package enroll

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/cli/report"
	"github.com/fleetgen/fleetgen/internal/controller/fleet"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/controller/registration"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// Leave unregisters a member. With prune, its synchronized downstreams are deleted first.
func (f *Fleet) Leave(ctx context.Context, name string, prune bool) error {
	snapshot, err := report.Read(ctx, f.Hub)
	if err != nil {
		return err
	}
	member, err := snapshot.Member(name)
	if err != nil {
		return err
	}
	var source client.Object = member
	if registration.BySecret(member) {
		key := fleet.SecretOf(member, f.Namespace)
		source = &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}
	} else if member.Annotations[v1.AnnotationRegistration] != "" {
		return fmt.Errorf("member %s was discovered, and would be again: label its source so that --discover-selector passes it over "+
			"(to delete its downstreams first, set spec.drain on the MemberCluster)", name)
	}
	if prune {
		if err := f.prune(ctx, member); err != nil {
			return err
		}
		f.Progress("its synchronized downstreams are deleted")
	}
	if member.Status.Requester && !prune {
		f.Progress("the requester's admission policies stay, unless --revoke is given")
	}
	if protecting := protectingIn(snapshot, name); len(protecting) > 0 && !prune {
		f.Progress("the objects of " + words.Few(protecting) + " stay protected, unless --revoke is given. To lift that later, run this again with " +
			"--revoke, or in the member: kubectl delete validatingadmissionpolicybinding " + protectionBinding)
	}
	err = f.Hub.Delete(ctx, source)
	if apierrors.IsNotFound(err) { // the hub keeps a member whose Secret may have yet to be restored
		err = f.Hub.Delete(ctx, member)
	}
	if client.IgnoreNotFound(err) != nil {
		return err
	}
	return Await(ctx, func(ctx context.Context) (string, error) {
		if err := f.Hub.Get(ctx, client.ObjectKey{Name: name}, &v1.MemberCluster{}); err != nil {
			return "", client.IgnoreNotFound(err)
		}
		return "the hub to unregister the member", nil
	})
}

// protectingIn names the policies that protect their objects in a member.
func protectingIn(snapshot *report.Snapshot, member string) (policies []string) {
	for i := range snapshot.Policies {
		reference := policy.ReferenceTo(&snapshot.Policies[i])
		if a := snapshot.Assignment(reference, member); a != nil && a.Status.Mode == v1.ModeProtect {
			policies = append(policies, "policy "+words.PolicyName(reference))
		}
	}
	return policies
}

func (f *Fleet) prune(ctx context.Context, member *v1.MemberCluster) error {
	if health := status.Health(member); health.Status != metav1.ConditionTrue {
		return fmt.Errorf("nothing can be pruned while the member is not Ready: %s", health.Message)
	}
	if err := f.drain(ctx, member, true); err != nil {
		return err
	}
	err := Await(ctx, func(ctx context.Context) (string, error) {
		snapshot, err := report.Read(ctx, f.Hub)
		if err != nil {
			return "", err
		}
		for i := range snapshot.Policies {
			if reference := policy.ReferenceTo(&snapshot.Policies[i]); snapshot.Assignment(reference, member.Name) != nil {
				return "policy " + words.PolicyName(reference) + " to leave the member", nil
			}
		}
		if now, err := snapshot.Member(member.Name); err == nil && now.Status.Requester {
			return "the requester's admission policies to be removed", nil
		}
		return "", nil
	})
	if err != nil {
		return fmt.Errorf("%w; the member stays registered, and drains until its spec.drain is unset", err)
	}
	return nil
}

func (f *Fleet) drain(ctx context.Context, member *v1.MemberCluster, on bool) error {
	next := member.DeepCopy()
	next.Spec.Drain = on
	return f.Hub.Patch(ctx, next, client.MergeFrom(member))
}
