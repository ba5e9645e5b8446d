package downstream_test

import (
	"crypto/rand"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// inject adds to a pod template in each way that admission does: a field, a key, an element of a keyed and of an atomic
// list, something inside an element, and a value that is never the same.
func inject(o *testbed.Object) {
	pod := podSpec(o)
	pod["priorityClassName"], pod["hostname"] = "admitted", fmt.Sprintf("h%x", rand.Text()[:8])
	pod["nodeSelector"] = map[string]any{"pool": "batch"}
	tolerations, _ := pod["tolerations"].([]any)
	pod["tolerations"] = append(tolerations, map[string]any{"key": "admitted", "operator": "Exists"})
	containers := pod["containers"].([]any)
	containers[0].(map[string]any)["env"] = []any{map[string]any{"name": "PROXY", "value": "on"}}
	pod["containers"] = append([]any{map[string]any{"name": "sidecar", "image": "theirs"}}, containers...)
}

// redeclare has the policy want another version of the object.
func (k *kept) redeclare(document string) { k.wanted = k.keep(document).wanted }

func whatAdmissionAddsToANewObjectStays(s *site) {
	s.Mutate(s.id, func(o *testbed.Object, created bool) {
		if created {
			inject(o)
		}
	})
	document := fmt.Sprintf(deployment, "a")
	k := s.keep(document)
	admitted := podSpec(k.sync().After)
	k.restart()
	k.syncQuietly()
	for i, meanwhile := range []func(){func() {}, k.restart} {
		s.Patch(k.ref, `spec: {minReadySeconds: 9}`)
		meanwhile()
		assert.Equal(s, admitted, podSpec(k.sync().After), "after a repair")

		k.redeclare(fmt.Sprintf("%s\n\t  revisionHistoryLimit: %d", document, i+1))
		meanwhile()
		edited := k.sync().After
		assert.Equal(s, admitted, podSpec(edited), "after an edit")
		assert.EqualValues(s, i+1, testbed.Field(edited, "spec", "revisionHistoryLimit"))
	}
}

func whatAdmissionAddsInsideAnAtomicListSurvivesAnEdit(s *site) {
	s.Mutate(s.id, func(o *testbed.Object, created bool) {
		if created {
			podSpec(o)["tolerations"].([]any)[0].(map[string]any)["effect"] = "NoSchedule"
		}
	})
	document := fmt.Sprintf(deployment, "a")
	k := s.keep(document)
	admitted := podSpec(k.sync().After)
	k.redeclare(document + "\n\t  revisionHistoryLimit: 1")
	assert.Equal(s, admitted, podSpec(k.sync().After))
}

const job = `
	apiVersion: batch/v1
	kind: Job
	metadata: {name: %s}
	spec:
	  ttlSecondsAfterFinished: 5
	  template:
	    spec:
	      restartPolicy: Never
	      tolerations: [{key: ours, operator: Exists}]
	      containers: [{name: main, image: ours}]`

func jobThatAdmissionChangedIsNotReplaced(s *site) {
	s.spec.RecreateOnImmutable = true
	s.Mutate(s.id, func(o *testbed.Object, created bool) {
		switch {
		case !created:
		case o.GetLabels()["change"] == "":
			inject(o)
		default:
			thefts["value"].take(o)
		}
	})
	added := s.keep(fmt.Sprintf(job, "added"))
	assert.Nil(s, testbed.Field(added.sync().After, "spec", "ttlSecondsAfterFinished"))
	added.restart()
	added.syncQuietly()

	changed := s.keep(fmt.Sprintf(job, "changed, labels: {change: image}"))
	changed.sync(thefts["value"].field)
	changed.restart()
	changed.syncQuietly(thefts["value"].field)
}

// forgeries are ways to edit an object and leave no trace in managedFields.
var forgeries = map[string]func(entries []metav1.ManagedFieldsEntry) []metav1.ManagedFieldsEntry{
	"plain": func(entries []metav1.ManagedFieldsEntry) []metav1.ManagedFieldsEntry { return entries },
	"wiped": func([]metav1.ManagedFieldsEntry) []metav1.ManagedFieldsEntry { return []metav1.ManagedFieldsEntry{{}} },
	"dropped": func(entries []metav1.ManagedFieldsEntry) []metav1.ManagedFieldsEntry {
		return slices.DeleteFunc(entries, func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager != v1.ManagedBy })
	},
}

