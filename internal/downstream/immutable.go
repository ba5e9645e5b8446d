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

	"github.com/fleetgen/fleetgen/internal/kube/request"
)

// Remedy is what could be done about an ImmutableError.
type Remedy uint8

const (
	// Manual is for a policy that does not ask for replacement.
	Manual Remedy = iota
	// Replace says that it does, and that the API server would accept the wanted object as new.
	Replace
	// MakeRoom is Replace, except that the new object is refused for something that the old one may be holding.
	MakeRoom
	// Declare is for an object that has grown, and would lose by being replaced.
	Declare
)

// ImmutableError says that some fields cannot change. All else has been written, unless the object is Unadopted.
type ImmutableError struct {
	Key    Key
	Fields []string
	Remedy Remedy
	// Unadopted is set to an object that has been left as it is, since the policy has yet to adopt it.
	Unadopted *unstructured.Unstructured
}

func (e *ImmutableError) Error() string {
	fields := strings.Join(e.Fields, ", ")
	if e.Unadopted != nil && e.Remedy != MakeRoom {
		return fmt.Sprintf("%s exists and is left as it is: adopting it cannot make it right, since %s cannot be changed so; "+
			"declare what it has, generate under another name or, if nobody relies on it, delete it", e.Key, fields)
	}
	switch e.Remedy {
	case Declare:
		return fmt.Sprintf("%s cannot be updated: %s cannot shrink; raise it in the policy, or list it in ignoreFields", e.Key, fields)
	case MakeRoom:
		return fmt.Sprintf("%s cannot be updated: %s is immutable, and there is no room for its replacement while it exists", e.Key, fields)
	}
	return fmt.Sprintf("%s cannot be updated: %s is immutable; undo the edit or, if the object holds nothing that would be missed, "+
		"set recreateOnImmutable (and prune.stateful for a stateful kind)",
		e.Key, fields)
}

// refusal is an update that validation has refused, naming fields.
type refusal struct {
	err    error
	fields []string
	cause  refusalCause
}

// refusalCause is ordered: of several in one refusal, the last counts.
type refusalCause uint8

const (
	fixed refusalCause = iota
	grown
	// unworded refusals may be of an invalid value, or of a change that a CRD's author forbids in their own words.
	unworded
)

// Validation has no cause type for immutability, only these ways of saying so. They count only outside any quoted value.
var (
	immutability = regexp.MustCompile(`(?i)immutable|cannot change|may not change|may not be changed|updates to .* (are|is) forbidden|` +
		`cannot be (modified|set|cleared) once|item may not be (added|removed)|failed rule: (self[\w.]* == oldSelf|oldSelf[\w.]* == self)[\w.]*$`)
	shrinking = regexp.MustCompile(`can not be less than (previous value|status\.capacity)`)
	quoted    = regexp.MustCompile(`"(\\.|[^"\\])*"`)
)

func refusalOf(err error) (r refusal, ofFields bool) {
	status, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok || !apierrors.IsInvalid(err) || status.ErrStatus.Details == nil {
		return refusal{}, false
	}
	for _, cause := range status.ErrStatus.Details.Causes {
		words := quoted.ReplaceAllString(cause.Message, "")
		switch {
		case cause.Field == "":
			return refusal{}, false
		case shrinking.MatchString(words):
			r.cause = max(r.cause, grown)
		case !immutability.MatchString(words):
			r.cause = unworded
		}
		r.fields = append(r.fields, cause.Field)
	}
	r.err, r.fields = err, slices.Compact(r.fields)
	return r, len(r.fields) > 0
}

// explainImmutable returns the error for fields that cannot change.
func (j *job) explainImmutable(ctx context.Context, refused refusal) error {
	immutable := &ImmutableError{Key: j.wanted.Key(), Fields: refused.fields}
	switch {
	case refused.cause == unworded:
		return refused.err
	case refused.cause == grown:
		immutable.Remedy = Declare
	case j.rules.recreate:
		immutable.Remedy = Replace
		err := j.refusalAsNew(ctx)
		if failed := request.Cause(err); failed != nil && failed.NoRoom() {
			immutable.Remedy = MakeRoom
		} else if err != nil {
			return err
		}
	}
	return immutable
}

// refusalAsNew returns why the wanted object could not be created if its name were free, or nil.
func (j *job) refusalAsNew(ctx context.Context) error {
	// Validation and admission run before the name is found taken.
	_, err := j.server.dry().create(ctx, j.wanted.Resource, j.wanted.Object)
	if apierrors.IsAlreadyExists(err) {
		return nil
	}
	return err
}
