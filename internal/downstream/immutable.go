package downstream

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/request"
)

// ImmutableError says that an update was refused only because fields cannot change.
type ImmutableError struct {
	Key    Key
	Fields []string
	// Replaceable is true if the policy asks for replacement, and the API server would accept the wanted object as new.
	Replaceable bool
}

func (e *ImmutableError) Error() string {
	return fmt.Sprintf("%s cannot be updated: %s is immutable; delete the object, or set recreateOnImmutable (and prune.stateful for a stateful kind)",
		e.Key, strings.Join(e.Fields, ", "))
}

// immutability matches the ways in which validation says so. It has no cause type for it. The words count only
// outside any quoted value.
var (
	immutability = regexp.MustCompile(`(?i)immutable|cannot change|may not change|may not be changed|updates to .* (are|is) forbidden`)
	quoted       = regexp.MustCompile(`"(\\.|[^"\\])*"`)
)

// explainRefusal turns the error of an update into an ImmutableError, if that is all it is.
func (w *Writer) explainRefusal(ctx context.Context, wanted *Wanted, live *unstructured.Unstructured, refusal error) error {
	fields := immutableFields(refusal)
	if len(fields) == 0 {
		return refusal
	}
	if w.rules.recreate {
		// Validation and admission run before the name is found taken.
		options := metav1.CreateOptions{FieldManager: v1.ManagedBy, DryRun: []string{metav1.DryRunAll}}
		if _, err := w.at(wanted.Resource, wanted.Object).Create(ctx, wanted.Object, options); !apierrors.IsAlreadyExists(err) && err != nil {
			return request.Failed("create", wanted.Resource, NameOf(wanted.Object), err)
		}
		// Only a synchronized downstream is ever deleted, so one that is being adopted or reclaimed is first made one.
		if marks := MarksOf(live); !wanted.Marks.OneShot && (marks == nil || marks.Owner != wanted.Marks.Owner || marks.Released) {
			if _, err := w.update(ctx, wanted, remark(wanted, live), w.dryRun); err != nil {
				return err
			}
		}
	}
	return &ImmutableError{wanted.Key(), fields, w.rules.recreate}
}

func immutableFields(err error) []string {
	refusal, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok || !apierrors.IsInvalid(err) || refusal.ErrStatus.Details == nil {
		return nil
	}
	var fields []string
	for _, cause := range refusal.ErrStatus.Details.Causes {
		if cause.Field == "" || !immutability.MatchString(quoted.ReplaceAllString(cause.Message, "")) {
			return nil
		}
		fields = append(fields, cause.Field)
	}
	return slices.Compact(fields)
}
