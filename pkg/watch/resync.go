package watch

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/fleetgen/fleetgen/internal/kube/request"
)

// resync checks the index from time to time until ctx ends, and has it listed afresh if it is found wanting.
func (w *Watcher[S]) resync(ctx context.Context, period time.Duration) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait.Jitter(period*3/4, 2.0/3)):
		}
		if w.Err() == nil && !w.inSync(ctx) {
			w.restart()
		}
	}
}

// inSync compares the index with a list of metadata, which costs a small part of what whole objects do. It allows for
// changes that the watch delivers meanwhile. One still on its way looks missed, which only costs a relist.
func (w *Watcher[S]) inSync(ctx context.Context) bool {
	unlisted := w.All()
	client := w.manager.clients.Metadata(w.scope.User).Resource(w.scope.Resource).Namespace(w.scope.Namespace)
	for page, err := range request.Pages(ctx, client.List, w.narrow(metav1.ListOptions{})) {
		if err != nil {
			return false
		}
		for i := range page.Items {
			object := &page.Items[i]
			name := types.NamespacedName{Namespace: object.Namespace, Name: object.Name}
			same := func(e *Entry[S]) bool {
				return e != nil && e.UID == object.UID && e.ResourceVersion == object.ResourceVersion
			}
			if !same(unlisted[name]) && !same(w.Entry(name)) {
				return false
			}
			delete(unlisted, name)
		}
	}
	for name := range unlisted {
		if w.Entry(name) != nil {
			return false
		}
	}
	return true
}
