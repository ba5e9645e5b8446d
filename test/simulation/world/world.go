// Package world runs the whole hub, as `hub run` assembles it, against clusters that are held in memory. It is meant for
// testing/synctest, and opens no socket.
//
//	w := world.New(t, world.Options{Members: 2})
//	w.Start()
//	w.Apply(policy)
//	time.Sleep(time.Minute)
//	out, err := w.Command("", "approve", "quota", "--yes")
//
// The hub is reached only as a user would reach it: through API objects and the commands.
package world

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/cli"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

const (
	// HubName names the hub's cluster, as MemberName does the others.
	HubName = "hub"
	// HubNamespace is the hub's own, and SourceNamespace the one that policies may read.
	HubNamespace    = "fleetgen-system"
	SourceNamespace = "fleetgen-sources"
)

// MemberName returns the name of a member, counted from 0.
func MemberName(index int) string { return fmt.Sprintf("m%d", index) }

// Options configure a World.
type Options struct {
	// Members is how many clusters there are beside the hub's. None is registered yet.
	Members int
	// Shards is how many processes the hub has. The default is 1.
	Shards int
	// Kinds are those that the members serve, beside ConfigMaps, Secrets and CRDs.
	Kinds []memory.Kind
	// Flags are further flags of `hub run`.
	Flags []string
	// Treat, if set, is asked what becomes of each request of the hub's processes, from any goroutine.
	Treat func(Call) memory.Treatment
	Log   logr.Logger
}

// Call is a request of one of the hub's processes.
type Call struct {
	memory.Request
	Shard   int
	Cluster string
}

// World is a hub and its members.
type World struct {
	Hub     *memory.Server
	Members []*memory.Server

	t       *testing.T
	options Options
	// servers has the clusters by name.
	servers map[string]*memory.Server
	// processes has one for each shard.
	processes []*process
	running   sync.WaitGroup
	ended     atomic.Bool
}

// New returns a World whose hub is not running. The hub is stopped when the test ends.
func New(t *testing.T, options Options) *World {
	options.Shards = max(options.Shards, 1)
	w := &World{t: t, options: options, servers: map[string]*memory.Server{}}
	w.Hub = w.addCluster(HubName, append([]memory.Kind{Leases, revisions}, customKinds...), HubNamespace, SourceNamespace)
	for _, kind := range customKinds {
		definition := kind.Definition()
		definition.SetLabels(map[string]string{v1.LabelCRD: "true"})
		definition.Object["spec"] = map[string]any{"versions": []any{map[string]any{"name": kind.Version, "served": true}}}
		require.NoError(t, w.Hub.Put(definition))
	}
	for i := range options.Members {
		w.Members = append(w.Members, w.addCluster(MemberName(i), options.Kinds))
	}
	for shard := range options.Shards {
		w.processes = append(w.processes, &process{world: w, shard: shard})
	}
	t.Cleanup(w.end)
	return w
}

func (w *World) addCluster(name string, kinds []memory.Kind, namespaces ...string) *memory.Server {
	server := memory.NewServer(types.UID(name), slices.Concat(kinds, []memory.Kind{memory.ConfigMaps, memory.Secrets, memory.Definitions})...)
	for _, namespace := range append(namespaces, metav1.NamespaceSystem, metav1.NamespaceDefault) {
		require.NoError(w.t, server.Put(memory.Namespaces.New("", namespace)))
	}
	w.servers[name] = server
	return server
}

// Register stores the Secret that makes a cluster a member with some labels, or changes those.
func (w *World) Register(member string, labels map[string]string) {
	secret := &corev1.Secret{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"},
		ObjectMeta: metav1.ObjectMeta{Namespace: HubNamespace, Name: member, Labels: map[string]string{v1.LabelMember: "true"}},
		Data:       map[string][]byte{"kubeconfig": kubeconfig(member, "{token: secret}")},
	}
	for key, value := range labels {
		secret.Labels[key] = value
	}
	require.NoError(w.t, w.Hub.Put(Unstructured(secret)))
}

// Apply creates an object on the hub, or replaces the spec and the mode of the one that is there.
func (w *World) Apply(kind memory.Kind, object *unstructured.Unstructured) {
	replaceSpec := func(stored *unstructured.Unstructured) {
		stored.Object["spec"] = runtime.DeepCopyJSONValue(object.Object["spec"])
		if mode, set := object.GetAnnotations()[v1.AnnotationMode]; set {
			stored.SetAnnotations(labels.Merge(stored.GetAnnotations(), labels.Set{v1.AnnotationMode: mode}))
		}
	}
	if !w.Hub.Edit(kind, object.GetNamespace(), object.GetName(), replaceSpec) {
		require.NoError(w.t, w.Hub.Put(object))
	}
}

// Command runs a command of `hub`, over a network with no faults, and returns its standard output.
func (w *World) Command(input string, args ...string) (string, error) {
	network := w.connect(nil)
	defer network.close()
	ctx, cancel := context.WithCancel(clusters.WithNetwork(context.Background(), network))
	defer cancel()
	var out, warnings bytes.Buffer
	command := cli.New()
	command.SetArgs(append(args, "--kubeconfig", network.publish(w.t)))
	command.SetIn(strings.NewReader(input))
	command.SetOut(&out)
	command.SetErr(&warnings)
	err := command.ExecuteContext(ctx)
	return out.String(), err
}

// Unstructured converts a typed object.
func Unstructured(object any) *unstructured.Unstructured {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	if err != nil {
		panic(err) // Every type of the API converts.
	}
	return &unstructured.Unstructured{Object: fields}
}

// Typed converts an object, and returns nil for nil.
func Typed[T any](object *unstructured.Unstructured) *T {
	if object == nil {
		return nil
	}
	typed := new(T)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, typed); err != nil {
		panic(err) // The hub has stored what does not fit its own type.
	}
	return typed
}
