package downstream

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// An apply removes nothing that is not the hub's. So it is refused for ever if a default or someone's edit cannot stand
// beside what is declared: rollingUpdate beside Recreate, or a port that has the name of ours. Only an update can end that.

// maxClashTries bounds the dry runs that one refusal costs.
const maxClashTries = 5

// withoutClash returns an update that has a draft's fields and the others' too, short of those that validation objects
// to, and the outcome of its dry run. Both are nil if there is no such update.
func (s serverSide) withoutClash(ctx context.Context, draft, live *unstructured.Unstructured) (update, tried *unstructured.Unstructured, err error) {
	theirs := where(additionsTo(draft, live, nil), func(a addition) bool { return !isApplied(a) })
	for range maxClashTries {
		update = graft(draft, theirs)
		update.Object["metadata"] = remark(s.wanted, live).Object["metadata"]
		tried, err = s.server.dry().update(ctx, s.wanted.Resource, update)
		refused, ofFields := refusalOf(err)
		switch {
		case err == nil:
			return update, tried, nil
		case !isRefusal(err):
			return nil, nil, err
		case !ofFields || refused.cause != unworded:
			return nil, nil, nil
		}
		remaining := theirs
		for _, field := range refused.fields {
			remaining = withoutNearest(remaining, theirs, field)
		}
		if len(remaining) == len(theirs) {
			break
		}
		theirs = remaining
	}
	return nil, nil, nil
}

var subscripts = regexp.MustCompile(`\[[0-9]+\]`)

// withoutNearest takes from remaining those of all additions that are in a field, or else in the nearest one around it
// that has any. It does not go as far out as the whole spec.
func withoutNearest(remaining, all []addition, field string) []addition {
	around := stepsOf(field)
	for length := len(around); length >= min(2, len(around)); length-- {
		inside := func(a addition) bool {
			steps := stepsOf(a.at.String())
			return len(steps) >= length && slices.Equal(steps[:length], around[:length])
		}
		if slices.ContainsFunc(all, inside) {
			return where(remaining, func(a addition) bool { return !inside(a) })
		}
	}
	return remaining
}

// stepsOf splits a field's path. Validation is careless of case, and counts the elements of the merged list.
func stepsOf(field string) []string {
	return strings.Split(strings.ToLower(subscripts.ReplaceAllString(field, ".*")), ".")
}
