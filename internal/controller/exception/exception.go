// Package exception compiles PolicyExceptions, reports on them, and tells which are in force for a policy in a member.
package exception

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Exception is a PolicyException that compiles.
type Exception struct {
	spec     v1.PolicyExceptionSpec
	selector labels.Selector
	compiled *engine.Exception
}

// Compile checks an exception. Unless namespaces has "*", it must be in one of them.
func Compile(exception *v1.PolicyException, namespaces []string, limits engine.Limits) (*Exception, error) {
	if !slices.Contains(namespaces, exception.Namespace) && !slices.Contains(namespaces, "*") {
		return nil, fmt.Errorf("namespace %s is not among the hub's --exception-namespaces (%s)", exception.Namespace, strings.Join(namespaces, ", "))
	}
	selector, err := exception.Spec.ClusterSelector.Selector()
	if err != nil {
		return nil, fmt.Errorf("spec.clusterSelector: %w", err)
	}
	compiled, err := engine.CompileException(name(exception), &exception.Spec, limits)
	if err != nil {
		return nil, err
	}
	return &Exception{exception.Spec, selector, compiled}, nil
}

// name tells exceptions of both groups apart.
func name(exception *v1.PolicyException) string {
	name := exception.Namespace + "/" + exception.Name
	if exception.GroupVersionKind().Group == v1.KyvernoGroup {
		name += " (" + v1.KyvernoGroup + ")"
	}
	return name
}

// InForce picks the exceptions for a policy in a member. left is the time until the first of them expires, or 0.
func InForce(all []*Exception, policy v1.PolicyReference, member labels.Set, now time.Time) (inForce []*engine.Exception, left time.Duration) {
	for _, e := range all {
		if !slices.Contains(e.spec.PolicyRefs, v1.ExceptedPolicy{Name: policy.Name, Kind: policy.Kind}) || !e.selector.Matches(member) {
			continue
		}
		if expiry := e.spec.ExpiresAt; expiry != nil {
			remaining := expiry.Sub(now)
			if remaining <= 0 {
				continue
			}
			if left == 0 || remaining < left {
				left = remaining
			}
		}
		inForce = append(inForce, e.compiled)
	}
	return inForce, left
}
