package hosting

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/legacy"
)

// witnessTimeout is the longest that a legacy policy's rules wait for its witnesses.
const witnessTimeout = 5 * time.Second

// legacyKeys returns the key of a policy, if that is a legacy one.
func legacyKeys(reference v1.PolicyReference) []client.ObjectKey {
	if reference.Group != legacy.Group {
		return nil
	}
	return []client.ObjectKey{{Namespace: reference.Namespace, Name: reference.Name}}
}

// keepWitnesses stores what will tell how a legacy policy was deleted.
func (c *Controller) keepWitnesses(ctx context.Context, object *unstructured.Unstructured) error {
	if !c.Records.NeedsWitnesses(ctx, object) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, witnessTimeout)
	defer cancel()
	if err := c.Records.StoreWitnesses(ctx, policy.ReferenceTo(object), object); err != nil {
		return fmt.Errorf("on the hub: cannot store the policy's PolicyRecords: %w", err)
	}
	return nil
}

func (c *Controller) removeWitnesses(ctx context.Context, key client.ObjectKey) error {
	kind, _ := c.kindsOf(key)
	return c.Records.RemoveWitnesses(ctx, v1.PolicyReference{Group: kind.Group, Kind: kind.Kind, Namespace: key.Namespace, Name: key.Name})
}

// failing gives a failure of the whole policy, if there is one, to the rules that would be Ready.
func failing(states []ruleState, failure error) []ruleState {
	for i, state := range states {
		if failure != nil && decide.IsReady(state.Reason) {
			states[i] = state.is(v1.ReasonRequestFailed, failure.Error())
		}
	}
	return states
}

// allLeaving reports whether every policy of the rules has been deleted already.
func (r rules) allLeaving() bool {
	for _, hosted := range r {
		if isOurs(hosted) && hosted.DeletionTimestamp == nil {
			return false
		}
	}
	return true
}
