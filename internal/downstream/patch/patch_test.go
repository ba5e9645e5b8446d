package patch

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/yaml"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/downstream"
)

// subject is an object that patches come to and go from, with nothing carried over but the object.
type subject struct {
	*testing.T
	key    downstream.Key
	object *unstructured.Unstructured
}

func parse(t *testing.T, fields string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte("{"+fields+"}"), &object.Object))
	object.SetName("it")
	return object
}

func given(t *testing.T, fields string) *subject { return &subject{T: t, object: parse(t, fields)} }

func (s *subject) sheet() *Sheet { return Open(s.key, s.object, []byte("key")) }

// Policies are the older, the earlier their names sort.
func owner(policy string) downstream.Owner {
	return downstream.Owner{Hub: "hub", Policy: "g/k//" + policy}
}

func (s *subject) merge(policy string, id uint64, fields string) Merged {
	sheet := s.sheet()
	merged, err := sheet.Merge(&Patch{
		Key: s.key, Fields: parse(s.T, fields), Entry: Entry{Owner: owner(policy), ID: id, Since: [2]int64{int64(policy[0])}},
		ListKeys: func(path []string) (map[string]any, error) {
			if strings.Join(path, ".") == "ports" {
				return map[string]any{"port": nil, "protocol": "TCP"}, nil
			}
			return map[string]any{}, nil
		},
	})
	require.NoError(s, err)
	s.object = sheet.Close()
	return merged
}

func (s *subject) withdraw(policy string, id uint64) {
	sheet := s.sheet()
	if entry := sheet.Entry(owner(policy), id); entry != nil {
		sheet.Withdraw(entry, Fields)
	}
	s.object = sheet.Close()
}

func (s *subject) is(fields string) {
	s.Helper()
	bare := s.object.DeepCopy()
	bare.SetAnnotations(nil)
	require.Equal(s, parse(s.T, fields), bare)
}

func TestPatchIsMergedAndTakenBackExactly(t *testing.T) {
	const quota, pod = `apiVersion: v1, kind: ResourceQuota, spec: {hard: `, `apiVersion: v1, kind: Pod, spec: `
	for name, test := range map[string]struct{ before, patch, after string }{
		"a new map":        {`a: 1`, `data: {x: v}`, `a: 1, data: {x: v}`},
		"another value":    {`data: {x: old, k: 1}`, `data: {x: new, k: 2}`, `data: {x: new, k: 2}`},
		"false":            {`mount: true`, `mount: false`, `mount: false`},
		"by name":          {`l: [{name: own}]`, `l: [{name: ours}, {name: own}]`, `l: [{name: own}, {name: ours}]`},
		"within one":       {`l: [{name: app, image: i}]`, `l: [{name: app, env: [{name: A, value: b}]}]`, `l: [{name: app, image: i, env: [{name: A, value: b}]}]`},
		"a namesake":       {`l: [{name: a, namespace: x}]`, `l: [{name: a, namespace: z}]`, `l: [{name: a, namespace: x}, {name: a, namespace: z}]`},
		"by key":           {`ports: [{port: 53, protocol: UDP, name: a}]`, `ports: [{port: 53, name: a}]`, `ports: [{port: 53, protocol: UDP, name: a}, {port: 53, protocol: TCP, name: a}]`},
		"by equality":      {`l: [{key: a, effect: x}]`, `l: [{key: a}]`, `l: [{key: a, effect: x}, {key: a}]`},
		"scalars":          {`l: [a, b]`, `l: [b, c, c]`, `l: [a, b, c]`},
		"a new list":       {`a: 1`, `l: [1]`, `a: 1, l: [1]`},
		"a stored amount":  {quota + `{cpu: 500m}}`, quota + `{cpu: 0.5, memory: 1024Mi}}`, quota + `{cpu: 500m, memory: 1Gi}}`},
		"a custom amount":  {`limits: {cpu: 500m}`, `limits: {cpu: "0.5"}`, `limits: {cpu: "0.5"}`},
		"an omitted false": {pod + `{hostPID: true}`, pod + `{hostPID: false, enableServiceLinks: false}`, pod + `{enableServiceLinks: false}`},
		"no amount at all": {`spec: {version: "1.10"}`, `spec: {version: "1.1"}`, `spec: {version: "1.1"}`},
	} {
		t.Run(name, func(t *testing.T) {
			s := given(t, test.before)
			assert.NotEmpty(t, s.merge("p", 1, test.patch).Changed)
			s.is(test.after)
			patched := s.object
			assert.Empty(t, s.merge("p", 1, test.patch).Changed)
			assert.Equal(t, patched, s.object)
			s.withdraw("p", 1)
			assert.Equal(t, parse(t, test.before), s.object)
		})
	}
}

