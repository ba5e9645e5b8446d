package render

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/access/stamp"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// offline is an access.Cluster that exists only as files. It has the methods that an evaluation calls, and no clients.
type offline struct {
	access.Cluster
	id    types.UID
	kinds access.Discovery
}

func (o offline) ID() types.UID               { return o.id }
func (o offline) Discovery() access.Discovery { return o.kinds }

// MayUse assumes that every namespace has opted in to namespaced policies.
func (offline) MayUse(context.Context, string, string, string) (bool, error) { return true, nil }

// Answer implements access.HubSources. What the files lack is absent, and there is no API server to ask whether its CRD is going.
func (files) Answer(_ engine.Read, found []*unstructured.Unstructured) ([]*unstructured.Unstructured, error) {
	return found, nil
}

// requester returns the user who is assumed to have created every trigger.
func (r *run) requester() (engine.User, error) {
	if r.Requester.Username == "" {
		return engine.User{}, fmt.Errorf("%w: name one with --requester", stamp.ErrUnknown)
	}
	return r.Requester, nil
}
