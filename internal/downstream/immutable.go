package downstream

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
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

// explainImmutable returns the ImmutableError for a refused update, and readies the object if it is to be replaced.
func (j *job) explainImmutable(ctx context.Context, live *unstructured.Unstructured, fields []string) error {
	immutable := &ImmutableError{Key: j.wanted.Key(), Fields: fields, Replaceable: j.rules.recreate}
	if !j.rules.recreate {
		return immutable
	}
	// Validation and admission run before the name is found taken.
	_, err := j.server.dry().create(ctx, j.wanted)
	if err != nil && !apierrors.IsAlreadyExists(err) {
		return err
	}
	// Only a synchronized downstream is ever deleted, so one that is being adopted or reclaimed is first made one.
	if !j.wanted.Marks.OneShot && !isSynchronizedBy(j.wanted.Marks.Owner, live) {
		if _, err := j.server.update(ctx, j.wanted.Resource, remark(j.wanted, live)); err != nil {
			return err
		}
	}
	return immutable
}

func isSynchronizedBy(owner Owner, live *unstructured.Unstructured) bool {
	marks := MarksOf(live)
	return marks != nil && marks.Owner == owner && !marks.Released
}

// immutableFields returns the fields at fault if an update was refused only because they cannot change.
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
