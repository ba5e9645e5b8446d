package stamp

import (
	"context"
	"fmt"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/request"
)

// A member can store admission policies and apply none: its feature gate or admission plugin may be off. So the hub keeps one
// more, the probe, whose effect it can see with a dry run. That is of an Event, which the hub may create anyway.

var events = corev1.SchemeGroupVersion.WithResource("events")

// ErrNotApplied says that a member ignores the admission policies that it stores.
var ErrNotApplied = fmt.Errorf("%w: the member stores MutatingAdmissionPolicies and does not apply them; its API servers need "+
	"--feature-gates=MutatingAdmissionPolicy=true, and the admission plugin of that name", ErrUnknown)

// Probe returns the stamp that applies only to a hub's own dry run.
func Probe(hub string) Stamp { return Stamp{Hub: hub} }

func (s Stamp) isProbe() bool { return s.Kind.Empty() }

func (s Stamp) probeSpec() map[string]any {
	patch := fmt.Sprintf(`[JSONPatch{op: "add", path: "/metadata/annotations", value: {%q: "probe"}}]`, s.key())
	return map[string]any{
		"failurePolicy": "Fail", "reinvocationPolicy": "Never",
		"matchConstraints": map[string]any{
			"matchPolicy": "Equivalent", "namespaceSelector": map[string]any{},
			"objectSelector": map[string]any{"matchLabels": map[string]any{v1.LabelRequesterOf: hubLabel(s.Hub)}},
			"resourceRules": []any{map[string]any{
				"apiGroups": []any{events.Group}, "apiVersions": []any{events.Version}, "resources": []any{events.Resource}, "scope": "*",
				"operations": []any{string(admissionv1.Create)},
			}},
		},
		"matchConditions": []any{map[string]any{"name": "dry-run", "expression": "request.dryRun"}},
		"mutations":       []any{map[string]any{"patchType": "JSONPatch", "jsonPatch": map[string]any{"expression": patch}}},
	}
}

// Stamps reports whether the member applies a hub's probe now.
func (m Member) Stamps(ctx context.Context, hub string) (bool, error) {
	event := &unstructured.Unstructured{}
	event.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("Event"))
	event.SetGenerateName("fleetgen-requester-probe-")
	event.SetLabels(labelsOf(hub))
	answer, err := m.client.Resource(events).Namespace(metav1.NamespaceDefault).Create(ctx, event, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
	if err != nil {
		return false, request.Failed("create", events, types.NamespacedName{Namespace: metav1.NamespaceDefault}, err)
	}
	return answer.GetAnnotations()[Probe(hub).key()] != "", nil
}
