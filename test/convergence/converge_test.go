package convergence

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide/budget"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// converge waits until the hub and the members agree with the model, and approves the holds that the model allows.
func (r *run) converge() {
	err := testbed.Until(r.t.Context(), func() error {
		differences := errors.Join(r.compareHub(), r.compareMembers())
		r.audit()
		return differences
	})
	require.NoError(r.t, errors.Join(r.Hub.Err(), err))
	require.NoError(r.t, r.unmetHolds())
	r.note("converged")
	for _, g := range r.greetings {
		if !g.missable {
			g.rounds++
		}
	}
}

// compareHub fails until each policy's latest good spec runs in just the members that it selects, and is Ready in
// just those where the model has nothing in its way.
func (r *run) compareHub() error {
	var policies v1.GeneratingPolicyList
	require.NoError(r.t, r.HubCluster.Client.List(r.t.Context(), &policies))
	var differences []error
	for _, stored := range policies.Items {
		p, wanted := r.policies[stored.Name]
		assignments, err := r.HubCluster.Assignments(r.t.Context(), stored.Name)
		require.NoError(r.t, err)
		var running []string
		current := wanted && stored.Status.ObservedGeneration == stored.Generation
		for _, a := range assignments {
			running = append(running, a.Spec.Member)
			current = current && a.Status.ObservedGeneration == a.Generation && a.Status.Revision == stored.Status.Revision &&
				a.Spec.Removal == "" && a.Status.Held == nil
			at := placement{stored.Name, a.Spec.Member}
			if budget.Awaiting(&a) != nil {
				differences = append(differences, r.answerHold(at, a))
			}
			ready, obstacle := meta.IsStatusConditionTrue(a.Status.Conditions, v1.ConditionReady), r.obstacle(at)
			if ready != (obstacle == "") {
				differences = append(differences, fmt.Errorf("%v has the conditions %+v, and in its way: %q", at, a.Status.Conditions, obstacle))
			}
		}
		if !current || slices.ContainsFunc(members, func(m string) bool { return p.selects(m) != slices.Contains(running, m) }) {
			differences = append(differences, fmt.Errorf("policy %s runs in %q with the status %+v", stored.Name, running, stored.Status))
		}
	}
	return errors.Join(differences...)
}

// compareMembers fails unless the members hold all that the model requires, and beside that only what it tolerates.
func (r *run) compareMembers() error {
	found := r.readMembers()
	var differences []error
	for at := range r.tenures {
		if r.heldByUser(at) {
			if found[at] == nil {
				differences = append(differences, fmt.Errorf("a user's %s is gone", at))
			}
			delete(found, at)
		}
	}
	for at, value := range r.required() {
		switch object := found[at]; {
		case object == nil:
			differences = append(differences, fmt.Errorf("%s is missing", at))
		case !reflect.DeepEqual(object.Object["data"], at.object(value).Object["data"]) || !labelled(object):
			differences = append(differences, fmt.Errorf("%s holds %v with the labels %v, want %q", at, object.Object["data"], object.GetLabels(), value))
		}
		delete(found, at)
	}
	for at, object := range found {
		if !r.tolerates(at, labelled(object)) {
			differences = append(differences, fmt.Errorf("%s is left over: %v", at, object.GetAnnotations()))
		}
	}
	return errors.Join(differences...)
}

func labelled(object *testbed.Object) bool {
	return object.GetLabels()[v1.LabelManagedBy] == v1.ManagedBy
}

func (r *run) readMembers() map[key]*testbed.Object {
	found := map[key]*testbed.Object{}
	for member, site := range r.sites {
		for _, kind := range []string{configMap, secret} {
			list := &unstructured.UnstructuredList{Object: map[string]any{"apiVersion": "v1", "kind": kind + "List"}}
			require.NoError(r.t, site.Cluster.Client.List(r.t.Context(), list))
			for _, object := range list.Items {
				if object.GetNamespace() != "kube-system" {
					found[key{member, kind, object.GetNamespace(), object.GetName()}] = &object
				}
			}
		}
	}
	return found
}
