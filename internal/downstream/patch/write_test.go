package patch

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// target is an object in a namespace of its own on a real API server. Its subject has the version that was last seen.
type target struct {
	subject
	cluster testbed.Driver
	ref     testbed.Ref
	writer  Writer
	// writes counts the Writer's requests that could store something, stored those that did, and dryRuns its other updates.
	writes, stored, dryRuns int
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func newTarget(t *testing.T, cluster *testbed.Cluster, fields string) *target {
	object, namespace := parse(t, fields), t.Name()[strings.LastIndex(t.Name(), "/")+1:]
	object.SetNamespace(namespace)
	require.NoError(t, cluster.ApplyObjects(t.Context(), testbed.Namespace(namespace).Object(), object))
	mapping, err := cluster.Client.RESTMapper().RESTMapping(object.GroupVersionKind().GroupKind())
	require.NoError(t, err)
	s := &target{cluster: cluster.For(t), ref: testbed.RefOf(object)}
	s.subject = subject{t, downstream.Key{Resource: mapping.Resource.GroupResource(), Name: downstream.NameOf(object)}, s.cluster.Verify(s.ref)}
	s.connect("", mapping.Resource)
	return s
}

// connect has the Writer act as a user, or as the hub if that is empty.
func (s *target) connect(user string, resource schema.GroupVersionResource) {
	config := s.cluster.Cluster.Config(s.cluster.Cluster.Token(testbed.HubUser))
	config.QPS, config.Impersonate.UserName = -1, user
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(r *http.Request) (*http.Response, error) {
			response, err := next.RoundTrip(r)
			switch {
			case r.Method == http.MethodGet:
			case r.URL.Query().Has("dryRun"):
				s.dryRuns++
			case err == nil && response.StatusCode == http.StatusOK:
				s.writes, s.stored = s.writes+1, s.stored+1
			default:
				s.writes++
			}
			return response, err
		})
	})
	s.writer = Writer{Client: dynamic.NewForConfigOrDie(config), Resource: resource, Secret: []byte("key")}
}

// wants returns a patch of the target's kind.
func (s *target) wants(policy string, id uint64, fields string) *Patch {
	p := s.patch(policy, id, fields)
	p.Fields.SetGroupVersionKind(s.object.GroupVersionKind())
	return p
}

func (s *target) tryWrite(patches []*Patch, withdrawals ...Withdrawal) (Report, error) {
	s.writes, s.stored, s.dryRuns = 0, 0, 0
	return s.writer.Write(s.Context(), s.key, Change{patches, withdrawals}, s.object)
}

func (s *target) write(patches []*Patch, withdrawals ...Withdrawal) Report {
	s.Helper()
	report, err := s.tryWrite(patches, withdrawals...)
	require.NoError(s, err)
	s.object = report.After
	return report
}

func (s *target) pod(field string) any {
	return testbed.Field(s.object, "spec", "template", "spec", field)
}

func inPod(fields string) string { return `spec: {template: {spec: {` + fields + `}}}` }

func TestOnARealServer(t *testing.T) {
	const (
		configMap  = `apiVersion: v1, kind: ConfigMap, data: {own: v}`
		deployment = `apiVersion: apps/v1, kind: Deployment, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}},
			spec: {hostPID: true, containers: [{name: app, image: "app:1"}], volumes: [{name: scratch, emptyDir: {}}]}}}`
	)
	cluster := testbed.NewCluster(t, testbed.ClusterOptions{})
	for name, c := range map[string]struct {
		object string
		test   func(*target)
	}{
		"many":     {configMap, manyPatchesComeAndGoInOneWriteEach},
		"refused":  {configMap, refusedPartsHoldUpNoOthers},
		"large":    {configMap, tooLargeAPatchHoldsUpNoOther},
		"rights":   {configMap, missingRightConcernsTheWholeWrite},
		"stale":    {configMap, onlyPatchesAreTriedOnANewerVersion},
		"spelling": {deployment, valuesAreComparedAsStored},
		"variable": {deployment, variableMovesIntoASecretInOneWrite},
		"invalid":  {deployment, mapThatIsInvalidAloneGoesWhole},
		"altered":  {deployment, alteredElementIsNotAddedTwice},
	} {
		t.Run(name, func(t *testing.T) { c.test(newTarget(t, cluster, c.object)) })
	}
}

func manyPatchesComeAndGoInOneWriteEach(s *target) {
	_, change := registry(150, 1)
	assert.True(s, s.write(change.Patches).Written())
	assert.Equal(s, 1, s.writes+s.dryRuns)
	assert.Len(s, s.object.Object["data"], 151)

	s.object = s.cluster.Patch(s.ref, `data: {own: edited}`)
	assert.False(s, s.write(change.Patches).Written())
	assert.Zero(s, s.writes+s.dryRuns)

	for _, p := range change.Patches {
		change.Withdrawals = append(change.Withdrawals, withdrawal("p", p.Entry.ID))
	}
	s.write(nil, change.Withdrawals...)
	assert.Equal(s, 1, s.writes+s.dryRuns)
	assert.Equal(s, map[string]any{"own": "edited"}, s.object.Object["data"])
	assert.Empty(s, s.object.GetAnnotations())
}

