package downstream_test

import (
	"crypto/rand"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/pkg/engine"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestWriter(t *testing.T) {
	cluster := testbed.NewCluster(t, testbed.ClusterOptions{})
	for name, test := range map[string]func(*site){
		"normalised":       normalisedObjectsAreComplete,
		"defaults":         knownDefaultsAreTheServers,
		"atomic":           additionsInsideAtomicFieldsAreRemoved,
		"plain-status":     declaredStatusIsKeptLikeAnyField,
		"pruned":           prunedFieldIsWrittenOnceTheCRDHasIt,
		"unknown":          objectWithAnUnknownFieldIsNotWritten,
		"admission":        whatAdmissionTakesIsReportedUntilItCanBeWritten,
		"create-only":      whatAdmissionTakesOnlyFromACreateIsPutBackAtOnce,
		"update-only":      markThatAnUpdateLosesIsReported,
		"immutable":        overriddenImmutableFieldIsNoReasonToReplace,
		"additions":        whatAdmissionAddsIsNotReported,
		"one-shot":         oneShotObjectGetsItsMarksAndNoReport,
		"edited-marks":     editedMarksAreDriftUnlessAHubWroteThem,
		"strangers-object": unmarkedMemoryCoversNoOtherObject,
		"admitted":         whatAdmissionAddsToANewObjectStays,
		"admitted-within":  whatAdmissionAddsInsideAnAtomicListSurvivesAnEdit,
		"limits":           defaultedLimitsCostNoDryRun,
		"admitted-job":     jobThatAdmissionChangedIsNotReplaced,
		"hidden-edit":      noEditPassesForAdmissions,
		"admission-ends":   whatNobodyVouchesForIsKeptAndReported,
		"filled-in":        whatTheServerFilledInStaysAtAnyDepth,
		"neighbours":       neighboursAreNotFought,
		"stuck":            fieldThatCannotChangeBlocksNoOther,
		"binding":          bindingThatCannotChangeGrantsNothingNew,
		"unadoptable":      whatCannotBeMadeRightIsNotAdopted,
		"headless":         headlessServiceIsReported,
		"clash":            fieldsThatExcludeEachOtherConverge,
		"no-room":          objectThatIsInItsOwnWayIsAdopted,
	} {
		for mode, serverSide := range map[string]bool{"update": false, "apply": true} {
			t.Run(name+"-"+mode, func(t *testing.T) {
				t.Parallel()
				test(newSite(t, cluster, name+"-"+mode, serverSide))
			})
		}
	}
}

func normalisedObjectsAreComplete(s *site) {
	documents, err := os.ReadFile("testdata/normalised.yaml")
	require.NoError(s, err)
	for _, k := range s.keepAll(string(documents)) {
		before := s.requests.Load()
		k.sync()
		k.sync()
		assert.Equal(s, before+1, s.requests.Load(), "requests for %s", k.ref)
		k.restart()
		assert.False(s, k.sync().Written(), k.ref)
		comparison := k.writer.Compare(k.wanted, s.Verify(k.ref), nil)
		assert.LessOrEqual(s, comparison.Likeness, downstream.Undecided, "%s %s", k.ref, comparison.Detail)
	}
}

func knownDefaultsAreTheServers(s *site) {
	const rbac = "apiVersion: rbac.authorization.k8s.io/v1, kind: "
	const binding = `roleRef: {kind: ClusterRole, name: none}, subjects: [{kind: User, name: a}, {kind: Group, name: b}, {kind: ServiceAccount, name: c, namespace: d}]`
	for _, document := range []string{
		`{apiVersion: v1, kind: ConfigMap, data: {}}`,
		`{apiVersion: v1, kind: Namespace, metadata: {name: $ID-other}}`,
		`{apiVersion: v1, kind: ResourceQuota, spec: {hard: {memory: 1024Mi, cpu: 0.5}}}`,
		`{apiVersion: v1, kind: ServiceAccount}`,
		`{apiVersion: v1, kind: Secret, data: {a: Yg==}}`,
		`{apiVersion: v1, kind: LimitRange, spec: {limits: [{type: Container, max: {cpu: 2}, min: {memory: 1Mi}, default: {ephemeral-storage: 1Gi}}, {type: Pod, max: {cpu: 4}}]}}`,
		`{apiVersion: policy/v1, kind: PodDisruptionBudget, spec: {minAvailable: 1, selector: {}}}`,
		`{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, spec: {ingress: [{ports: [{port: 80}]}], egress: [{ports: [{port: 53, protocol: UDP}, {}]}]}}`,
		`{` + rbac + `Role, rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]}`,
		`{` + rbac + `ClusterRole, rules: []}`,
		`{` + rbac + `RoleBinding, ` + binding + `}`,
		`{` + rbac + `ClusterRoleBinding, ` + binding + `}`,
	} {
		k := s.keep(document)
		byHand := k.wanted.Object.DeepCopy()
		byHand.SetLabels(nil)
		byHand.SetAnnotations(nil)
		require.NoError(s, s.Cluster.Client.Create(s.Context(), byHand))
		comparison := k.writer.Compare(k.wanted, byHand, nil)
		assert.Equal(s, downstream.Compliant, comparison.Likeness, "%s %s", k.ref, comparison.Detail)
	}
}

