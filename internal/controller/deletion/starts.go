package deletion

import (
	"context"
	"maps"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/revision"
	"github.com/fleetgen/fleetgen/internal/telemetry/status"
)

// remakeWindow is how soon after a policy has gone one of its name counts as the same.
const remakeWindow = 10 * time.Minute

// Starts has the time at which a policy started in each member.
type Starts map[string]metav1.Time

// Earliest returns, for each member that either has, the earlier start. It modifies neither.
func (s Starts) Earliest(other Starts) Starts {
	merged := Starts{}
	maps.Copy(merged, s)
	for member, start := range other {
		if known, found := merged[member]; !found || start.Before(&known) {
			merged[member] = start
		}
	}
	return merged
}

// Holder is the policy that has a name now. It is zero if there is none.
type Holder struct {
	UID     types.UID
	Created time.Time
	// Assigned is true once it has an assignment, and so a start, in every member that it selects.
	Assigned bool
	// Pruning has its starts in the members where it is deleting its objects, because it was deleted itself.
	Pruning Starts
}

// Predecessor is the record of the starts of the last policy of some name that was deleted.
type Predecessor struct {
	reference v1.PolicyReference
	// record is nil if there is none.
	record *v1.PolicyRecord
}

func (r *Records) startsKey(reference v1.PolicyReference) client.ObjectKey {
	return client.ObjectKey{Namespace: r.Namespace, Name: revision.PolicyKey(reference) + ".starts"}
}

// Predecessor reads the cache, which a deleted policy waits for before it goes. Records that are not registered have none.
func (r *Records) Predecessor(ctx context.Context, reference v1.PolicyReference) (Predecessor, error) {
	if r.kind != nil {
		if record, err := r.cached(ctx, r.startsKey(reference)); err == nil {
			return Predecessor{reference, record}, nil
		}
	}
	record, err := r.live(ctx, r.startsKey(reference))
	return Predecessor{reference, record}, err
}

// InheritedStarts returns, for each member, the earliest recorded start of a policy's namesake and of those that it replaces.
func (r *Records) InheritedStarts(ctx context.Context, policy v1.PolicyReference, replaces []string, created time.Time) (Starts, error) {
	references := []v1.PolicyReference{policy}
	for _, name := range replaces {
		for _, group := range []string{v1.Group, v1.KyvernoGroup} {
			references = append(references, v1.PolicyReference{Group: group, Kind: policy.Kind, Namespace: policy.Namespace, Name: name})
		}
	}
	var starts Starts
	for _, reference := range references {
		predecessor, err := r.Predecessor(ctx, reference)
		if err != nil {
			return nil, err
		}
		starts = starts.Earliest(predecessor.StartsFor(created))
	}
	return starts, nil
}

// StartsFor returns the starts that a policy which was made at some time goes on from. That does not depend on when the hub
// comes to see it.
func (p Predecessor) StartsFor(created time.Time) Starts {
	if p.record == nil {
		return nil
	}
	if ended := p.record.Spec.Ended; ended != nil && created.After(ended.Add(remakeWindow)) {
		return nil
	}
	return p.record.Spec.Starts
}

// Next returns what the record should hold, or nil if it should not exist, and how soon time alone changes that, or 0.
func (p Predecessor) Next(holder Holder, now time.Time) (wanted *v1.PolicyRecordSpec, wait time.Duration) {
	inherited := p.StartsFor(holder.Created)
	if len(holder.Pruning) > 0 {
		starts := Starts{}
		maps.Copy(starts, inherited) // with the members that it has left already
		maps.Copy(starts, holder.Pruning)
		return &v1.PolicyRecordSpec{Policy: p.reference, PolicyUID: holder.UID, Starts: starts}, 0
	}
	if p.record == nil {
		return nil, 0
	}
	wanted = p.record.Spec.DeepCopy()
	if wanted.PolicyUID == holder.UID {
		return wanted, 0
	}
	if wanted.Ended == nil {
		wanted.Ended = new(metav1.NewTime(now.Truncate(time.Second)))
	}
	wait = max(wanted.Ended.Add(remakeWindow).Sub(now), 0)
	stillNeeded := holder.UID != "" && inherited != nil && !holder.Assigned
	if wait == 0 && !stillNeeded {
		return nil, 0
	}
	return wanted, wait
}

// Is reports whether the record is as Next wants it.
func (p Predecessor) Is(wanted *v1.PolicyRecordSpec) bool {
	if p.record == nil {
		return wanted == nil
	}
	return equality.Semantic.DeepEqual(&p.record.Spec, wanted)
}

// Replace writes what Next returned. It does nothing if the record has changed since it was read, which the watch then shows.
func (r *Records) Replace(ctx context.Context, p Predecessor, wanted *v1.PolicyRecordSpec) error {
	if p.record == nil {
		key := r.startsKey(p.reference)
		return client.IgnoreAlreadyExists(r.create(ctx, &v1.PolicyRecord{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}, Spec: *wanted}))
	}
	next := p.record.DeepCopy()
	if wanted == nil {
		return status.IgnoreStale(r.Client.Delete(ctx, next, client.Preconditions{ResourceVersion: &next.ResourceVersion}))
	}
	next.Spec = *wanted
	return status.IgnoreStale(r.Client.Update(ctx, next))
}
