package watch_test

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	apiwatch "k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"
)

// server is one resource of an API server in memory, for tests that need a fake clock. Like a real one, it accepts a
// watch from a version that it has yet to reach.
type server struct {
	mu sync.Mutex
	// history has the change with version n at n-1.
	history []apiwatch.Event
	// watches maps each open watch to the version that it began from.
	watches map[*apiwatch.RaceFreeFakeWatcher]int
	// refusal, if set, answers new watches, and listTime is how long a list of whole objects takes.
	refusal  error
	listTime time.Duration
	// lifetime, if set, ends watches before their time, and greeting is sent on each.
	lifetime time.Duration
	greeting *metav1.Status
	lists    listCounts
}

type listCounts struct{ whole, metadata, versionOnly int }

func (s *server) set(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func (s *server) listed() (counts listCounts) {
	s.set(func() { counts = s.lists })
	return counts
}

func (s *server) put(name, color string) *unstructured.Unstructured {
	return s.record(apiwatch.Modified, name, color)
}

func (s *server) record(kind apiwatch.EventType, name, color string) *unstructured.Unstructured {
	s.mu.Lock()
	defer s.mu.Unlock()
	object := &unstructured.Unstructured{Object: map[string]any{"data": map[string]any{"color": color}}}
	object.SetName(name)
	object.SetUID(types.UID(name))
	object.SetResourceVersion(strconv.Itoa(len(s.history) + 1))
	s.history = append(s.history, apiwatch.Event{Type: kind, Object: object})
	for watch, from := range s.watches {
		if len(s.history) > from {
			watch.Action(kind, object)
		}
	}
	return object
}

// silence leaves the open watches open for good, and returns them.
func (s *server) silence() (silenced []*apiwatch.RaceFreeFakeWatcher) {
	s.set(func() {
		silenced = slices.Collect(maps.Keys(s.watches))
		clear(s.watches)
	})
	return silenced
}

// restore goes back to a version, and returns the watches that were open.
func (s *server) restore(version int) []*apiwatch.RaceFreeFakeWatcher {
	s.set(func() { s.history = s.history[:version] })
	return s.silence()
}

func (s *server) state() (objects map[string]*unstructured.Unstructured, version string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	objects = map[string]*unstructured.Unstructured{}
	for _, event := range s.history {
		object := event.Object.(*unstructured.Unstructured)
		objects[object.GetName()] = object
		if event.Type == apiwatch.Deleted {
			delete(objects, object.GetName())
		}
	}
	return objects, strconv.Itoa(len(s.history))
}

func (s *server) Dynamic(string) dynamic.Interface   { return wholeClient{server: s} }
func (s *server) Metadata(string) metadata.Interface { return metadataClient{server: s} }

type wholeClient struct {
	dynamic.NamespaceableResourceInterface
	*server
}

func (c wholeClient) Resource(schema.GroupVersionResource) dynamic.NamespaceableResourceInterface {
	return c
}

func (c wholeClient) Namespace(string) dynamic.ResourceInterface { return c }

func (c wholeClient) List(context.Context, metav1.ListOptions) (*unstructured.UnstructuredList, error) {
	var takes time.Duration
	c.set(func() {
		c.lists.whole++
		takes = c.listTime
	})
	time.Sleep(takes)
	objects, version := c.state()
	list := &unstructured.UnstructuredList{}
	list.SetResourceVersion(version)
	for _, object := range objects {
		list.Items = append(list.Items, *object)
	}
	return list, nil
}

func (c wholeClient) Watch(_ context.Context, options metav1.ListOptions) (apiwatch.Interface, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.refusal != nil {
		return nil, c.refusal
	}
	watch := apiwatch.NewRaceFreeFake()
	if c.greeting != nil {
		watch.Error(c.greeting)
	}
	from, _ := strconv.Atoi(options.ResourceVersion)
	for _, event := range c.history[min(from, len(c.history)):] {
		watch.Action(event.Type, event.Object)
	}
	c.watches[watch] = from
	lifetime := time.Duration(*options.TimeoutSeconds) * time.Second
	if c.lifetime > 0 {
		lifetime = c.lifetime
	}
	time.AfterFunc(lifetime, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if _, open := c.watches[watch]; open {
			watch.Stop()
			delete(c.watches, watch)
		}
	})
	return watch, nil
}

type metadataClient struct {
	metadata.Getter
	*server
}

func (c metadataClient) Resource(schema.GroupVersionResource) metadata.Getter { return c }
func (c metadataClient) Namespace(string) metadata.ResourceInterface          { return c }

func (c metadataClient) List(_ context.Context, options metav1.ListOptions) (*metav1.PartialObjectMetadataList, error) {
	c.set(func() {
		if options.Limit == 1 {
			c.lists.versionOnly++
		} else {
			c.lists.metadata++
		}
	})
	objects, version := c.state()
	list := &metav1.PartialObjectMetadataList{ListMeta: metav1.ListMeta{ResourceVersion: version}}
	for _, object := range objects {
		list.Items = append(list.Items, *meta.AsPartialObjectMetadata(object))
	}
	return list, nil
}
