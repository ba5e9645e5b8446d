package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/controller/fleet"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/decide/budget"
	"github.com/fleetgen/fleetgen/internal/decide/ledger"
	"github.com/fleetgen/fleetgen/internal/downstream"
	loop "github.com/fleetgen/fleetgen/internal/member"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Progress is how far one policy has come with a hub trigger in one member.
type Progress string

// The values of Progress.
const (
	Served Progress = "served"
	// Pending triggers are wanted, and some of their objects are yet to be as they should.
	Pending Progress = "pending"
	Failing Progress = "failing"
	// Excepted ones are left alone, and Unwanted ones do not match or generate nothing.
	Excepted Progress = "exempt"
	Unwanted Progress = "not wanted"
	Unseen   Progress = "unknown"
)

// Serving is one policy in one member.
type Serving struct {
	Member string   `json:"member"`
	Policy string   `json:"policy"`
	State  Progress `json:"state"`
	Detail string   `json:"detail,omitempty"`
}

// TriggerStatus is a hub trigger, member by member.
type TriggerStatus struct {
	Trigger string `json:"trigger"`
	// Wanted is false if it is known that no member wants the trigger, and Served is true if all that do have its objects.
	Wanted bool `json:"wanted"`
	Served bool `json:"served"`
	// Members has each policy whose rules name the trigger's kind, in each member that it selects.
	Members []Serving `json:"members"`
}

// Trigger says how far each member is with an object of the hub.
func (h *Hub) Trigger(ctx context.Context, address Address) (*TriggerStatus, error) {
	about, err := h.findOnHub(ctx, address)
	switch {
	case errors.Is(err, errNoKind):
		return nil, fmt.Errorf("there is no policy %s/%s, and the hub has no kind %q", address.Kind, address.Name, address.Kind)
	case err != nil:
		return nil, errors.New(describe(err, false))
	case about.object == nil:
		return nil, fmt.Errorf("%s does not exist on the hub", about.key)
	}
	status, policies := &TriggerStatus{Trigger: about.key.String(), Served: true, Members: []Serving{}}, h.latestPolicies(ctx)
	for servings := range inTurn(ctx, h, nil, func(ctx context.Context, m *v1.MemberCluster) []Serving {
		return h.servingsIn(ctx, m, h.asReceivedOrWanted(policies, m), about)
	}) {
		for _, s := range servings {
			status.Wanted = status.Wanted || s.State != Unwanted
			status.Served = status.Served && slices.Contains([]Progress{Served, Excepted, Unwanted}, s.State)
		}
		status.Members = append(status.Members, servings...)
	}
	status.Served = status.Served && status.Wanted
	return status, ctx.Err()
}

// asReceivedOrWanted returns the policies of a member as it runs them now, and those that have yet to reach it.
func (h *Hub) asReceivedOrWanted(policies []latestPolicy, registered *v1.MemberCluster) []*run {
	runs := h.asReceived(registered)
	for _, wanted := range h.asWanted(policies, registered) {
		if !slices.ContainsFunc(runs, func(r *run) bool { return r.policy == wanted.policy }) {
			runs = append(runs, wanted)
		}
	}
	return runs
}