func refusedPartsHoldUpNoOthers(s *target) {
	s.write([]*Patch{s.wants("edited", 1, `data: {earlier: v}`), s.wants("gone", 1, `data: {gone: v}`)})
	report := s.write([]*Patch{
		s.wants("a", 1, `data: {a: v}`), s.wants("edited", 2, `data: {"no key": v}`), s.wants("misspelt", 1, `dta: {x: v}`), s.wants("z", 1, `data: {z: v}`),
	}, withdrawal("edited", 1), withdrawal("gone", 1))
	assert.Equal(s, map[string]any{"own": "v", "earlier": "v", "a": "v", "z": "v"}, s.cluster.Verify(s.ref).Object["data"])
	assert.Equal(s, 1, s.stored)
	require.NoError(s, report.Results[0].Err)
	assert.True(s, apierrors.IsInvalid(report.Results[1].Err), report.Results[1].Err)
	require.ErrorAs(s, report.Results[2].Err, new(*downstream.UnknownFieldError))
	require.NoError(s, report.Results[3].Err)
	assert.Equal(s, []error{report.Results[1].Err, nil}, report.Withdrawn)
}

// A ConfigMap is refused past 1 MiB, and any request past 3 MiB. Only etcd refuses the owner reference, which no dry run shows.
func tooLargeAPatchHoldsUpNoOther(s *target) {
	for _, fields := range []string{
		`data: {big: ` + strings.Repeat("x", 1<<20) + `}`,
		`data: {big: ` + strings.Repeat("x", 4<<20) + `}`,
		`metadata: {ownerReferences: [{name: o, apiVersion: v1, uid: u, kind: ` + strings.Repeat("x", 7<<18) + `}]}`,
	} {
		large := s.wants("large", 1, fields)
		large.ListKeys = func([]string) (map[string]any, error) { return map[string]any{"uid": nil}, nil }
		report := s.write([]*Patch{s.wants("a", 1, `data: {a: v}`), large, s.wants("z", 1, `data: {z: v}`)})
		require.Error(s, report.Results[1].Err)
		assert.Equal(s, map[string]any{"own": "v", "a": "v", "z": "v"}, s.object.Object["data"])
		s.write(nil, withdrawal("a", 1), withdrawal("z", 1))
	}
}

func missingRightConcernsTheWholeWrite(s *target) {
	s.connect("nobody", s.writer.Resource)
	report, err := s.tryWrite([]*Patch{s.wants("a", 1, `data: {a: v}`), s.wants("z", 1, `data: {z: v}`)})
	assert.True(s, apierrors.IsForbidden(err), err)
	assert.False(s, report.Written())
	assert.Zero(s, s.dryRuns)
}

func onlyPatchesAreTriedOnANewerVersion(s *target) {
	s.write([]*Patch{s.wants("gone", 1, `data: {gone: v}`)})
	s.cluster.Patch(s.ref, `data: {own: edited}`)
	_, err := s.tryWrite(nil, withdrawal("gone", 1))
	assert.True(s, apierrors.IsConflict(err), err)

	computed := s.wants("computed", 1, `data: {own: from-v}`)
	computed.Base = Stamp(s.object)
	report := s.write([]*Patch{computed, s.wants("fixed", 1, `data: {fixed: v}`)})
	assert.True(s, report.Results[0].Outdated)
	assert.Equal(s, map[string]any{"own": "edited", "gone": "v", "fixed": "v"}, s.object.Object["data"])

	s.cluster.Delete(s.ref)
	assert.Nil(s, s.write(nil, withdrawal("gone", 1)).After)
}

func valuesAreComparedAsStored(s *target) {
	before := s.object
	patches := []*Patch{s.wants("p", 1, inPod(`hostPID: false, nodeSelector: {}, volumes: [{name: scratch, emptyDir: {sizeLimit: 1024Mi}}],
		containers: [{name: app, resources: {limits: {cpu: 0.5}}}]`))}
	assert.Empty(s, s.write(patches).Results[0].Dropped)
	s.cluster.Verify(s.ref, testbed.Has(inPod(`hostPID: null, volumes: [{name: scratch, emptyDir: {sizeLimit: 1Gi}}]`)))
	assert.Equal(s, Result{}, s.write(patches).Results[0])
	assert.Zero(s, s.writes)
	s.write(nil, withdrawal("p", 1))
	assert.Equal(s, before.Object["spec"], s.object.Object["spec"])
}

func variableMovesIntoASecretInOneWrite(s *target) {
	s.write([]*Patch{s.wants("p", 1, inPod(`containers: [{name: app, env: [{name: PROXY, value: plain}]}]`))})
	moved := inPod(`containers: [{name: app, env: [{name: PROXY, valueFrom: {secretKeyRef: {name: proxy, key: url}}}]}]`)
	require.NoError(s, s.write([]*Patch{s.wants("p", 2, moved)}, withdrawal("p", 1)).Results[0].Err)
	assert.Equal(s, 1, s.writes)
	s.cluster.Verify(s.ref, testbed.Has(moved))
}

func mapThatIsInvalidAloneGoesWhole(s *target) {
	before := s.pod("containers")
	s.write([]*Patch{s.wants("p", 1, inPod(`containers: [{name: app, readinessProbe: {tcpSocket: {port: 80}}}]`))})
	require.NoError(s, s.write(nil, withdrawal("p", 1)).Withdrawn[0])
	assert.Equal(s, before, s.pod("containers"))
}

func alteredElementIsNotAddedTwice(s *target) {
	s.cluster.Mutate(s.key.Name.Namespace, func(o *testbed.Object, _ bool) {
		tolerations, _ := testbed.Field(o, "spec", "template", "spec", "tolerations").([]any)
		for _, toleration := range tolerations {
			toleration.(map[string]any)["key"] = "altered"
		}
	})
	altered := s.wants("p", 1, inPod(`tolerations: [{key: ours, operator: Exists}]`))
	assert.NotEmpty(s, s.write([]*Patch{altered}).Results[0].Dropped)
	assert.NotEmpty(s, s.write([]*Patch{altered, s.wants("q", 1, inPod(`hostname: h`))}).Results[0].Dropped)
	assert.Len(s, s.pod("tolerations"), 1)
	assert.Equal(s, "h", s.pod("hostname"))
}