// defineWidgets installs the site's own CRD, whose spec has these properties.
func (s *site) defineWidgets(properties string) {
	s.Apply(fmt.Sprintf(`
		apiVersion: apiextensions.k8s.io/v1
		kind: CustomResourceDefinition
		metadata: {name: widgets.%[1]s.example.com}
		spec:
		  group: %[1]s.example.com
		  scope: Namespaced
		  names: {plural: widgets, kind: Widget}
		  versions:
		  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {%[2]s}},
		      status: {type: object, additionalProperties: {type: string}}}}}}`,
		s.id, properties))
}

const widget = "apiVersion: $ID.example.com/v1\nkind: Widget\n"

func additionsInsideAtomicFieldsAreRemoved(s *site) {
	s.defineWidgets(`other: {type: string}, list: {type: array, items: {type: object, additionalProperties: {type: string}}},
		    map: {type: object, x-kubernetes-map-type: atomic, additionalProperties: {type: string}}`)
	policy := s.keep(`{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, spec: {podSelector: {}, ingress: [{from: [{podSelector: {}}]}]}}`)
	custom := s.keep(widget + `spec: {list: [{a: b}], map: {a: b}}`)
	for _, c := range []struct {
		*kept
		edit string
	}{
		{policy, `spec: {ingress: [{from: [{podSelector: {}, namespaceSelector: {}}]}]}`},
		{policy, `spec: {podSelector: {matchLabels: {only: this}}}`},
		{custom, `spec: {list: [{a: b, c: d}]}`},
		{custom, `spec: {map: {c: d}}`},
	} {
		for _, meanwhile := range []func(){func() {}, c.restart} {
			original := c.sync().After
			s.Patch(c.ref, c.edit)
			meanwhile()
			assert.Equal(s, original.Object["spec"], c.sync().After.Object["spec"], c.edit)
		}
	}
	if s.spec.UseServerSideApply {
		s.Patch(custom.ref, `spec: {other: theirs}`)
		custom.syncQuietly()
		custom.restart()
		custom.syncQuietly()
	}
}

func declaredStatusIsKeptLikeAnyField(s *site) {
	s.defineWidgets(`size: {type: string}`)
	k := s.keep(widget + `status: {state: open}`)
	k.sync()
	for _, meanwhile := range []func(){func() {}, k.restart} {
		edited := s.Patch(k.ref, `status: {state: closed}`)
		meanwhile()
		assert.Equal(s, downstream.Different, k.writer.Compare(k.wanted, edited, nil).Likeness)
		k.sync()
		s.Verify(k.ref, testbed.Has(`status: {state: open}`))
		k.syncQuietly()
	}

	silent := s.keep(widget + `spec: {size: large}`)
	silent.sync()
	s.Verify(k.ref, testbed.Has(`status: null`))
	s.Patch(k.ref, `{spec: {size: small}, status: {state: theirs}}`)
	silent.sync()
	s.Verify(k.ref, testbed.Has(`{spec: {size: large}, status: {state: theirs}}`))
}

func objectWithAnUnknownFieldIsNotWritten(s *site) {
	s.spec.Adopt, s.spec.RecreateOnImmutable = v1.AdoptAlways, true
	s.defineWidgets(`size: {type: string}`)
	const policy = `{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, spec: {podSelector: {}, ingress: [{%s}]}}`
	for field, c := range map[string]struct{ misspelt, without string }{
		"spec.ingress[0].form": {fmt.Sprintf(policy, "form: [], prots: []"), fmt.Sprintf(policy, "")},
		"spec.colour":          {widget + `spec: {size: large, colour: red}`, widget + `spec: {size: large}`},
		"metadata.lables":      {`{apiVersion: v1, kind: ConfigMap, metadata: {lables: {a: b}}}`, `{apiVersion: v1, kind: ConfigMap}`},
	} {
		k := s.keep(c.misspelt)
		isRefused := func() {
			var unknown *downstream.UnknownFieldError
			_, err := k.trySync()
			require.ErrorAs(s, err, &unknown)
			assert.Subset(s, []string{field, "spec.ingress[0].prots"}, unknown.Fields)
		}
		isRefused()
		s.VerifyAbsent(k.ref)

		// An earlier release wrote the object without the field.
		earlier := s.keep(c.without).sync().After
		isRefused()
		s.Verify(k.ref, testbed.Unchanged(earlier))
	}
}

