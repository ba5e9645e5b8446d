// Package openreports keeps a report for each policy, in the form that Policy Reporter reads.
package openreports

import (
	"context"
	"errors"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/optional"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
)

// period bounds how often a report is written, however much happens.
const period = 5 * time.Second

var groupVersion = schema.GroupVersion{Group: "openreports.io", Version: "v1alpha1"}

// Reporter is a manager.Runnable.
type Reporter struct {
	// Client reads from the cache.
	Client, Live client.Client
	Policies     []*optional.Kind
}

// Start keeps the reports until ctx ends. It logs a failure once, for as long as that stays the same.
func (r *Reporter) Start(ctx context.Context) error {
	logged := ""
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		err := r.update(ctx)
		if err != nil && ctx.Err() == nil && err.Error() != logged {
			ctrl.Log.Error(err, "Cannot keep the OpenReports; are their CRDs installed?")
		}
		logged = fmt.Sprint(err)
	}, period)
	return nil
}

func (r *Reporter) update(ctx context.Context) error {
	wanted, err := r.wanted(ctx)
	if err != nil {
		return err
	}
	var failures []error
	for _, kind := range []string{"ClusterReport", "Report"} {
		stored := &metav1.PartialObjectMetadataList{}
		stored.SetGroupVersionKind(groupVersion.WithKind(kind + "List"))
		if err := r.Live.List(ctx, stored, client.MatchingLabels{v1.LabelManagedBy: v1.ManagedBy}); err != nil {
			return err
		}
		for i := range stored.Items {
			old := &stored.Items[i]
			key := client.ObjectKeyFromObject(old)
			switch next := wanted[key]; {
			case next == nil && old.Annotations[digestAnnotation] != "":
				old.SetGroupVersionKind(groupVersion.WithKind(kind))
				failures = append(failures, client.IgnoreNotFound(r.Live.Delete(ctx, old, client.Preconditions{UID: &old.UID})))
			case next != nil && next.Annotations[digestAnnotation] == old.Annotations[digestAnnotation]:
				delete(wanted, key)
			}
		}
	}
	for _, next := range wanted {
		failures = append(failures, r.store(ctx, next))
	}
	return errors.Join(failures...)
}

func (r *Reporter) store(ctx context.Context, next *report) error {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(next)
	if err != nil {
		return err
	}
	return r.Live.Apply(ctx, client.ApplyConfigurationFromUnstructured(&unstructured.Unstructured{Object: fields}), client.ForceOwnership)
}

func (r *Reporter) wanted(ctx context.Context) (map[client.ObjectKey]*report, error) {
	var members v1.MemberClusterList
	var assignments v1.PolicyAssignmentList
	if err := errors.Join(r.Client.List(ctx, &members, client.UnsafeDisableDeepCopy), r.Client.List(ctx, &assignments, client.UnsafeDisableDeepCopy)); err != nil {
		return nil, err
	}
	byName := map[string]*v1.MemberCluster{}
	for i := range members.Items {
		byName[members.Items[i].Name] = &members.Items[i]
	}
	byPolicy := map[v1.PolicyReference][]placement{}
	for i := range assignments.Items {
		if a := &assignments.Items[i]; byName[a.Spec.Member] != nil {
			byPolicy[a.Spec.Policy] = append(byPolicy[a.Spec.Policy], placement{a, byName[a.Spec.Member]})
		}
	}
	reports := map[client.ObjectKey]*report{}
	for _, kind := range r.Policies {
		stored, err := kind.List(ctx)
		if err != nil {
			return nil, err
		}
		for i := range stored {
			typed, _ := optional.DecodeReadable[v1.GeneratingPolicy](&stored[i]) // its status says what cannot be read
			next := reportOn(typed, byPolicy[policy.ReferenceTo(typed)])
			reports[client.ObjectKey{Namespace: next.Namespace, Name: next.Name}] = next
		}
	}
	return reports, nil
}
