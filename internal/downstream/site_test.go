package downstream_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/pkg/engine"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// site is one policy's namespace. In its YAML, $ID stands for that namespace's name.
type site struct {
	*testing.T
	testbed.Driver
	id    string
	spec  v1.PolicySpec
	marks downstream.Marks
	// source is set if the objects are clones.
	source *engine.Source
	client dynamic.Interface
	// requests counts all of the Writer's, and writes those that could store something.
	requests, writes atomic.Int32
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func newSite(t *testing.T, cluster *testbed.Cluster, id string, serverSide bool) *site {
	s := &site{T: t, Driver: cluster.For(t), id: id, spec: v1.PolicySpec{UseServerSideApply: serverSide}}
	s.marks.Owner = downstream.Owner{Hub: "hub", ClusterID: "here", Policy: "fleetgen.io/GeneratingPolicy//p"}
	require.NoError(t, cluster.ApplyObjects(t.Context(), testbed.Namespace(id).Object()))
	config := cluster.Config(cluster.Token(testbed.HubUser))
	config.WarningHandlerWithContext = request.Warnings{}
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(r *http.Request) (*http.Response, error) {
			s.requests.Add(1)
			if r.Method != http.MethodGet && !r.URL.Query().Has("dryRun") {
				s.writes.Add(1)
			}
			return next.RoundTrip(r)
		})
	})
	s.client = dynamic.NewForConfigOrDie(config)
	return s
}

// kept is a downstream, with what the member loop remembers of it.
type kept struct {
	*site
	ref    testbed.Ref
	wanted *downstream.Wanted
	writer *downstream.Writer
	memory downstream.Memory
}

func (s *site) keepAll(documents string) (all []*kept) {
	objects, err := testbed.Decode(strings.ReplaceAll(documents, "$ID", s.id))
	require.NoError(s, err)
	for _, object := range objects {
		kind := object.GroupVersionKind()
		mapping, err := s.Cluster.Client.RESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
		require.NoError(s, err)
		if object.GetName() == "" {
			object.SetName(s.id)
		}
		if mapping.Scope == meta.RESTScopeNamespace {
			object.SetNamespace(s.id)
		}
		desired := engine.Desired{Object: object, Source: s.source}
		desired.Resource.GroupVersionResource = mapping.Resource
		k := &kept{site: s, ref: testbed.RefOf(object), wanted: downstream.Mark(desired, s.marks)}
		k.restart()
		all = append(all, k)
	}
	return all
}

func (s *site) keep(document string) *kept { return s.keepAll(document)[0] }

func (k *kept) restart() {
	k.writer, k.memory = downstream.NewWriter(k.client, downstream.RulesOf(&k.spec)), downstream.Memory{}
}

// trySync does what the loop does, which sees only objects with the hub's label.
func (k *kept) trySync() (downstream.Outcome, error) {
	live, err := k.Cluster.Get(k.Context(), k.ref)
	require.NoError(k, client.IgnoreNotFound(err))
	if live.GetLabels()[v1.LabelHub] != "hub" {
		live = nil
	} else if marks := downstream.MarksOf(live); marks != nil {
		if memory, asWanted := k.writer.Recall(k.wanted, downstream.Content(live, marks), k.memory); asWanted {
			k.memory = memory
			return downstream.Outcome{Before: live, After: live}, nil
		}
	}
	outcome, err := k.writer.Sync(k.Context(), k.wanted, live, k.memory)
	if err == nil {
		k.memory = outcome.Memory
	}
	return outcome, err
}

// sync requires that the object then lacks exactly these fields.
func (k *kept) sync(lacking ...string) downstream.Outcome {
	k.Helper()
	outcome, err := k.trySync()
	require.NoError(k, err, k.ref)
	var fields []string
	if outcome.Incomplete != nil {
		fields = outcome.Incomplete.Fields
	}
	assert.Equal(k, lacking, fields, k.ref)
	return outcome
}

// syncQuietly is sync, twice, with no attempt to store anything.
func (k *kept) syncQuietly(lacking ...string) {
	k.Helper()
	before := k.writes.Load()
	k.sync(lacking...)
	k.sync(lacking...)
	assert.Equal(k, before, k.writes.Load(), "writes to %s", k.ref)
}