func prunedFieldIsWrittenOnceTheCRDHasIt(s *site) {
	s.source = &engine.Source{UID: "source"}
	const old = `size: {type: string}, list: {type: array, items: {type: object, properties: {a: {type: string}%s}}}`
	s.defineWidgets(fmt.Sprintf(old, ""))
	all := s.keepAll(widget + `
		metadata: {name: text}
		spec: {size: large, colour: red}
		---
		` + widget + `
		metadata: {name: zero}
		spec: {list: [{a: b, shiny: false}]}`)
	for i, field := range []string{"spec.colour", "spec.list[0].shiny"} {
		if s.spec.UseServerSideApply {
			_, err := all[i].trySync()
			require.ErrorContains(s, err, "not declared in schema", "an apply is refused, not pruned")
			continue
		}
		all[i].sync(field)
		all[i].syncQuietly(field)
		all[i].restart()
		all[i].syncQuietly(field)
	}

	s.defineWidgets(fmt.Sprintf(old, ", shiny: {type: boolean}") + ", colour: {type: string}")
	for _, k := range all {
		testbed.Eventually(s, func() error {
			if outcome, err := k.trySync(); err != nil || outcome.Incomplete != nil {
				return fmt.Errorf("still %v, %v", outcome.Incomplete, err) //nolint:errorlint // either may be nil
			}
			return nil
		})
		assert.Equal(s, k.wanted.Object.Object["spec"], s.Verify(k.ref).Object["spec"])
	}
}

const deployment = `
	apiVersion: apps/v1
	kind: Deployment
	metadata: {name: %s, labels: {team: ""}, annotations: {note: ours}}
	spec:
	  minReadySeconds: 5
	  selector: {matchLabels: {app: a}}
	  template:
	    metadata: {labels: {app: a}}
	    spec:
	      automountServiceAccountToken: false
	      tolerations: [{key: first, operator: Exists}, {key: second, operator: Exists}]
	      containers: [{name: main, image: ours}]`

type theft struct {
	field string
	take  func(*testbed.Object)
}

func removing(path ...string) theft {
	return theft{strings.Join(path, "."), func(o *testbed.Object) { unstructured.RemoveNestedField(o.Object, path...) }}
}

func podSpec(o *testbed.Object) map[string]any {
	return testbed.Field(o, "spec", "template", "spec").(map[string]any)
}

// thefts are ways in which admission takes something from a deployment, by the deployment's name.
var thefts = map[string]theft{
	"hub-label":    removing("metadata", "labels", v1.LabelHub),
	"policy-label": removing("metadata", "labels", v1.LabelPolicy),
	"owner":        removing("metadata", "annotations", v1.AnnotationOwner),
	"label":        removing("metadata", "labels", "team"),
	"annotation":   removing("metadata", "annotations", "note"),
	"flag":         removing("spec", "template", "spec", "automountServiceAccountToken"),
	"element": {"spec.template.spec.tolerations[0]", func(o *testbed.Object) {
		tolerations := podSpec(o)["tolerations"].([]any)
		podSpec(o)["tolerations"] = tolerations[len(tolerations)-1:]
	}},
	"value": {"spec.template.spec.containers[0].image", func(o *testbed.Object) {
		podSpec(o)["containers"].([]any)[0].(map[string]any)["image"] = "mirror"
	}},
}

func whatAdmissionTakesIsReportedUntilItCanBeWritten(s *site) {
	var lifted atomic.Bool
	s.Mutate(s.id, func(o *testbed.Object, _ bool) {
		_ = unstructured.SetNestedField(o.Object, rand.Text(), "metadata", "annotations", "stamp")
		if !lifted.Load() {
			thefts[o.GetName()].take(o)
		}
	})
	for name, theft := range thefts {
		lifted.Store(false)
		k := s.keep(fmt.Sprintf(deployment, name))
		k.sync(theft.field)
		k.syncQuietly(theft.field)

		s.Patch(k.ref, `spec: {minReadySeconds: 9}`)
		assert.False(s, k.sync(theft.field).Completed)
		s.Verify(k.ref, testbed.Has(`spec: {minReadySeconds: 5}`))

		if name != "owner" { // without which the object is then a stranger's
			k.restart()
			assert.False(s, k.sync(theft.field).Written(), name)
			k.syncQuietly(theft.field)
		}
		lifted.Store(true)
		assert.True(s, k.sync().Completed, name)
		k.syncQuietly()
	}
}