func TestWhatIsInPlaceLeavesNoRecord(t *testing.T) {
	s := given(t, `l: [{name: a}], data: {x: v}`)
	s.merge("p", 1, `l: [{name: a}], data: {x: v}`)
	assert.Empty(t, s.object.GetAnnotations())
}

func TestEditedPatchLeavesItsPredecessorOnlyWhatItDrops(t *testing.T) {
	s := given(t, `data: {x: own}`)
	s.merge("p", 1, `data: {x: first, z: dropped}`)
	s.merge("p", 2, `data: {x: second}`)
	s.is(`data: {x: second, z: dropped}`)
	s.withdraw("p", 1)
	s.is(`data: {x: second}`)
	s.merge("p", 3, `data: {x: third}`)
	assert.Len(t, Entries(s.object), 1)
	s.withdraw("p", 3)
	s.is(`data: {x: own}`)
}

func TestSharedEditStaysUntilItsLastPatchGoes(t *testing.T) {
	s := given(t, `a: 1`)
	s.merge("p", 1, `l: [{name: x}]`)
	s.merge("q", 1, `l: [{name: x}, {name: z}]`)
	sheet := s.sheet()
	assert.Equal(t, "q", sheet.Keeper(sheet.Entry(owner("p"), 1)))
	s.withdraw("p", 1)
	s.is(`a: 1, l: [{name: x}, {name: z}]`)
	s.withdraw("q", 1)
	s.is(`a: 1`)
}

func TestOlderPolicyWinsAField(t *testing.T) {
	s := given(t, `data: {x: own}`)
	require.NoError(t, s.merge("young", 1, `data: {x: young, z: kept}`).Conflict)
	require.NoError(t, s.merge("old", 1, `data: {x: old}`).Conflict)
	require.ErrorContains(t, s.merge("young", 1, `data: {x: young, z: kept}`).Conflict, "policy old")
	s.is(`data: {x: old, z: kept}`)
	s.withdraw("old", 1)
	s.is(`data: {x: own, z: kept}`)
}

func TestOwnersLaterEditsOutliveAWithdrawal(t *testing.T) {
	s := given(t, `l: [{key: a, effect: x}]`)
	s.merge("p", 1, `data: {x: ours}, l: [{key: a}]`)
	edited := parse(t, `data: {x: theirs, z: too}, l: [{key: a, effect: x}, {key: a, operator: Equal}]`) // the server has added a default
	edited.SetAnnotations(s.object.GetAnnotations())
	s.object = edited
	s.withdraw("p", 1)
	s.is(`data: {x: theirs, z: too}, l: [{key: a, effect: x}]`)
}

func TestRecordHoldsNoValueOfASecret(t *testing.T) {
	s := given(t, `data: {x: b2xk}`)
	s.key.Resource = schema.GroupResource{Resource: "secrets"}
	s.merge("p", 1, `data: {x: bmV3}`)
	assert.NotRegexp(t, "b2xk|bmV3", s.object.GetAnnotations()[v1.AnnotationPatches])
	s.withdraw("p", 1)
	s.is(`data: {x: bmV3}`)
}

func TestForgedOrCopiedRecordRestoresNothing(t *testing.T) {
	for _, tamper := range []func(*subject){
		func(s *subject) {
			s.object.SetAnnotations(map[string]string{v1.AnnotationPatches: strings.Replace(s.object.GetAnnotations()[v1.AnnotationPatches], "view", "admin", 1)})
		},
		func(s *subject) { s.key.Name.Namespace = "another" },
	} {
		s := given(t, `role: view`)
		s.merge("p", 1, `role: edit`)
		tamper(s)
		s.withdraw("p", 1)
		s.is(`role: edit`)
	}
}

func TestSecretValueStaysMarkedForAsLongAsItIsInTheObject(t *testing.T) {
	for name, c := range map[string]struct {
		oneShot bool
		end     Extent
		want    downstream.Secrecy
	}{
		"withdrawn": {false, Fields, downstream.Public},
		"orphaned":  {false, Nothing, downstream.Secret},
		"one-shot":  {true, Fields, downstream.Secret},
	} {
		s := given(t, `data: {x: own}`)
		sheet := s.sheet()
		_, err := sheet.Merge(&Patch{Fields: parse(t, `data: {x: password}`), Entry: Entry{Owner: owner("p"), ID: 1, OneShot: c.oneShot, Secrecy: downstream.Secret}})
		require.NoError(t, err)
		s.object = sheet.Close()
		assert.Equal(t, downstream.Secret, downstream.SecrecyOf(s.object), name)

		sheet = s.sheet()
		if entry := sheet.Entry(owner("p"), 1); entry != nil {
			sheet.Withdraw(entry, c.end)
		}
		assert.Equal(t, c.want, downstream.SecrecyOf(sheet.Close()), name)
	}
}
