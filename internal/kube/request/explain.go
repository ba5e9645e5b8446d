package request

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

var (
	// denial is the authorizer's wording. It says what was really checked, which may not be the request's own verb.
	denial = regexp.MustCompile(`User "([^"]*)" cannot (\w+) resource "([^"]*)" in API group "([^"]*)"(?: in the namespace "([^"]*)")?`)
	// From Kubernetes 1.36 a refused impersonation is told in the verbs of its constrained form. The plain right covers them.
	impersonation = regexp.MustCompile(`User "([^"]*)" cannot impersonate(?:-on)?:`)
	escalation    = regexp.MustCompile(`user "([^"]*)" \(groups=.*\) is attempting to grant RBAC permissions not currently held`)
	// decider finds who refused a request, in the words that the API server itself puts before the refusal.
	decider = regexp.MustCompile(`^admission webhook "[^"]*" denied the request|ValidatingAdmissionPolicy '[^']*'|GKE Warden rejected the request|exceeded quota: [\w.-]+|failed calling webhook "[^"]*"`)
	// crowding is how validation, quotas and the usual webhooks say that another object has what this one needs.
	crowding  = regexp.MustCompile(`(?i)\balready (allocated|assigned|claimed|defined|exists|in use|marked|taken|used)|exceeded quota|range is full`)
	subscript = regexp.MustCompile(`(?s)\[[^0-9].*`)
)

// Permission says which RBAC rule is missing, or returns "" if that is not why the request failed.
func (e *Error) Permission() string {
	if !apierrors.IsForbidden(e.Err) {
		return ""
	}
	message := e.Err.Error()
	if strings.Contains(message, "GKE Warden authz") { // it reads like RBAC's refusal, but no role would help
		return "GKE Autopilot manages this, and lets nobody else write it; leave the namespace out of the policy, or add it to --excluded-namespaces"
	}
	if match := denial.FindStringSubmatch(message); match != nil {
		user, verb, resource, group, namespace := match[1], match[2], match[3], match[4], match[5]
		where := "a ClusterRole"
		if namespace != "" {
			where += ", or a Role in " + namespace + ","
		}
		verbs := verb
		if verb == "list" || verb == "watch" {
			verbs = "get, list, watch"
		}
		return fmt.Sprintf("%s may not %s %s; grant it %s with the rule {apiGroups: [%q], resources: [%s], verbs: [%s]}",
			user, verb, resource, where, group, resource, verbs)
	}
	if match := impersonation.FindStringSubmatch(message); match != nil {
		return match[1] + ` may not impersonate serviceaccounts; grant it a ClusterRole with the rule ` +
			`{apiGroups: [""], resources: [serviceaccounts], resourceNames: [fleetgen], verbs: [impersonate]}`
	}
	if match := escalation.FindStringSubmatch(message); match != nil {
		verb := "escalate"
		if strings.HasSuffix(e.Resource.Resource, "bindings") {
			verb = "bind"
		}
		return fmt.Sprintf("%s may not grant rights that it lacks; grant it those, or a ClusterRole with the rule "+
			"{apiGroups: [%q], resources: [roles, clusterroles], verbs: [%s]}", match[1], e.Resource.Group, verb)
	}
	return ""
}

// NoRoom reports whether a write was refused for something that other objects hold, such as a node port, a host name or a quota.
func (e *Error) NoRoom() bool {
	refused := apierrors.ReasonForError(e.Err) != metav1.StatusReasonAlreadyExists && errors.As(e.Err, new(*apierrors.StatusError))
	return refused && crowding.MatchString(e.Err.Error())
}

// ByAdmission reports whether a webhook or an admission policy refused the request. Those see the stored object too.
func (e *Error) ByAdmission() bool { return decider.MatchString(e.Err.Error()) }

// Explain describes the failure for status and logs. API servers and webhooks echo what they were sent, so if that may
// have held a Secret's values, only the kind of refusal, its author and the fields at fault are told.
func (e *Error) Explain(sensitive bool) string {
	object, cause := e.Object, e.Err.Error()
	if transport, ok := errors.AsType[*url.Error](e.Err); ok {
		cause = transport.Err.Error() // the URL differs from try to try
	} else if permission := e.Permission(); permission != "" {
		cause = permission
	} else if (sensitive || e.Sensitive) && !slices.Contains([]string{"get", "list", "watch"}, e.Verb) {
		cause = discreet(e.Err)
		if strings.Contains(cause, "metadata.name") {
			object = types.NamespacedName{}
		}
	}
	return fmt.Sprintf("%s %s: %s", e.Verb, Describe(e.Resource.GroupResource(), object), cause)
}

func discreet(err error) string {
	const withheld = " (details withheld: they may hold a Secret's values)"
	failure, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok {
		return "the request failed" + withheld
	}
	status := failure.ErrStatus
	parts := []string{fmt.Sprintf("refused with status %d", status.Code)}
	if who := decider.FindString(status.Message); who != "" {
		parts = append(parts, who)
	} else if status.Details != nil {
		for _, cause := range status.Details.Causes {
			if cause.Field != "" {
				parts = append(parts, subscript.ReplaceAllString(cause.Field, "[…]")+": "+string(cause.Type))
			}
		}
	}
	return strings.Join(slices.Compact(parts), "; ") + withheld
}
