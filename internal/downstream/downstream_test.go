package downstream

import (
	"testing"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/util/json"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

var us = Owner{Hub: "hub", ClusterID: "here", Policy: "fleetgen.io/GeneratingPolicy//p"}

func object(t *testing.T, text string) *unstructured.Unstructured {
	t.Helper()
	o := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte("{"+text+"}"), &o.Object))
	if o.GetName() == "" {
		o.SetName("x")
	}
	return o
}

func wanted(t *testing.T, marks Marks, text string) *Wanted {
	return Mark(engine.Desired{Object: object(t, text)}, marks)
}

func TestOwnership(t *testing.T) {
	const configMap = "apiVersion: v1, kind: ConfigMap"
	marked := func(marks Marks) *unstructured.Unstructured { return wanted(t, marks, configMap).Object }
	copied := marked(Marks{Owner: us})
	copied.SetName("copy")
	other := Owner{"hub", "here", "fleetgen.io/GeneratingPolicy//other"}
	for name, c := range map[string]struct {
		object                 *unstructured.Unstructured
		never, kyverno, always Ownership
	}{
		"ours":               {marked(Marks{Owner: us}), Ours, Ours, Ours},
		"restored":           {marked(Marks{Owner: Owner{us.Hub, "there", us.Policy}}), Ours, Ours, Ours},
		"a renamed copy":     {copied, Foreign, Foreign, Adoptable},
		"unmarked":           {object(t, configMap), Foreign, Foreign, Adoptable},
		"another policy's":   {marked(Marks{Owner: other}), Foreign, Foreign, Foreign},
		"another's one-shot": {marked(Marks{Owner: other, Released: true, OneShot: true}), Foreign, Foreign, Foreign},
		"another's orphan":   {marked(Marks{Owner: other, Released: true}), Foreign, Foreign, Adoptable},
		"another hub's":      {marked(Marks{Owner: Owner{"other", "here", us.Policy}, Released: true}), Foreign, Foreign, Foreign},
		"Kyverno's": {
			object(t, configMap+", metadata: {labels: {app.kubernetes.io/managed-by: kyverno, generate.kyverno.io/policy-name: p}}"),
			Foreign, Adoptable, Adoptable,
		},
	} {
		require.Equal(t, []Ownership{c.never, c.kyverno, c.always},
			[]Ownership{us.Ownership(c.object, Rules{adopt: ""}), us.Ownership(c.object, Rules{adopt: v1.AdoptKyverno}), us.Ownership(c.object, Rules{adopt: v1.AdoptAlways})}, name)
	}
}

func TestMergeTakesTheBodyAndLeavesWhatIsOthers(t *testing.T) {
	const deployment, role = "apiVersion: apps/v1, kind: Deployment, ", "apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, "
	for name, c := range map[string]struct {
		kind, desired, live, merged string
		ignore                      []string
		drift                       bool
	}{
		"an added field goes":     {deployment, "spec: {a: 1}", "spec: {a: 1, b: 2}", "spec: {a: 1}", nil, true},
		"a filled field stays":    {deployment, "spec: {a: 1}", "spec: {a: 1, replicas: 3}", "spec: {a: 1, replicas: 3}", nil, false},
		"unless it is declared":   {deployment, "spec: {replicas: 1}", "spec: {replicas: 3}", "spec: {replicas: 1}", nil, true},
		"aggregated rules stay":   {role, "aggregationRule: {}, rules: []", "aggregationRule: {}, rules: [a]", "aggregationRule: {}, rules: [a]", nil, false},
		"plain rules do not":      {role, "rules: [a]", "rules: [a, b]", "rules: [a]", nil, true},
		"an ignored field stays":  {role, "data: {a/b: 1}", "data: {a/b: 2}", "data: {a/b: 2}", []string{"/data/a~1b"}, false},
		"or stays away":           {role, "data: {a: 1}", "", "", []string{"/data/a"}, false},
		"or is added":             {role, "", "data: {a: 1}", "data: {a: 1}", []string{"/data/a"}, false},
		"in a list":               {role, "l: [{a: 1}, {a: 1}]", "l: [{a: 2}, {a: 2}]", "l: [{a: 2}, {a: 1}]", []string{"/l/0/a"}, true},
		"in every element":        {role, "l: [{a: 1}, {a: 1}]", "l: [{a: 2}, {a: 3}]", "l: [{a: 2}, {a: 3}]", []string{"/l/*/a"}, false},
		"behind a new element":    {role, "l: [{name: x, a: 1}, {name: z, a: 1}]", "l: [{name: z, a: 2}]", "l: [{name: x, a: 1}, {name: z, a: 2}]", []string{"/l/*/a"}, true},
		"that has no name":        {role, "l: [{id: x, a: 1}, {id: z, a: 1}]", "l: [{id: z, a: 2}]", "l: [{id: x, a: 1}, {id: z, a: 2}]", []string{"/l/*/a"}, true},
		"of another name":         {role, "l: [{name: x, a: 1}]", "l: [{name: z, a: 2}]", "l: [{name: x, a: 1}]", []string{"/l/0/a"}, true},
		"a path through a scalar": {role, "a: 1", "a: {b: 2}", "a: 1", []string{"/a/b"}, true},
	} {
		rules, want, live := RulesOf(&v1.PolicySpec{IgnoreFields: c.ignore}), wanted(t, Marks{Owner: us}, c.kind+c.desired), object(t, c.kind+c.live)
		merged := rules.merge(want, live)
		merged.Object["metadata"] = map[string]any{"name": "x"}
		require.Equal(t, object(t, c.kind+c.merged), merged, name)
		require.Equal(t, object(t, c.kind+c.live), live, "%s: the live object is not modified", name)
		require.Equal(t, c.drift, rules.ownBody(want, live) != want.body(want.Object), name)
	}
}

