package access_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/downstream/patch"
	"github.com/fleetgen/fleetgen/internal/kube/edits"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

func patching(namespace, kind, name, metadata string) string {
	object := fmt.Sprintf(`{"apiVersion": "v1", "kind": %q, "metadata": {"name": %q, %s}}`, kind, name, metadata)
	return fmt.Sprintf(`generate: [{expression: %q}]`, fmt.Sprintf(`generator.patch(%q, [%s])`, namespace, object))
}

func patchingTrigger(metadata string) string {
	return patching("shop", "ConfigMap", "trigger", metadata)
}

func patchingNamespace(metadata string) string { return patching("", "Namespace", "shop", metadata) }

// another returns a second policy on the same clusters.
func (f *fixture) another(name string, changes ...string) *fixture {
	other := *f
	other.View = new(*f.View)
	other.Policy.Name = name
	other.revise(changes...)
	return &other
}

func (f *fixture) storedTrigger() access.Trigger {
	return asTrigger(memory.ConfigMaps, f.member.Object(memory.ConfigMaps, "shop", "trigger"))
}

// wantedPatch evaluates the stored trigger, which has to want one patch.
func (f *fixture) wantedPatch() *patch.Patch {
	f.t.Helper()
	e, err := f.evaluate(f.storedTrigger())
	require.NoError(f.t, err)
	require.Len(f.t, e.Objects, 1, e.Skipped)
	return f.PatchOf(&e, e.Objects[0])
}

func (f *fixture) write(kind memory.Kind, p *patch.Patch) patch.Report {
	f.t.Helper()
	writer, err := f.PatchWriter(f.t.Context(), kind.GroupVersionResource)
	require.NoError(f.t, err)
	report, err := writer.Write(f.t.Context(), p.Key, patch.Change{Patches: []*patch.Patch{p}}, f.member.Object(kind, p.Key.Name.Namespace, p.Key.Name.Name))
	require.NoError(f.t, err)
	require.NoError(f.t, report.Results[0].Err)
	return report
}

func (f *fixture) patches(kind memory.Kind) (written bool) {
	f.t.Helper()
	return f.write(kind, f.wantedPatch()).Written()
}

func (f *fixture) ownerLabels(kind memory.Kind, namespace, name, key, value string) {
	object := f.member.Object(kind, namespace, name).DeepCopy()
	require.NoError(f.t, unstructured.SetNestedField(object.Object, value, "metadata", "labels", key))
	f.put(f.member, kind, object)
}

func TestPoliciesThatPatchTheTimeOntoWhatTheyReadSettle(t *testing.T) {
	for name, c := range map[string]struct {
		kind            memory.Kind
		namespace, name string
		patching        func(string) string
	}{
		"the trigger":   {memory.ConfigMaps, "shop", "trigger", patchingTrigger},
		"its namespace": {memory.Namespaces, "", "shop", patchingNamespace},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.addTrigger("shop")
			var policies []*fixture
			for _, name := range []string{"first", "second"} {
				policies = append(policies, f.another(name, c.patching(`"annotations": {"`+name+`": namespaceObject.metadata.name + string(time.now())}`)))
			}
			round := func() []bool { return []bool{policies[0].patches(c.kind), policies[1].patches(c.kind)} }
			assert.Equal(t, []bool{true, true}, round())
			assert.Equal(t, []bool{false, false}, round())
			f.ownerLabels(c.kind, c.namespace, c.name, "edited", "yes")
			assert.Equal(t, []bool{true, true}, round())
			assert.Equal(t, []bool{false, false}, round())
		})
	}
}

func TestNamespaceIsSelectedWithoutThePolicysPatch(t *testing.T) {
	f := newFixture(t)
	f.addTrigger("shop")
	f.revise(patchingNamespace(`"labels": {"level": "baseline"}`), `matchConstraints: {namespaceSelector: {matchExpressions: [{key: level, operator: DoesNotExist}]}}`)
	assert.True(t, f.patches(memory.Namespaces))
	assert.False(t, f.patches(memory.Namespaces))
}

