package e2e

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// downstreams are some that must outlast what a test does to the hub.
type downstreams map[*scenario]*testbed.Object

// generateOneOfEach serves data and both kinds of clone, and a one-shot trigger, under policies that would prune them.
func generateOneOfEach(t *testing.T) downstreams {
	all := downstreams{}
	for _, s := range oneOfEachOrigin(t) {
		s.submit(pruningClones)
		all[s] = nil
	}
	once := beginAlone(t)
	once.submit(oneShot)
	all[once] = nil
	for s := range all {
		s.awaitPolicy(testbed.Ready)
		all[s] = s.serve("a")
	}
	return all
}

func (all downstreams) verifyKept() {
	for s, original := range all {
		s.t.Helper()
		s.one.Verify(s.output("a"), testbed.SameAs(original), hasValue("first"))
	}
}

func TestUnreachableOrUnregisteredMemberLosesNothing(t *testing.T) {
	s, member := beginAlone(t), fleet.Members[0]
	register := func(kubeconfig []byte) {
		require.NoError(t, fleet.Register(context.Background(), member.Name, kubeconfig, nil))
		_, err := fleet.HubCluster.Await(context.Background(), testbed.MemberCluster(member.Name), testbed.Ready)
		require.NoError(t, err)
	}
	proxy, err := testbed.StartProxy(member.Endpoint)
	require.NoError(t, err)
	t.Cleanup(proxy.Stop)
	t.Cleanup(func() { register(member.HubKubeconfig()) })
	require.NoError(t, fleet.Unregister(t.Context(), member.Name))
	register(proxy.Kubeconfig(member.Token(testbed.HubUser)))
	all := generateOneOfEach(t)

	proxy.Cut()
	s.hub.Await(testbed.MemberCluster(member.Name), testbed.NotReady(v1.ReasonUnreachable))
	for s := range all {
		s.awaitPolicy(testbed.Problem(v1.ReasonMemberNotReady, member.Name))
	}
	s.two.settle()
	all.verifyKept()

	// It is reachable again when it is unregistered, so that a wrong deletion would succeed.
	register(member.HubKubeconfig())
	s.one.settle()
	require.NoError(t, fleet.Unregister(t.Context(), member.Name))
	for s := range all {
		s.awaitPolicy(testbed.Has(`status: {members: 0}`))
		s.deletePolicy()
	}
	all.verifyKept()
}

func TestRemovingThePolicyCRDDeletesNothing(t *testing.T) {
	s := beginAlone(t)
	all := generateOneOfEach(t)
	crd := ref("apiextensions.k8s.io/v1/CustomResourceDefinition", "", "generatingpolicies."+v1.Group)
	t.Cleanup(func() {
		restartHub(t, func() { require.NoError(t, fleet.HubCluster.InstallHub(context.Background())) })
		require.NoError(t, installSentinel(context.Background()))
	})
	var assignments []testbed.Ref
	for s := range all {
		assignments = append(assignments, s.assignment(s.one))
	}

	s.hub.Delete(crd)
	s.hub.AwaitGone(crd)
	for _, assignment := range assignments {
		s.hub.AwaitGone(assignment)
	}
	all.verifyKept()
}

func TestVanishedAssignmentDeletesNothing(t *testing.T) {
	s := begin(t)
	s.enforce()
	original := s.serve("a")
	assignment := s.assignment(s.one)
	first := s.hub.Verify(assignment)
	s.hub.Delete(assignment)
	s.hub.Await(assignment, testbed.Ready, func(again *testbed.Object) error {
		if again.GetUID() == first.GetUID() {
			return errors.New("it has not been made again")
		}
		return nil
	})
	s.one.edit(s.output("a"), value("edited"))
	s.one.Await(s.output("a"), testbed.SameAs(original), hasValue("first"))
}
