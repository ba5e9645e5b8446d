package inspect

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/cli/report"
	"github.com/fleetgen/fleetgen/internal/controller/exception"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/controller/registration"
	"github.com/fleetgen/fleetgen/internal/legacy"
	"github.com/fleetgen/fleetgen/internal/manifest"
)

// This file has the changes of exceptions and members that a diff may assume, and finds the policies that those concern.

// AssumeException puts an exception among the hub's, in place of any of its name.
func (h *Hub) AssumeException(ctx context.Context, document manifest.Document) error {
	if !legacy.IsException(document.Object.GroupVersionKind()) {
		if _, err := manifest.Exception(document); err != nil {
			return err
		}
	}
	compiled, err := exception.CompileStored(ctx, document.Object, h.settings.Exceptions(), h.settings.Limits)
	if err != nil {
		return document.Fault(err)
	}
	h.AssumeExceptionDeleted(compiled.Name)
	h.exceptions, h.changedExceptions = append(h.exceptions, compiled), append(h.changedExceptions, compiled)
	return nil
}

// AssumeExceptionDeleted takes an exception's name as exception.NameOf gives it.
func (h *Hub) AssumeExceptionDeleted(name string) {
	if at := slices.IndexFunc(h.exceptions, func(e *exception.Exception) bool { return e.Name == name }); at >= 0 {
		h.changedExceptions = append(h.changedExceptions, h.exceptions[at])
		h.exceptions = slices.Delete(h.exceptions, at, at+1)
	}
}

// ExceptionsWith returns the names of the hub's exceptions that have some labels.
func (h *Hub) ExceptionsWith(ctx context.Context, selector labels.Selector) (names []string, err error) {
	all, _, err := report.Exceptions(ctx, h.client)
	for i := range all {
		if selector.Matches(labels.Set(all[i].GetLabels())) {
			names = append(names, exception.NameOf(&all[i]))
		}
	}
	return names, err
}

// AssumeMember gives a member the labels of an object, if that is its MemberCluster or what registers it, and reports whether it is.
func (h *Hub) AssumeMember(object *unstructured.Unstructured) bool {
	now := h.nextSecond()
	for i := range h.Members {
		m := h.Members[i].DeepCopy()
		if object.GroupVersionKind().GroupKind() == v1.GroupVersion.WithKind("MemberCluster").GroupKind() && object.GetName() == m.Name {
			m.Labels, m.Annotations = object.GetLabels(), labels.Merge(m.Annotations, object.GetAnnotations())
			m.ManagedFields = []metav1.ManagedFieldsEntry{{Manager: "hub-diff", Time: &now}}
		} else if !registration.Relabel(m, object, now.Time) {
			continue
		}
		if !maps.Equal(registration.Labels(m), registration.Labels(&h.Members[i])) || !maps.Equal(m.Annotations, h.Members[i].Annotations) {
			h.Members[i], h.relabelled = *m, append(h.relabelled, m.Name)
		}
		return true
	}
	return false
}

// isExcepted reports whether an exception that was assumed to come, change or go covers a policy.
func (h *Hub) isExcepted(p *v1.GeneratingPolicy) bool {
	return slices.ContainsFunc(h.changedExceptions, func(e *exception.Exception) bool { return e.Covers(policy.ReferenceTo(p), p.Spec.Replaces) })
}

// mayReadAssumed goes by a policy's text.
func (h *Hub) mayReadAssumed(p *v1.GeneratingPolicy) bool {
	text, _ := json.Marshal(p.Spec) // API types always encode.
	usesTheHub := strings.Contains(string(text), "hub") || p.Spec.TriggerSource == v1.TriggerSourceHub ||
		slices.ContainsFunc(p.Spec.Generate, func(g v1.Generation) bool { return g.Copy != nil })
	return len(h.sources) > 0 && p.Namespace == "" && usesTheHub
}

// unchanged returns the hub's policies but for some.
func (h *Hub) unchanged(changed []*v1.GeneratingPolicy) (others []*v1.GeneratingPolicy) {
	for i := range h.Policies {
		reference := policy.ReferenceTo(&h.Policies[i])
		if !slices.ContainsFunc(changed, func(p *v1.GeneratingPolicy) bool { return policy.ReferenceTo(p) == reference }) {
			others = append(others, &h.Policies[i])
		}
	}
	return others
}
