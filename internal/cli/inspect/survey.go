package inspect

import (
	"context"
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/ledger"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/edits"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/internal/member/outputs"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Prospect is one revision of a policy in one member, and what is there before it.
type Prospect struct {
	View *access.View
	// Removal is empty unless the policy is to leave the member.
	Removal v1.Removal
	// Status is that of the policy's assignment. It is nil for a policy that would start now.
	Status *v1.PolicyAssignmentStatus
	// Budget is that of the assignment, under the View's prune rules.
	Budget v1.Budget
	// Heirs are the other policies in the member that may take over what this one gives up.
	Heirs []Prospect
}

// survey gathers from live reads the facts that the member loop has from its watches. It is not for concurrent use.
type survey struct {
	view *access.View
	live *access.Live
	// status is the assignment's, or that of one which starts now.
	status *v1.PolicyAssignmentStatus
	record ledger.Record
	// downstreams are the hub's, in the kinds that have been listed.
	downstreams map[downstream.Key]located
	listed      sets.Set[schema.GroupResource]
	// patched are the objects that have patches of the policy.
	patched map[downstream.Key]located
	// producers are the triggers that have synchronized downstreams.
	producers sets.Set[downstream.Key]
}

type located struct {
	resource schema.GroupVersionResource
	object   *unstructured.Unstructured
}

func newSurvey(ctx context.Context, p Prospect) (*survey, error) {
	s := &survey{
		view: p.View, live: p.View.Live(),
		status:      &v1.PolicyAssignmentStatus{Ledger: v1.Ledger{Start: metav1.Unix(p.View.Triggers().Cluster.Clock().Now().Unix()+1, 0)}},
		downstreams: map[downstream.Key]located{}, patched: map[downstream.Key]located{},
		listed: sets.New[schema.GroupResource](), producers: sets.New[downstream.Key](),
	}
	if p.Status != nil && p.Status.ClusterID == string(p.View.Member.ID()) {
		s.status = p.Status
	}
	s.record = ledger.Decode(s.status.Ledger.Triggers)
	for _, kind := range s.status.Kinds {
		if err := s.list(ctx, schema.GroupVersionResource(kind)); err != nil {
			return nil, err
		}
	}
	for _, kind := range s.status.PatchedKinds {
		if err := s.listPatched(ctx, schema.GroupVersionResource(kind)); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// list reads the hub's downstreams of one kind, unless it has, or the kind is not served.
func (s *survey) list(ctx context.Context, resource schema.GroupVersionResource) error {
	if s.listed.Has(resource.GroupResource()) {
		return nil
	}
	if _, err := s.view.Member.Discovery().ByResource(ctx, resource); errors.Is(err, clusters.ErrNotServed) {
		return nil // the policy may be about to generate the CRD
	}
	options := metav1.ListOptions{LabelSelector: downstream.Selector(s.view.Trust.HubName)}
	objects, err := request.List(ctx, s.view.Client(), resource, s.view.Policy.Namespace, options)
	if err != nil {
		return err
	}
	for _, object := range objects {
		s.downstreams[downstream.Key{Resource: resource.GroupResource(), Name: downstream.NameOf(object)}] = located{resource, object}
		if marks := s.view.Prunable(object); marks != nil {
			s.producers.Insert(marks.Trigger.Key())
		}
	}
	s.listed.Insert(resource.GroupResource())
	return nil
}

// inherits reports whether a downstream or a patch may be one that the assignment has never claimed.
func (s *survey) inherits(key downstream.Key) bool {
	place := s.downstreams[key]
	if key.Patch != 0 {
		place = s.patched[key.Whole()]
	}
	return outputs.Inherits(s.status, outputs.KindOf(place.resource, key))
}

// objectOf returns a downstream, or the object that has a patch.
func (s *survey) objectOf(key downstream.Key) *unstructured.Unstructured {
	if key.Patch != 0 {
		return s.patched[key.Whole()].object
	}
	return s.downstreams[key].object
}

// ours returns the hub's downstream in a desired object's place, or nil.
func (s *survey) ours(ctx context.Context, desired engine.Desired) (*unstructured.Unstructured, error) {
	if desired.Patch != 0 {
		return s.target(ctx, desired)
	}
	err := s.list(ctx, desired.Resource.GroupVersionResource)
	return s.downstreams[downstream.KeyOf(desired)].object, err
}

// existing returns the object in a desired one's place, whoever's it is, or nil.
func (s *survey) existing(ctx context.Context, desired engine.Desired) (*unstructured.Unstructured, error) {
	resource, key := desired.Resource.GroupVersionResource, downstream.KeyOf(desired)
	if err := s.list(ctx, resource); err != nil || !s.listed.Has(key.Resource) {
		return nil, err
	}
	if found, ok := s.downstreams[key]; ok && found.resource == resource {
		return found.object, nil
	}
	return request.Get(ctx, s.view.Client(), resource, key.Name)
}

// triggers returns all objects that may be triggers, oldest first, and what keeps others from being seen.
func (s *survey) triggers(ctx context.Context) ([]access.Trigger, error) {
	if s.view.Revision.Spec.OncePerCluster {
		return []access.Trigger{{}}, nil
	}
	kinds := s.view.Triggers().Kinds(ctx)
	var triggers []access.Trigger
	for _, resource := range kinds.Resources {
		for _, scope := range s.view.Triggers().Scopes(resource) {
			options := metav1.ListOptions{LabelSelector: scope.Selector}
			objects, err := request.List(ctx, s.view.Triggers().Cluster.Dynamic(scope.User), scope.Resource, scope.Namespace, options)
			if err != nil {
				return nil, err
			}
			for _, object := range objects {
				triggers = append(triggers, access.Trigger{Resource: resource, Object: object})
			}
		}
	}
	slices.SortFunc(triggers, access.Older)
	return triggers, errors.Join(kinds.Problems...)
}

// outcome is what the policy makes of one trigger.
type outcome struct {
	access.Assessment
	party *decide.Trigger
	// err is why it is Failing.
	err error
	// failures are those of its writes that would fail.
	failures map[downstream.Key]decide.Refusal
}

func (o *outcome) successorsOf(stray downstream.Key) (successors decide.Successors) {
	if o.Standing == decide.Failing {
		return decide.Unwritten
	}
	for key, refusal := range o.failures {
		successors = max(successors, decide.SuccessorsAfter(key, refusal, stray))
	}
	return successors
}

func (s *survey) assess(ctx context.Context, trigger access.Trigger) *outcome {
	assessment, err := s.view.Assess(ctx, trigger, access.Past{State: s.recall(trigger), Ours: s.ours}, s.live)
	// The hub would ask again, and might then find the trigger to have downstreams.
	if assessment.Standing == decide.NotTakenUp && request.Cause(err) != nil {
		assessment.Standing = decide.Failing
	}
	return &outcome{assessment, trigger.WithStanding(assessment.Standing), err, map[downstream.Key]decide.Refusal{}}
}

// recall reads the ledger.
func (s *survey) recall(trigger access.Trigger) ledger.State {
	start := s.status.Ledger.Start.Unix()
	uid, due := s.view.Member.ID(), start
	if trigger.Object != nil {
		named := s.view.Revision.Policy.Operations(trigger.Resource, trigger.Object.GetName())
		uid, due = trigger.Object.GetUID(), ledger.Due(edits.TimesOf(trigger.Object), named, s.view.Spec().Evaluation, start)
	}
	entry := s.record[ledger.IDOf(uid)]
	if entry == ledger.None && (s.producers.Has(trigger.Key()) || ledger.FromMarks(&s.status.Ledger, uid, due)) {
		entry = ledger.Final
	}
	if state := entry.State(due, s.view.Synchronized()); state != ledger.NotDue || !s.producers.Has(trigger.Key()) {
		return state
	}
	return ledger.Unserved
}

// dryRun returns a writer that stores nothing.
func (s *survey) dryRun() *downstream.Writer {
	return downstream.NewWriter(s.view.Client(), downstream.RulesOf(s.view.Spec())).DryRun()
}
