package policy

import (
	"context"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// missingInput says that something on the hub which a policy depends on is lost or in doubt, and what to do. The policy is then not
// Ready, whatever its members report.
type missingInput string

func (m missingInput) Error() string { return string(m) }

// Exceptions knows whether the exceptions in force are the ones that their authors mean.
type Exceptions interface {
	// Doubts says why those of a policy may not be, and what to do.
	Doubts(ctx context.Context, policy v1.PolicyReference, replaces []string) []string
	// CheckLapse fails if one would end only because the policy no longer stands for some former names.
	CheckLapse(ctx context.Context, policy v1.PolicyReference, replaces, dropped []string) error
	// OnChange has a function called whenever either answer may have changed.
	OnChange(func())
}

// fleetCRDs are those without which a policy would seem to select no member.
var fleetCRDs = []string{"memberclusters." + v1.Group, "policyassignments." + v1.Group}

// watchInputs brings a pass for every policy when the answer of missingInputs may have changed.
func (c *Controller) watchInputs(b *builder.TypedBuilder[v1.PolicyReference]) {
	ofFleet := predicate.NewPredicateFuncs(func(crd client.Object) bool { return slices.Contains(fleetCRDs, crd.GetName()) })
	b.WatchesMetadata(&apiextensionsv1.CustomResourceDefinition{}, later(c.allPolicies), builder.WithPredicates(ofFleet))
	if c.Exceptions == nil {
		return
	}
	b.WatchesRawSource(source.TypedFunc[v1.PolicyReference](func(_ context.Context, q queue) error {
		c.Exceptions.OnChange(func() {
			for policy := range c.memories.Range {
				q.AddAfter(policy.(v1.PolicyReference), coalesce)
			}
		})
		return nil
	}))
}

// missingInputs returns a missingInput for each CRD that a policy lacks, and each doubt about its exceptions.
func (c *Controller) missingInputs(ctx context.Context, policy *v1.GeneratingPolicy) (missing []error) {
	for _, name := range fleetCRDs {
		crd := &metav1.PartialObjectMetadata{}
		crd.SetGroupVersionKind(apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition"))
		err := c.Client.Get(ctx, client.ObjectKey{Name: name}, crd, client.UnsafeDisableDeepCopy)
		if err != nil || crd.DeletionTimestamp != nil {
			missing = append(missing, missingInput("the CRD "+name+" is gone or being deleted, so nothing is enforced, and nothing is deleted; "+
				"upgrade the chart, or run `hub crds | kubectl apply --server-side -f -`"))
		}
	}
	if c.Exceptions != nil {
		for _, doubt := range c.Exceptions.Doubts(ctx, ReferenceTo(policy), policy.Spec.Replaces) {
			missing = append(missing, missingInput(doubt))
		}
	}
	return missing
}

// checkLapse says why a new revision may not be put in force, if that would end an exception that nobody has ended. After an
// error the pass must end.
func (c *Controller) checkLapse(ctx context.Context, s situation, latest string) (refusal, err error) {
	if c.Exceptions == nil || latest == s.inForce.Revision {
		return nil, nil
	}
	reference, replaces := ReferenceTo(s.policy), s.policy.Spec.Replaces
	replacedInForce, err := c.Revisions.Replaced(ctx, reference, s.inForce.Revision)
	if err != nil || len(replaces)+len(replacedInForce) == 0 {
		return nil, err
	}
	peers, err := c.allPeers(ctx, reference, anyPolicy)
	if err != nil {
		return nil, err
	}
	return c.Exceptions.CheckLapse(ctx, reference, replaces, DroppedNames(s.policy, replacedInForce, peers)), nil
}
