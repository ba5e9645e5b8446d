// Package webhook refuses, at apply time, a policy or an exception that does not compile. It makes its own certificate.
//
// It is a convenience, not a guard: the controllers check everything again, and report it in the Accepted condition.
package webhook

import (
	"context"
	"encoding/json"
	"net/http"

	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/controller/exception"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/controller/revision"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// validator implements admission.Handler.
type validator struct{ limits engine.Limits }

func (v validator) Handle(_ context.Context, request admission.Request) admission.Response {
	if len(request.Object.Raw) == 0 {
		return admission.Allowed("")
	}
	if request.Kind.Kind == v1.KindPolicyException {
		return review(request, v.checkException)
	}
	return review(request, v.checkPolicy)
}

func review[T any](request admission.Request, check func(now, before *T) error) admission.Response {
	var now, before *T
	err := json.Unmarshal(request.Object.Raw, &now)
	if err == nil && len(request.OldObject.Raw) > 0 {
		err = json.Unmarshal(request.OldObject.Raw, &before)
	}
	if err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}
	if err := check(now, before); err != nil {
		return admission.Denied(err.Error())
	}
	return admission.Allowed("")
}

// checkPolicy lets a broken policy be suspended, orphaned and deleted.
func (v validator) checkPolicy(now, before *v1.GeneratingPolicy) error {
	if before != nil {
		before.Spec.Suspend = now.Spec.Suspend
		if now.DeletionTimestamp != nil || equality.Semantic.DeepEqual(now.Spec, before.Spec) {
			return nil
		}
	}
	_, err := policy.Check(now, func() (*access.Revision, error) {
		return revision.Compile(policy.ReferenceTo(now), &now.Spec, v.limits)
	})
	return err
}

// checkException admits one in any namespace: its status says if that namespace does not count.
func (v validator) checkException(now, before *v1.PolicyException) error {
	if before != nil && equality.Semantic.DeepEqual(now.Spec, before.Spec) {
		return nil
	}
	_, err := exception.Compile(now, []string{now.Namespace}, v.limits)
	return err
}
