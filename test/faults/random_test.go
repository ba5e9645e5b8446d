package faults

import (
	"testing"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// servePassword returns a downstream that holds a random value.
func (m *member) servePassword() *testbed.Object {
	m.s.t.Helper()
	m.s.enforce(generating("Secret", `"stringData": {"password": random()}`))
	m.put("a", "first")
	return m.Await(testbed.Secret(m.s.id, "a-out"))
}

func TestLostKeyLeavesRandomValuesAlone(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	password := m.servePassword()
	key := s.hub.Verify(testbed.Secret(testbed.HubNamespace, "fleetgen-random-key"))

	s.crash(func() { s.hub.Delete(testbed.RefOf(key)) })
	s.await(testbed.Problem(v1.ReasonRandomChanged, "a-out", "restore the key"))
	m.Verify(testbed.RefOf(password), testbed.Unchanged(password))

	s.hub.Patch(testbed.RefOf(key), `data: {key: `+testbed.Text(key, "data", "key")+`}`)
	s.await(testbed.Ready)
	m.Verify(testbed.RefOf(password), testbed.Unchanged(password))
}

func TestRestoredMemberKeepsItsRandomValues(t *testing.T) {
	s := begin(t)
	old := s.join(east, "prod")
	password := testbed.RefOf(old.servePassword())

	m, copies := old.restore(west, old.trigger("a"), password)
	s.await(testbed.Problem(v1.ReasonRandomChanged, "a-out", "delete the object"))
	m.verifyUnchanged(copies)

	m.Delete(password)
	m.Await(password)
	s.await(testbed.Ready)
}
