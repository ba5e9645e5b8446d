// Package webhook refuses, at apply time, a policy or an exception that does not compile, and warns of changes that
// may not be meant. It makes its own certificate.
//
// It is a convenience, not a guard: the controllers check everything again, and report it in the Accepted condition.
package webhook

import (
	"context"
	"encoding/json"
	"net/http"

	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	admissionv1 "k8s.io/api/admission/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/controller/exception"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/controller/registration"
	"github.com/fleetgen/fleetgen/internal/controller/revision"
	"github.com/fleetgen/fleetgen/internal/convert"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/legacy"
	"github.com/fleetgen/fleetgen/internal/manifest"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// validator implements admission.Handler.
type validator struct {
	hub    client.Reader
	limits engine.Limits
	prune  decide.PruneDefaults
}

func (v validator) Handle(ctx context.Context, request admission.Request) admission.Response {
	switch {
	case request.Kind.Group == legacy.Group:
		return review(request, func(now, before *unstructured.Unstructured) ([]string, error) { return v.checkLegacy(ctx, now, before) })
	case request.Kind.Kind == v1.KindPolicyException:
		return review(request, v.checkException)
	case request.Kind.Kind == "MemberCluster":
		return review(request, warnOfLabels)
	case request.Operation == admissionv1.Delete:
		return review(request, func(_, before *v1.GeneratingPolicy) ([]string, error) {
			return v.warnOfDeletion(ctx, before, request), nil
		})
	}
	return review(request, func(now, before *v1.GeneratingPolicy) ([]string, error) { return v.checkPolicy(ctx, now, before) })
}

// review gives check nil for an object that the request lacks.
func review[T any](request admission.Request, check func(now, before *T) (warnings []string, err error)) admission.Response {
	var now, before *T
	var err error
	if len(request.Object.Raw) > 0 {
		err = json.Unmarshal(request.Object.Raw, &now)
	}
	if err == nil && len(request.OldObject.Raw) > 0 {
		err = json.Unmarshal(request.OldObject.Raw, &before)
	}
	switch {
	case err != nil && request.Operation == admissionv1.Delete: // what cannot be read can still be deleted
		return admission.Allowed("")
	case err != nil:
		return admission.Errored(http.StatusBadRequest, err)
	}
	warnings, err := check(now, before)
	if err != nil {
		return admission.Denied(err.Error())
	}
	return admission.Allowed("").WithWarnings(warnings...)
}

// checkPolicy lets a broken policy be suspended, orphaned and deleted.
func (v validator) checkPolicy(ctx context.Context, now, before *v1.GeneratingPolicy) ([]string, error) {
	if before != nil {
		before.Spec.Suspend = now.Spec.Suspend
		if now.DeletionTimestamp != nil || equality.Semantic.DeepEqual(now.Spec, before.Spec) {
			return nil, nil
		}
	}
	var others []*v1.GeneratingPolicy
	if len(now.Spec.Replaces) > 0 {
		others = v.peers(ctx, now)
	}
	checked, err := policy.Check(now, others, func() (*access.Revision, error) {
		return revision.Compile(policy.ReferenceTo(now), &now.Spec, v.limits)
	})
	if err != nil {
		return nil, err
	}
	return v.warnOfSelector(ctx, now, checked.Selector), nil
}

// warnOfLabels tells at once of an edit that the hub will revert.
func warnOfLabels(now, _ *v1.MemberCluster) ([]string, error) {
	if now == nil || registration.LabelWarning(now) == "" {
		return nil, nil
	}
	return []string{registration.LabelWarning(now)}, nil
}

// checkException admits one in any namespace: its status says if that namespace does not count.
func (v validator) checkException(now, before *v1.PolicyException) (warnings []string, err error) {
	if now == nil {
		return nil, nil
	}
	if before != nil && equality.Semantic.DeepEqual(now.Spec, before.Spec) {
		return nil, nil
	}
	if len(now.Spec.Validations) > 0 {
		warnings = append(warnings, exception.IdleValidations)
	}
	_, err = exception.Compile(now, []string{now.Namespace}, v.limits)
	return warnings, err
}

// checkLegacy is for policies and exceptions alike. It lets one that is broken be deleted.
func (v validator) checkLegacy(ctx context.Context, now, before *unstructured.Unstructured) (warnings []string, err error) {
	keeps := func(annotation string) bool {
		return now.GetAnnotations()[annotation] == before.GetAnnotations()[annotation]
	}
	switch {
	case now == nil || now.GetDeletionTimestamp() != nil:
	case before != nil && equality.Semantic.DeepEqual(now.Object["spec"], before.Object["spec"]) && keeps(v1.AnnotationClusterSelector) && keeps(v1.AnnotationMode):
	case legacy.IsException(now.GroupVersionKind()):
		_, err = exception.CompileStored(ctx, now, []string{now.GetNamespace()}, v.limits)
	default:
		_, warnings, err = convert.HostedWhole(ctx, manifest.Document{Object: now, Origin: now.GetKind()})
	}
	return warnings, err
}