func (k *kept) forge(edit, how string) {
	k.Patch(k.ref, edit)
	object := k.Verify(k.ref)
	object.SetManagedFields(forgeries[how](object.GetManagedFields()))
	require.NoError(k, k.Cluster.Client.Update(k.Context(), object, client.FieldOwner("tenant")))
}

func noEditPassesForAdmissions(s *site) {
	if s.spec.UseServerSideApply { // under which additions stay
		return
	}
	s.Mutate(s.id, func(o *testbed.Object, created bool) {
		if created && o.GetKind() == "ConfigMap" {
			_ = unstructured.SetNestedField(o.Object, "admitted", "data", "theirs")
		}
	})
	for how := range forgeries {
		for name, restarts := range map[string]bool{how + "-down": true, how + "-up": false} {
			policy := s.keep(`{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: ` + name + `}, spec: {podSelector: {}}}`)
			data := s.keep(`{apiVersion: v1, kind: ConfigMap, metadata: {name: ` + name + `}, data: {a: b}}`)
			for k, edit := range map[*kept]string{policy: `spec: {ingress: [{}]}`, data: `data: {hidden: edit}`} {
				original := k.sync().After
				k.forge(edit, how)
				if restarts {
					k.restart()
				}
				repaired := k.sync().After
				assert.Equal(s, original.Object["spec"], repaired.Object["spec"], name)
				assert.Equal(s, original.Object["data"], repaired.Object["data"], name)
			}
		}
	}
	edited := s.keep(`{apiVersion: v1, kind: ConfigMap, data: {a: b}}`)
	edited.sync()
	s.Patch(edited.ref, `data: {theirs: edited}`)
	assert.Equal(s, "admitted", testbed.Field(edited.sync().After, "data", "theirs"))

	hidden := s.keep(`{apiVersion: v1, kind: ConfigMap, metadata: {name: hidden}, data: {a: b}}`)
	hidden.sync()
	hidden.forge(`data: {theirs: edited}`, "dropped")
	assert.Equal(s, []string{"data.theirs"}, hidden.sync().Incomplete.Unexplained)
}

func whatNobodyVouchesForIsKeptAndReported(s *site) {
	if s.spec.UseServerSideApply { // which does not touch it
		return
	}
	var ended atomic.Bool
	s.spec.RecreateOnImmutable = true
	s.Mutate(s.id, func(o *testbed.Object, created bool) {
		if created && !ended.Load() {
			podSpec(o)["priorityClassName"] = "admitted"
		}
	})
	k := s.keep(fmt.Sprintf(job, "a"))
	k.sync()
	ended.Store(true)
	k.restart()
	for range 2 {
		outcome := k.sync()
		assert.False(s, outcome.Written())
		assert.ErrorContains(s, outcome.Incomplete, "holds spec.template.spec.priorityClassName, which the policy does not declare")
	}
	ended.Store(false)
	assert.Nil(s, k.sync().Incomplete)
}

func defaultedLimitsCostNoDryRun(s *site) {
	const limits = `{apiVersion: v1, kind: LimitRange, spec: {limits: [{type: Container, max: {cpu: "%d"}, min: {memory: 1Mi}}]}}`
	k := s.keep(fmt.Sprintf(limits, 1))
	k.sync()
	k.redeclare(fmt.Sprintf(limits, 2))
	before := s.requests.Load()
	k.sync()
	assert.Equal(s, before+1, s.requests.Load())
	s.Verify(k.ref, testbed.Has(`spec: {limits: [{default: {cpu: "2"}, defaultRequest: {cpu: "2", memory: 1Mi}}]}`))
}
