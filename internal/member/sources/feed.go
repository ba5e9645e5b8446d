package sources

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgen/fleetgen/internal/member/index"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// Feed is how the sources of one cluster are read. Something that stands between the hub's watchers and a member, and
// decides which value that member sees, would be a Feed.
type Feed interface {
	Subscribe(handle func(index.Event)) Subscription
}

// Subscription is one user of a Feed.
type Subscription interface {
	// Hold makes scopes the whole set that is followed, and returns their objects.
	Hold(scopes ...watch.Scope) map[watch.Scope]Objects
}

// Objects are those of one scope. The methods are a watch.Watcher's.
type Objects interface {
	Err() error
	Wait(context.Context) error
	Entry(types.NamespacedName) *index.Entry
	GetShared(context.Context, types.NamespacedName) (*unstructured.Unstructured, error)
	List(context.Context) ([]*unstructured.Unstructured, error)
}

// Watched returns the Feed that shows a cluster as its watchers see it.
func Watched(manager *index.Manager) Feed { return watchedFeed{manager} }

type watchedFeed struct{ manager *index.Manager }

func (f watchedFeed) Subscribe(handle func(index.Event)) Subscription {
	return watchedSubscription{f.manager.NewHolder(handle)}
}

type watchedSubscription struct{ holder *index.Holder }

func (s watchedSubscription) Hold(scopes ...watch.Scope) map[watch.Scope]Objects {
	held := map[watch.Scope]Objects{}
	for in, watcher := range s.holder.Hold(scopes...) {
		held[in] = watcher
	}
	return held
}
