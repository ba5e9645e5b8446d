package preview

import (
	"cmp"
	"fmt"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

const (
	sources = "sources"
	// triggers is more than the ledger can list, so that its marks come into play.
	triggers = 70
)

var (
	tiers      = []string{"gold", "silver", "bronze"}
	namespaces = []string{"red", "green", "blue"}
)

func (r *run) put(object *unstructured.Unstructured) { require.NoError(r.t, r.member.Put(object)) }

// log tells of each write, for a seed that fails.
func (r *run) log(write memory.Write) {
	object := cmp.Or(write.After, write.Before)
	r.t.Logf("%s %s/%s %s %v (by the hub: %t, gone: %t)", time.Now().Format(time.TimeOnly), object.GetNamespace(), object.GetName(),
		object.GetLabels()["tier"], object.Object["data"], write.Remote, write.After == nil)
}

// populate makes most triggers before the policy, some seconds apart. One namespace is stuck in Terminating.
func (r *run) populate() {
	for _, name := range append([]string{sources, "ending"}, namespaces...) {
		namespace := memory.Namespaces.New("", name)
		namespace.SetFinalizers([]string{"example.com/hold"})
		r.put(namespace)
	}
	r.member.Remove(memory.Namespaces, "", "ending")
	r.putSource()
	for range triggers {
		r.putTrigger()
		time.Sleep(300 * time.Millisecond)
	}
}

// disturb makes one change in the member.
func (r *run) disturb() {
	pick(r.random, r.putTrigger, r.putTrigger, r.putTrigger, r.deleteTrigger, r.putSource, r.deleteDownstream, r.editDownstream, r.takeName)()
}

func (r *run) triggerName() (namespace, name string) {
	i := r.random.IntN(2 * triggers)
	return namespaces[i%len(namespaces)], fmt.Sprint("t", i)
}

func (r *run) putTrigger() {
	namespace, name := r.triggerName()
	data := map[string]any{"size": fmt.Sprint(r.random.IntN(3)), "target": namespace, "edited": time.Now().String()}
	switch r.random.IntN(20) {
	case 0:
		data["target"] = "ending"
	case 1:
		data["target"] = "missing"
	case 2, 3:
		data["exempt"] = "true"
	}
	trigger := memory.ConfigMaps.New(namespace, name)
	trigger.SetLabels(map[string]string{"tier": pick(r.random, tiers...)})
	trigger.Object["data"] = data
	r.put(trigger)
}

func (r *run) deleteTrigger() {
	namespace, name := r.triggerName()
	r.member.Remove(memory.ConfigMaps, namespace, name)
}

func (r *run) putSource() {
	if r.random.IntN(4) == 0 {
		r.member.Remove(memory.Secrets, sources, "source")
		return
	}
	source := memory.Secrets.New(sources, "source")
	source.Object["data"] = map[string]any{"value": pick(r.random, "b25l", "dHdv")}
	r.put(source)
}

func (r *run) downstreamName() (namespace, name string) {
	namespace, name = r.triggerName()
	return namespace, pick(r.random, name+"-x0", name+"-y0", name+"-x0", name+"-y0", "shared")
}

func (r *run) deleteDownstream() {
	namespace, name := r.downstreamName()
	r.member.Remove(memory.ConfigMaps, namespace, name)
}

func (r *run) editDownstream() {
	namespace, name := r.downstreamName()
	r.member.Edit(memory.ConfigMaps, namespace, name, func(object *unstructured.Unstructured) {
		object.Object["data"] = map[string]any{"value": "edited"}
	})
}

func (r *run) takeName() {
	namespace, name := r.downstreamName()
	if r.member.Object(memory.ConfigMaps, namespace, name) == nil {
		r.put(memory.ConfigMaps.New(namespace, name))
	}
}
