package downstream

import (
	"testing"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/util/yaml"

	v1 "github.com/fleetgen/fleetgen/api/v1"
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

func TestStanding(t *testing.T) {
	const configMap = "apiVersion: v1, kind: ConfigMap"
	marked := func(marks Marks) *unstructured.Unstructured { return wanted(t, marks, configMap).Object }
	copied := marked(Marks{Owner: us})
	copied.SetName("copy")
	other := Owner{"hub", "here", "fleetgen.io/GeneratingPolicy//other"}
	for name, c := range map[string]struct {
		object                 *unstructured.Unstructured
		never, kyverno, always Standing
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
		require.Equal(t, []Standing{c.never, c.kyverno, c.always},
			[]Standing{us.Standing(c.object, ""), us.Standing(c.object, v1.AdoptKyverno), us.Standing(c.object, v1.AdoptAlways)}, name)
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
		"a path through a scalar": {role, "a: 1", "a: {b: 2}", "a: 1", []string{"/a/b"}, true},
	} {
		rules, want, live := RulesOf(&v1.PolicySpec{IgnoreFields: c.ignore}), wanted(t, Marks{Owner: us}, c.kind+c.desired), object(t, c.kind+c.live)
		merged := rules.merge(want, live)
		merged.Object["metadata"] = map[string]any{"name": "x"}
		require.Equal(t, object(t, c.kind+c.merged), merged, name)
		require.Equal(t, object(t, c.kind+c.live), live, "%s: the live object is not modified", name)
		require.Equal(t, c.drift, rules.ownBody(want, live) != body(want.Object), name)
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

func TestOnlyImmutabilityCountsAsImmutable(t *testing.T) {
	invalid := func(errs ...*field.Error) error { return apierrors.NewInvalid(schema.GroupKind{}, "x", errs) }
	immutable := field.Invalid(field.NewPath("type"), "a", "field is immutable")
	require.Equal(t, []string{"type"}, immutableFields(invalid(immutable)))
	require.Empty(t, immutableFields(invalid(immutable, field.Required(field.NewPath("data"), ""))))
	require.Empty(t, immutableFields(invalid(field.Invalid(field.NewPath("name"), "immutable", "is too long"))))
	require.Empty(t, immutableFields(apierrors.NewBadRequest("field is immutable")))
}