func TestMetadataThatThePolicyStopsDeclaringGoes(t *testing.T) {
	const kind = "apiVersion: v1, kind: ConfigMap, "
	live := wanted(t, Marks{Owner: us}, kind+"metadata: {labels: {old: a}, finalizers: [a/old]}").Object
	stringMap(live, "labels")["theirs"] = "b"
	live.SetFinalizers([]string{"a/old", "a/theirs"})
	require.NotEqual(t, Content(live, MarksOf(live)), Content(object(t, kind), MarksOf(live)))

	next := wanted(t, Marks{Owner: us}, kind+"metadata: {labels: {new: c}}")
	merged := Rules{}.merge(next, live)
	require.Subset(t, merged.GetLabels(), map[string]string{"new": "c", "theirs": "b"})
	require.NotContains(t, merged.GetLabels(), "old")
	require.Equal(t, []string{"a/theirs"}, merged.GetFinalizers())
	require.Equal(t, next.Content, Content(merged, MarksOf(merged)), "what is others' is no drift")
}

func TestRefusalsAreToldApartByTheirWords(t *testing.T) {
	causeOf := func(messages ...string) refusalCause {
		var errs field.ErrorList
		for _, message := range messages {
			errs = append(errs, field.Invalid(field.NewPath("type"), "immutable", message))
		}
		refused, ofFields := refusalOf(apierrors.NewInvalid(schema.GroupKind{}, "x", errs))
		require.True(t, ofFields)
		require.Equal(t, []string{"type"}, refused.fields)
		return refused.cause
	}
	for _, message := range []string{
		"field is immutable", "may not change once set", "field cannot be modified once set", "field cannot be set once created",
		"field cannot be cleared once set", "item may not be added", "item may not be removed", "failed rule: self == oldSelf",
		"failed rule: oldSelf.size == self.size",
	} {
		assert.Equal(t, fixed, causeOf(message), message)
	}
	assert.Equal(t, grown, causeOf("field is immutable", "field can not be less than status.capacity"))
	assert.Equal(t, unworded, causeOf("is too long"))
	assert.Equal(t, unworded, causeOf("failed rule: self == oldSelf || self == 'done'"))
	assert.Equal(t, unworded, causeOf("field is immutable", "is too long"))
	_, ofFields := refusalOf(apierrors.NewBadRequest("field is immutable"))
	assert.False(t, ofFields)
}

func TestVerdictOnAnAddition(t *testing.T) {
	for name, c := range map[string]struct {
		evidence
		want verdict
	}{
		"admission would add it":               {evidence{setter: byOthers, anew: addsTheSame}, keep},
		"admission stamps it":                  {evidence{setter: withinHubs, anew: addsAny}, keep},
		"someone has changed a stamp":          {evidence{setter: byOthers, anew: addsAny}, remove},
		"someone has changed admission's":      {evidence{setter: byOthers, anew: addsAnother}, restore},
		"under the hub's name":                 {evidence{setter: byHub, anew: addsAnother}, restore},
		"someone has added it":                 {evidence{setter: byOthers, unedited: true}, remove},
		"and has forged managedFields":         {evidence{setter: byNobody}, remove},
		"and has made the object anew for it":  {evidence{setter: byNobody, unedited: true, watched: true}, remove},
		"or admission has stopped adding it":   {evidence{setter: byNobody, unedited: true}, keepAndReport},
		"the default has changed":              {evidence{setter: byNobody, anew: addsAnother, unedited: true}, keep},
		"the default is gone":                  {evidence{setter: byNobody, byPlugin: true, unedited: true}, keep},
		"or an edit is hidden":                 {evidence{setter: byNobody, anew: addsAnother}, keepAndReport},
		"there is no room to ask":              {evidence{setter: byNobody, anew: refusesIt}, keepAndReport},
		"about a field that Kubernetes sets":   {evidence{setter: byNobody, anew: refusesIt, byPlugin: true}, keep},
		"about one that the policy had before": {evidence{setter: byHub, anew: refusesIt}, remove},
	} {
		assert.Equal(t, c.want, c.verdict(), name)
	}
}

func FuzzPointerCarriesOnlyItsField(f *testing.F) {
	f.Add("/spec/l/*/a", `{"spec":{"l":[{"name":"x","a":1}]}}`, `{"spec":{"l":[{"name":"y"},{"name":"x","a":2}]}}`)
	f.Add("/a~1b/~0/0", `{"a/b":{"~":[1]}}`, `{"a/b":{"~":{"0":null}}}`)
	f.Add("//", `{}`, `{"":{"":[]},"metadata":{"managedFields":[{"fieldsV1":{"f:":{"k:{":1}}}]}}`)
	f.Fuzz(func(t *testing.T, pointer, draftJSON, liveJSON string) {
		draft, live := &unstructured.Unstructured{}, &unstructured.Unstructured{}
		if json.Unmarshal([]byte(draftJSON), &draft.Object) != nil || json.Unmarshal([]byte(liveJSON), &live.Object) != nil || draft.Object == nil || live.Object == nil {
			return
		}
		paths, before := parsePaths(pointer), live.DeepCopy()
		for _, how := range []carrying{takeLive, fillIn, fillInApplied} {
			carried := draft.DeepCopy()
			carry(how, paths, carried, live)
			require.Equal(t, digest.Without(draft.Object, paths[0][0]), digest.Without(carried.Object, paths[0][0]))
		}
		carry(takeDraft, paths, draft, live.DeepCopy())
		graft(draft, additionsTo(draft, live, paths))
		require.Equal(t, before, live)
	})
}