func whatAdmissionTakesOnlyFromACreateIsPutBackAtOnce(s *site) {
	s.Mutate(s.id, func(o *testbed.Object, created bool) {
		if created {
			thefts[o.GetName()].take(o)
		}
	})
	for name := range thefts {
		k := s.keep(fmt.Sprintf(deployment, name))
		outcome := k.sync()
		assert.Nil(s, outcome.Before)
		assert.Equal(s, k.wanted.Object.GetLabels(), s.Verify(k.ref, testbed.Unchanged(outcome.After)).GetLabels())
		k.restart()
		k.syncQuietly()
	}
}

func markThatAnUpdateLosesIsReported(s *site) {
	theft := thefts["hub-label"]
	s.Mutate(s.id, func(o *testbed.Object, created bool) {
		if !created {
			theft.take(o)
		}
	})
	s.keep(`{apiVersion: v1, kind: ConfigMap, data: {a: first}}`).sync()
	changed := s.keep(`{apiVersion: v1, kind: ConfigMap, data: {a: second}}`)
	changed.sync(theft.field)
	changed.syncQuietly(theft.field)
}

func overriddenImmutableFieldIsNoReasonToReplace(s *site) {
	s.spec.RecreateOnImmutable = true
	s.Mutate(s.id, func(o *testbed.Object, created bool) {
		if created {
			o.Object["type"] = "example.com/theirs"
			thefts["hub-label"].take(o)
		}
	})
	k := s.keep(`{apiVersion: v1, kind: Secret, type: example.com/ours}`)
	k.sync("type")
	k.syncQuietly("type")
}

func whatAdmissionAddsIsNotReported(s *site) {
	s.spec.IgnoreFields = []string{"/spec/minReadySeconds", "/spec/template/spec/containers/*/image"}
	s.Mutate(s.id, func(o *testbed.Object, _ bool) {
		thefts["value"].take(o)
		unstructured.RemoveNestedField(o.Object, "spec", "minReadySeconds")
		podSpec(o)["containers"] = append([]any{map[string]any{"name": "sidecar", "image": "theirs"}}, podSpec(o)["containers"].([]any)...)
	})
	k := s.keep(fmt.Sprintf(deployment, "a"))
	k.sync()
	k.syncQuietly()
}

func oneShotObjectGetsItsMarksAndNoReport(s *site) {
	s.marks.OneShot, s.marks.Released = true, true
	s.Mutate(s.id, func(o *testbed.Object, created bool) {
		delete(o.Object, "data")
		if created {
			o.SetLabels(nil)
			o.SetAnnotations(nil)
		}
	})
	k := s.keep(`{apiVersion: v1, kind: ConfigMap, data: {a: b}}`)
	k.sync()
	stored := s.Verify(k.ref, testbed.Has(`metadata: {labels: {fleetgen.io/hub: hub}}`))
	assert.NotNil(s, downstream.MarksOf(stored))
}

func unmarkedMemoryCoversNoOtherObject(s *site) {
	theft := thefts["owner"]
	s.Mutate(s.id, func(o *testbed.Object, _ bool) { theft.take(o) })
	k := s.keep(`{apiVersion: v1, kind: ConfigMap, data: {a: ours}}`)
	k.sync(theft.field)
	s.Delete(k.ref)
	require.NoError(s, s.Cluster.ApplyObjects(s.Context(), k.ref.Object()))
	_, err := k.trySync()
	require.ErrorAs(s, err, new(*downstream.ConflictError))
}

func editedMarksAreDriftUnlessAHubWroteThem(s *site) {
	const document = `{apiVersion: v1, kind: ConfigMap, data: {a: ours}}`
	s.marks.Installation, s.marks.Random = "first", "key"
	k := s.keep(document)
	original := k.sync().After
	edited := func(old, next string) string {
		return fmt.Sprintf(`{annotations: {%s: %q}}`, v1.AnnotationOwner, strings.Replace(original.GetAnnotations()[v1.AnnotationOwner], old, next, 1))
	}
	for _, metadata := range []string{
		`{annotations: null}`, `{annotations: null, labels: null}`, edited("{", "garbled"), edited("//p", "//other"),
		edited(`"hub":"hub"`, `"hub":"other"`), edited(`"key"`, `"other"`), edited("{", `{"released":true,`),
	} {
		s.Patch(k.ref, `{data: {a: edited}, metadata: `+metadata+`}`)
		repaired := k.sync().After
		assert.Equal(s, original.GetAnnotations(), repaired.GetAnnotations(), metadata)
		s.Verify(k.ref, testbed.SameAs(original), testbed.Has(`{data: {a: ours}, metadata: {labels: {fleetgen.io/hub: hub}}}`))
	}

	s.marks.Policy, s.spec.Replaces = "fleetgen.io/GeneratingPolicy//heir", []string{"p"}
	inherited := s.keep(document).sync().After
	_, err := k.trySync()
	require.ErrorAs(s, err, new(*downstream.ConflictError))
	s.Verify(k.ref, testbed.Unchanged(inherited))
}
