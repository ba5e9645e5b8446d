package downstream

import (
	"context"
	"errors"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// adopt writes someone else's object only if a dry run shows that it would then be as declared. Half an adoption serves
// nobody: a binding whose role cannot change would lose its subjects, and gain none.
func (j *job) adopt(ctx context.Context, live *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	trial := *j
	trial.server = j.server.dry()
	tried, err := trial.strategy().update(ctx, live)
	if immutable, ok := errors.AsType[*ImmutableError](err); ok {
		immutable.Unadopted = live
	}
	if err != nil {
		return nil, err
	}
	if incomplete := trial.incomplete(tried); incomplete != nil && len(incomplete.Fields) > 0 {
		incomplete.Unadopted = true
		return nil, incomplete
	}
	if j.server.dryRun {
		*j = trial
		return tried, nil
	}
	return j.strategy().update(ctx, live)
}

// checkIdentical returns a ConflictError unless adopting an object would change nothing but marks. Kyverno's count as such.
// The dry run finds what a comparison cannot tell, and the comparison what the first write would leave for later.
func (j *job) checkIdentical(ctx context.Context, live *unstructured.Unstructured) error {
	conflict := func(how string) error {
		return &ConflictError{j.wanted.Key(), "is someone else's, and `adopt: Identical` leaves it since it " + how +
			"; make the two agree, exempt it with a PolicyException, or let `adopt: Always` overwrite it once `hub diff -f FILE` has shown what that loses"}
	}
	if keeper := otherKeeper(j.wanted.Object, live); keeper != "" {
		return conflict("is kept by " + keeper)
	}
	comparison := j.rules.compare(j.wanted, live, nil)
	if comparison.Likeness == Different {
		return conflict(comparison.Detail)
	}
	trial := *j
	trial.server = j.server.dry()
	tried, err := trial.strategy().update(ctx, live)
	if _, immutable := errors.AsType[*ImmutableError](err); immutable || err == nil && j.wanted.body(tried) != j.wanted.body(live) {
		return conflict("holds more than the policy declares")
	}
	return err
}

// otherKeeper names what else would go on rewriting a live object, or delete it, if there is a sign of that.
func otherKeeper(wanted, live *unstructured.Unstructured) string {
	if manager := live.GetLabels()[v1.LabelManagedBy]; manager != "" && manager != v1.ManagedBy && manager != "kyverno" {
		return fmt.Sprintf("%q, as its label %s says", manager, v1.LabelManagedBy)
	}
	if live.GetAnnotations()[v1.AnnotationPatches] != "" { // It may agree only through that, and not as its owner made it.
		return "its owner, and only patched by a policy"
	}
	for _, owner := range live.GetOwnerReferences() {
		if !slices.ContainsFunc(wanted.GetOwnerReferences(), func(declared metav1.OwnerReference) bool { return declared.UID == owner.UID }) {
			return "a " + owner.Kind + " that owns it"
		}
	}
	return ""
}

// AdoptToReplace makes the Unadopted object of an ImmutableError a downstream, so that it can be deleted and made anew like
// any other. Only its marks are written, also while that deletion waits for approval.
func (w *Writer) AdoptToReplace(ctx context.Context, wanted *Wanted, live *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	marks, marked := wanted.Marks, live.DeepCopy()
	marks.ToReplace, marks.Declared = true, Declared{}
	marks.put(marked)
	stored, err := w.server.update(ctx, wanted.Resource, marked)
	return stored, Withheld(err, live)
}