func TestListIsSelectedWithoutThePolicysPatch(t *testing.T) {
	f := newFixture(t)
	f.addTrigger("shop")
	f.ownerLabels(memory.ConfigMaps, "shop", "trigger", "state", "new")
	count := func(state string) string {
		return `string(size(resource.List("v1", "configmaps", "shop", {"state": "` + state + `"}).items))`
	}
	f.revise(patchingTrigger(`"labels": {"state": "done", "new": ` + count("new") + `, "done": ` + count("done") + `}`))
	assert.True(t, f.patches(memory.ConfigMaps))
	assert.Equal(t, map[string]string{"state": "done", "new": "1", "done": "0"}, f.wantedPatch().Fields.GetLabels())
}

func TestPolicySeesAnothersFieldsAndTheirSecrecyButNoRecord(t *testing.T) {
	f := newFixture(t)
	f.addTrigger("shop")
	f.revise(patchingNamespace(`"annotations": {"token": random("[a-z]{8}")}`))
	f.patches(memory.Namespaces)
	copied := f.another("copier", patchingTrigger(`"annotations": namespaceObject.metadata.annotations`)).wantedPatch()
	token := f.member.Object(memory.Namespaces, "", "shop").GetAnnotations()["token"]
	assert.Equal(t, map[string]string{"token": token}, copied.Fields.GetAnnotations())
	assert.Equal(t, downstream.Secret, copied.Entry.Secrecy)
}

func TestPatchOfWhatWasReadWaitsForAnEvaluationOfTheOwnersValue(t *testing.T) {
	f := newFixture(t)
	f.addTrigger("shop")
	f.ownerLabels(memory.Namespaces, "", "shop", "image", "one")
	f.revise(patchingNamespace(`"labels": {"image": "mirror-" + namespaceObject.metadata.labels.image}`))
	stale := f.wantedPatch()
	f.write(memory.Namespaces, stale)
	f.ownerLabels(memory.Namespaces, "", "shop", "image", "two")
	assert.True(t, f.write(memory.Namespaces, stale).Results[0].Outdated)
	assert.Equal(t, "mirror-two", f.write(memory.Namespaces, f.wantedPatch()).After.GetLabels()["image"])

	f.revise(patchingNamespace(`"labels": {"image": "fixed"}`))
	assert.Zero(t, f.wantedPatch().Base)
}

func TestReplacedPolicysPatchIsTheNewOnes(t *testing.T) {
	f := newFixture(t)
	f.addTrigger("shop")
	counting := patchingTrigger(`"labels": {"had": string(has(object.metadata.labels))}`)
	f.revise(counting)
	old := f.wantedPatch()
	object := f.write(memory.ConfigMaps, old).After

	found, err := f.another("stranger", counting).Inquire().Inspect(t.Context(), object, []downstream.Key{old.Key}, nil)
	require.NoError(t, err)
	assert.Nil(t, found[0].Marks)
	renamed := f.another("renamed", counting, `replaces: [policy]`)
	renamed.Departed = []string{"policy"}
	found, err = renamed.Inquire().Inspect(t.Context(), object, []downstream.Key{old.Key}, nil)
	require.NoError(t, err)
	assert.NotNil(t, found[0].Marks)

	object = renamed.write(memory.ConfigMaps, renamed.wantedPatch()).After
	assert.Equal(t, "false", object.GetLabels()["had"])
	require.Len(t, patch.Entries(object), 1)
	assert.Equal(t, renamed.Owner(), patch.Entries(object)[0].Owner)
}

func TestPatchIsNoUpdateOfATrigger(t *testing.T) {
	object := &metav1.ObjectMeta{ManagedFields: []metav1.ManagedFieldsEntry{
		{Manager: "kubectl", Time: new(metav1.Unix(10, 0))}, {Manager: downstream.PatchManager, Time: new(metav1.Unix(20, 0))},
	}}
	assert.EqualValues(t, 10, edits.TimesOf(object).Changed)
}
