package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide/ledger"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/edits"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// survey looks at one revision of a policy in one member. It is not for concurrent use.
type survey struct {
	*access.View
	live   *access.Live
	ledger v1.Ledger
	// downstreams are the hub's, in the kinds that have been listed.
	downstreams map[downstream.Key]located
	listed      map[schema.GroupResource]bool
	// synchronized are the triggers that have synchronized downstreams.
	synchronized map[types.UID]bool
}

type located struct {
	resource schema.GroupVersionResource
	object   *unstructured.Unstructured
}

// newSurvey takes a nil assignment for a policy that would start now.
func newSurvey(ctx context.Context, v *access.View, assignment *v1.PolicyAssignment) (*survey, error) {
	s := &survey{
		View: v, live: v.Live(), ledger: v1.Ledger{Start: metav1.Unix(v.Member.Clock().Now().Unix()+1, 0)},
		downstreams: map[downstream.Key]located{}, listed: map[schema.GroupResource]bool{}, synchronized: map[types.UID]bool{},
	}
	if assignment == nil || assignment.Status.ClusterID != string(v.Member.ID()) {
		return s, nil
	}
	s.ledger = assignment.Status.Ledger
	for _, kind := range assignment.Status.Kinds {
		if err := s.list(ctx, schema.GroupVersionResource(kind)); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *survey) list(ctx context.Context, resource schema.GroupVersionResource) error {
	if s.listed[resource.GroupResource()] {
		return nil
	}
	if _, err := s.Member.Discovery().ByResource(ctx, resource); errors.Is(err, clusters.ErrNotServed) {
		return nil // the policy may be about to generate the CRD
	}
	objects, err := request.List(ctx, s.Client(), resource, s.Policy.Namespace, metav1.ListOptions{LabelSelector: downstream.Selector(s.Trust.HubName)})
	for _, object := range objects {
		s.downstreams[downstream.Key{Resource: resource.GroupResource(), Name: downstream.NameOf(object)}] = located{resource, object}
		if marks := s.prunable(object); marks != nil {
			s.synchronized[marks.Trigger.UID] = true
		}
	}
	s.listed[resource.GroupResource()] = err == nil
	return err
}

// prunable returns the marks of a synchronized downstream of the policy, and nil for any other object.
func (s *survey) prunable(object *unstructured.Unstructured) *downstream.Marks {
	if marks := downstream.MarksOf(object); marks != nil && marks.Owner == s.Owner() && !marks.Released && object.GetDeletionTimestamp() == nil {
		return marks
	}
	return nil
}

// existing returns the object in a desired one's place, whoever's it is, or nil.
func (s *survey) existing(ctx context.Context, desired engine.Desired) (*unstructured.Unstructured, error) {
	resource, key := desired.Resource.GroupVersionResource, downstream.KeyOf(desired)
	if err := s.list(ctx, resource); err != nil || !s.listed[key.Resource] {
		return nil, err
	}
	if found, ok := s.downstreams[key]; ok && found.resource == resource {
		return found.object, nil
	}
	return request.Get(ctx, s.Client(), resource, key.Name)
}

// triggers returns all objects that may be triggers, oldest first, and what keeps others from being seen.
func (s *survey) triggers(ctx context.Context) ([]access.Trigger, error) {
	if s.Revision.Spec.OncePerCluster {
		return []access.Trigger{{}}, nil
	}
	kinds := s.TriggerKinds(ctx)
	var triggers []access.Trigger
	for _, resource := range kinds.Resources {
		scope := s.TriggerScope(resource.GroupVersionResource)
		objects, err := request.List(ctx, s.Member.Dynamic(scope.User), scope.Resource, scope.Namespace, metav1.ListOptions{LabelSelector: scope.Selector})
		if err != nil {
			return nil, err
		}
		for _, object := range objects {
			triggers = append(triggers, access.Trigger{Resource: resource, Object: object})
		}
	}
	slices.SortStableFunc(triggers, func(a, b access.Trigger) int {
		return cmp.Compare(a.Object.GetCreationTimestamp().Unix(), b.Object.GetCreationTimestamp().Unix())
	})
	return triggers, errors.Join(kinds.Problems...)
}

// outcome is what the policy makes of one trigger.
type outcome struct {
	access.Evaluation
	trigger downstream.Key
	// idle says why nothing is written for it, whatever Objects holds.
	idle string
	err  error
}

func (s *survey) judge(ctx context.Context, trigger access.Trigger) (o outcome) {
	uid, due := s.Member.ID(), s.ledger.Start.Unix()
	if object := trigger.Object; object != nil {
		o.trigger, uid = downstream.Key{Resource: trigger.Resource.GroupResource(), Name: downstream.NameOf(object)}, object.GetUID()
		due = ledger.Due(edits.TimesOf(object), s.Revision.Policy.Operations(trigger.Resource, object.GetName()), s.Revision.Spec.Evaluation, due)
	}
	o.Evaluation, o.err = s.Evaluate(ctx, trigger, s.live)
	synchronize, debt := s.Revision.Spec.Evaluation.Synchronize.On(), ledger.Recall(&s.ledger, uid, due)
	switch {
	case o.Skipped != "":
		o.idle = "does not match: " + o.Skipped
	case o.ExemptBy != "":
		o.idle = "is exempt by PolicyException " + o.ExemptBy
	case trigger.Ending():
		o.idle, o.err = "is being deleted", nil
	case debt == ledger.Owed, synchronize && (debt == ledger.Served || s.synchronized[uid]):
	case debt == ledger.Served:
		o.idle, o.err = "was served once, and synchronize is off", nil
	default:
		var takenUp bool
		if takenUp, o.err = s.servedBefore(ctx, o); !takenUp && o.err == nil {
			o.idle = fmt.Sprintf("is not taken up: it has had no event that the rules name since the policy's start (%s), and generateExisting does not cover it",
				s.ledger.Start.UTC().Format("2006-01-02 15:04:05 MST"))
		}
	}
	return o
}

func (s *survey) servedBefore(ctx context.Context, o outcome) (bool, error) {
	for _, desired := range o.Objects {
		if err := s.list(ctx, desired.Resource.GroupVersionResource); err != nil {
			return false, err
		}
		if key := downstream.KeyOf(desired); s.listed[key.Resource] {
			if found, err := s.ServedBefore(ctx, &o.Evaluation, desired, s.downstreams[key].object); found || err != nil {
				return found, err
			}
		}
	}
	return false, nil
}
