package faults

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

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

// remakeTrigger deletes the trigger "a" while the hub is down, and makes it again as a restore does.
func (m *member) remakeTrigger(meanwhile func()) {
	m.s.crash(func() {
		m.Delete(m.trigger("a"))
		m.put("a", "second")
		meanwhile()
	})
}

func TestRestoredTriggerKeepsItsRandomValues(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	password := m.servePassword()
	ref, kept := testbed.RefOf(password), testbed.Has(`data: {password: `+testbed.Text(password, "data", "password")+`}`)

	m.remakeTrigger(func() {})
	m.Await(ref, kept, testbed.Has(`metadata: {labels: {`+v1.LabelTriggerUID+`: `+string(m.Verify(m.trigger("a")).GetUID())+`}}`))
	s.await(testbed.Ready)
	m.Patch(ref, `data: {password: ZWRpdGVk}`)
	m.Await(ref, kept)

	// The first release wrote no seed.
	m.remakeTrigger(func() { m.Patch(ref, `metadata: {annotations: {`+v1.AnnotationSeed+`: null}}`) })
	s.await(testbed.Problem(v1.ReasonRandomChanged, "a-out"))
	m.Verify(ref, kept)
}

func TestAnotherTriggersMarksYieldNothingOfItsRandomValues(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	victim := m.servePassword()
	m.put("b", "first")
	own := m.Await(testbed.Secret(s.id, "b-out"))

	s.crash(func() {
		forged := own.DeepCopy()
		annotations := forged.GetAnnotations()
		annotations[v1.AnnotationSeed] = victim.GetAnnotations()[v1.AnnotationSeed]
		annotations[v1.AnnotationOwner] = strings.ReplaceAll(annotations[v1.AnnotationOwner],
			own.GetLabels()[v1.LabelTriggerUID], victim.GetLabels()[v1.LabelTriggerUID])
		forged.SetAnnotations(annotations)
		delete(forged.Object, "data")
		require.NoError(t, m.Cluster.Client.Update(t.Context(), forged))
	})
	m.Await(testbed.RefOf(own), testbed.Has(`data: {password: `+testbed.Text(own, "data", "password")+`}`))
}
