package access

import (
	"context"
	"errors"
	"fmt"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/request"
)

// The admission policy of `hub join --protect` has these. They are a stored format, since members keep that policy.
const (
	// probeManager is the field manager whose requests it treats as a tenant's, whoever makes them.
	probeManager = "fleetgen-probe"
	// probeRefusal is part of what it answers to those.
	probeRefusal = "only a fleetgen hub may protect an object"
)

// ErrUnprotected says that a member has let pass what its admission policy must refuse.
var ErrUnprotected = errors.New("the member does not refuse other people's changes, so those are only repaired; " +
	"run `hub join NAME --member-context CONTEXT --protect` to install the admission policy that does")

// ProbeProtection returns nil once it has seen a member refuse a request in the name of protection. That request is the dry run of
// an Event which claims to be protected. So nothing is stored, and the hub needs no right on admission policies.
func ProbeProtection(ctx context.Context, member Cluster) error {
	const namespace, name = metav1.NamespaceDefault, probeManager
	event := &corev1.Event{ObjectMeta: metav1.ObjectMeta{
		Namespace: namespace, Name: name,
		Labels:      map[string]string{v1.LabelProtected: string(downstream.WhollyProtected)},
		Annotations: map[string]string{v1.AnnotationProtection: "probe Event/" + namespace + "/" + name},
	}}
	err := request.Create(ctx, member.Dynamic(""), event, metav1.CreateOptions{FieldManager: probeManager, DryRun: []string{metav1.DryRunAll}})
	switch {
	case err == nil:
		return ErrUnprotected
	case strings.Contains(err.Error(), probeRefusal):
		return nil
	}
	return err
}

// CheckProtectable fails for the kinds to which an API server applies no admission policy.
func CheckProtectable(resource schema.GroupResource) error {
	if resource.Group == admissionv1.GroupName && strings.Contains(resource.Resource, "admissionpolic") {
		return fmt.Errorf("no admission policy applies to %s, so those are only repaired; generate them in a policy with mode Repair", resource)
	}
	return nil
}
