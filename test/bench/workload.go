package main

import (
	"context"
	"encoding/base64"
	"fmt"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

var (
	configMaps = schema.GroupVersionResource{Version: "v1", Resource: "configmaps"}
	secrets    = schema.GroupVersionResource{Version: "v1", Resource: "secrets"}
	namespaces = schema.GroupVersionResource{Version: "v1", Resource: "namespaces"}
)

// payload is 1 KiB that is valid base64 too.
func payload(version int) string {
	return base64.StdEncoding.EncodeToString([]byte(strings.Repeat(fmt.Sprintf("%06d", version), 128)))
}

func team(i int) string { return fmt.Sprint("team-", i) }

func namespace(name string, labels map[string]string) *unstructured.Unstructured {
	object := testbed.Namespace(name).Object()
	object.SetLabels(labels)
	return object
}

var matching = map[string]string{"bench": "yes"}

func policy(name, object string) string {
	return fmt.Sprintf(`
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata: {name: %s}
spec:
  evaluation: {synchronize: {enabled: true}, generateExisting: {enabled: true}}
  matchConstraints:
    objectSelector: {matchLabels: {bench: "yes"}}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [CREATE]}]
  generate:
    - expression: 'generator.apply(object.metadata.name, [%s])'
`, name, object)
}

func dataPolicy(name string, version int) string {
	return policy(name, fmt.Sprintf(`{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": %q}, "data": {"value": %q}}`, name, payload(version)))
}

func clonePolicy(resource schema.GroupVersionResource) string {
	return policy("clone", fmt.Sprintf(`hub.get("v1", %q, %q, "clone")`, resource.Resource, testbed.SourceNamespace))
}

func source(kind string, version int) string {
	return fmt.Sprintf("{apiVersion: v1, kind: %s, metadata: {namespace: %s, name: clone}, data: {value: %s}}", kind, testbed.SourceNamespace, payload(version))
}

// bare is the bare client: client-go's dynamic client with no rate limit. It writes twins of the hub's objects, alike
// but for their name and the value of the label that the hub watches.
type bare struct {
	resource schema.GroupVersionResource
	model    *unstructured.Unstructured
}

func twinOf(resource schema.GroupVersionResource, downstream *unstructured.Unstructured, name string) bare {
	model, labels := testbed.Ref{APIVersion: "v1", Kind: downstream.GetKind(), Name: name}.Object(), downstream.GetLabels()
	labels[v1.LabelHub] = "not"
	model.SetLabels(labels)
	model.SetAnnotations(downstream.GetAnnotations())
	return bare{resource, model}
}

// write creates the twin, or updates it if given its resourceVersion, and returns the new one.
func (b bare) write(ctx context.Context, client dynamic.Interface, namespace, resourceVersion, value string) (_ string, err error) {
	object := b.model.DeepCopy()
	object.SetNamespace(namespace)
	object.SetResourceVersion(resourceVersion)
	object.Object["data"] = map[string]any{"value": value}
	if at := client.Resource(b.resource).Namespace(namespace); resourceVersion == "" {
		object, err = at.Create(ctx, object, metav1.CreateOptions{})
	} else {
		object, err = at.Update(ctx, object, metav1.UpdateOptions{})
	}
	if err != nil {
		return "", err
	}
	return object.GetResourceVersion(), nil
}

// twins are one twin in each of so many namespaces of each member.
type twins struct {
	bare
	ctx     context.Context
	clients []dynamic.Interface
	teams   int
	// versions has each one's resourceVersion, and rounds counts the calls of writeNext.
	versions []string
	rounds   int
}

func newTwins(ctx context.Context, model bare, clients []dynamic.Interface, teams int) *twins {
	return &twins{bare: model, ctx: ctx, clients: clients, teams: teams, versions: make([]string, len(clients)*teams)}
}

func (t *twins) writeOne(i int, value string) (err error) {
	t.versions[i], err = t.write(t.ctx, t.clients[i/t.teams], team(i%t.teams), t.versions[i], value)
	return err
}

// writeNext creates them all or gives them all a new value, and returns how long that took.
func (t *twins) writeNext() time.Duration {
	t.rounds++
	value := payload(t.rounds)
	return each(len(t.versions), func(i int) error { return t.writeOne(i, value) })
}

// observer sees the downstreams of one policy change.
type observer struct {
	client dynamic.Interface
	policy string
	events watch.Interface
}

func observe(ctx context.Context, client dynamic.Interface, policy string) observer {
	options := metav1.ListOptions{LabelSelector: v1.LabelHub + "=hub," + v1.LabelPolicy + "=" + policy, Limit: 1}
	options.ResourceVersion, options.Limit = must(client.Resource(configMaps).List(ctx, options)).GetResourceVersion(), 0
	return observer{client, policy, must(client.Resource(configMaps).Watch(ctx, options))}
}

// await returns when the namespace's downstream is seen to hold something else than an edit.
func (o observer) await(namespace string) {
	for event := range o.events.ResultChan() {
		if object, ok := event.Object.(*unstructured.Unstructured); ok && object.GetNamespace() == namespace && testbed.Text(object, "data", "value") != edited {
			return
		}
	}
	panic("the watch has ended")
}

var edited = payload(999_999)

// repair times from sending an edit to seeing it undone.
func (o observer) repair(ctx context.Context, namespace string) time.Duration {
	at := o.client.Resource(configMaps).Namespace(namespace)
	object := must(at.Get(ctx, o.policy, metav1.GetOptions{}))
	object.Object["data"] = map[string]any{"value": edited}
	object.SetManagedFields(nil)
	began := time.Now()
	must(at.Update(ctx, object, metav1.UpdateOptions{}))
	o.await(namespace)
	return time.Since(began)
}