// servingsIn looks into a member only if the trigger may be wanted there, so that one which is down holds up no other's trigger.
func (h *Hub) servingsIn(ctx context.Context, registered *v1.MemberCluster, runs []*run, about subject) (servings []Serving) {
	var asked []*run
	for _, r := range runs {
		var err error
		if r.revision == nil {
			r.revision, err = h.revisions.Load(ctx, r.assignment.Spec.Policy, r.assignment.Spec.Revision)
		}
		switch {
		case err != nil && r.policy.Spec.TriggerSource == v1.TriggerSourceHub:
			servings = append(servings, Serving{registered.Name, r.name(), Unseen, describe(err, false)})
		case err != nil, r.assignment.Spec.Removal != "", !r.revision.HubTriggers(), !ledger.Live(r.revision.Policy.Operations(about.resource, "")):
		default:
			if why := mismatch(ctx, r.revision, registered, about); why != "" {
				servings = append(servings, Serving{registered.Name, r.name(), Unwanted, why})
			} else {
				r.asked, asked = true, append(asked, r)
			}
		}
	}
	if len(asked) == 0 {
		return servings
	}
	m, err := h.connect(ctx, registered)
	if err == nil {
		defer m.connection.Close()
		h.preview(ctx, m, runs, loop.PreviewOptions{})
	}
	for _, r := range asked {
		s := Serving{Member: registered.Name, Policy: r.name(), State: Unseen}
		if err != nil {
			s.Detail = "cannot reach the member: " + describe(err, false)
		} else {
			s.State, s.Detail = r.progressOf(about.key, h.excuse(r, registered))
		}
		servings = append(servings, s)
	}
	return servings
}

// mismatch says why a trigger does not match, if that can be told without reading anything.
func mismatch(ctx context.Context, revision *access.Revision, registered *v1.MemberCluster, about subject) string {
	result, _ := revision.Policy.Evaluate(ctx, engine.Input{ // After an error nothing is Skipped.
		Trigger: about.object, Resource: about.resource, MatchOnly: true, Reader: noReader{},
		Cluster: fleet.Inputs{Member: registered, Version: registered.Status.KubernetesVersion}.Cluster(),
	})
	return result.Skipped
}

// progressOf is for a run that has ended. excuse is as for finding.state.
func (r *run) progressOf(trigger downstream.Key, excuse string) (Progress, string) {
	t, isKnown := r.Triggers[trigger]
	switch {
	case len(r.Faults) > 0:
		return Unseen, r.Faults[0].Message
	case !isKnown:
		return Unwanted, "it is outside the policy's selectors"
	case t.Found.Standing == decide.ServedOnce:
		return Served, "it " + r.tell(t)
	case t.Found.ExemptBy != "":
		return Excepted, "it " + r.tell(t)
	}
	switch problem := r.problemOf(t); {
	case problem != nil && problem.Reason == v1.ReasonWaiting:
		return Pending, problem.Message
	case problem != nil:
		return Failing, problem.Message
	case t.Standing != decide.Wanting || len(t.Found.Objects) == 0:
		return Unwanted, "it " + r.tell(t)
	}
	var objects []string
	for _, f := range r.findings() {
		isWanted := slices.ContainsFunc(t.Found.Objects, func(d engine.Desired) bool { return downstream.KeyOf(d) == f.key })
		if !isWanted || f.exception() != "" {
			continue
		}
		state, detail := f.state(budget.Awaiting(&r.assignment), r.View.Observes(), excuse)
		switch {
		case state == InSync:
			objects = append(objects, f.key.String())
		case f.Problem != nil && f.Problem.Reason != v1.ReasonWaiting:
			return Failing, detail
		default:
			return Pending, f.key.String() + ": " + detail
		}
	}
	return Served, cmp.Or(words.Few(objects), "all its objects are exempt")
}

// noReader fails every read.
type noReader struct{}

var errNotRead = errors.New("nothing is read")

func (noReader) Read(context.Context, engine.Read) ([]*unstructured.Unstructured, error) {
	return nil, errNotRead
}

func (noReader) Namespace(context.Context, string) (*unstructured.Unstructured, error) {
	return nil, errNotRead
}

func (noReader) Resolve(context.Context, schema.GroupVersionKind) (engine.Resource, error) {
	return engine.Resource{}, errNotRead
}

func (noReader) MapValues(context.Context, schema.GroupVersionKind, []string) (values engine.MapValues, err error) {
	return values, errNotRead
}

func (noReader) LacksKind(error) bool                                { return false }
func (noReader) KindOf(context.Context, engine.Read) (string, error) { return "", errNotRead }

func (noReader) HoldsSecrets(*unstructured.Unstructured) bool { return false }
