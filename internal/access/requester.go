package access

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fleetgen/fleetgen/internal/access/stamp"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// ErrStampPending says that a stamp has just been made.
var ErrStampPending = errors.New("the member is about to record who creates triggers")

// Requesters tell who created a policy's triggers, from the stamps that the member puts on them.
type Requesters struct{ view *View }

// Requesters returns those of the policy's triggers.
func (v *View) Requesters() Requesters { return Requesters{v} }

// Needed reports whether the policy, or one of its exceptions, may ask who created a trigger in the member.
func (r Requesters) Needed() bool {
	v := r.view
	inMember := !v.HubTriggers() && !v.Revision.Spec.OncePerCluster
	return inMember && (v.Revision.Policy.ReadsRequester() || slices.ContainsFunc(v.Exceptions, (*engine.Exception).ReadsRequester))
}

func (r Requesters) member(ctx context.Context) (stamp.Member, error) {
	if !r.view.Requester {
		return stamp.Member{}, fmt.Errorf("%w: member %s does not record it; see `hub join --requester`, which grants the hub "+
			"the right to write admission policies there", stamp.ErrUnknown, r.view.Cluster.Name)
	}
	return stamp.In(ctx, r.view.Member.Dynamic(""), r.view.Member.Discovery())
}

func (r Requesters) stampOf(resource engine.Resource) stamp.Stamp {
	return stamp.Stamp{Hub: r.view.Trust.HubName, Kind: resource.GroupResource()}
}

// Record has the member record the creators of some kinds. It fails until that is in force.
func (r Requesters) Record(ctx context.Context, kinds []engine.Resource) error {
	member, err := r.member(ctx)
	if err != nil {
		return err
	}
	hub := r.view.Trust.HubName
	if _, err := member.Keep(ctx, stamp.Probe(hub)); err != nil {
		return err
	}
	if err := r.checkStamping(ctx, member); errors.Is(err, stamp.ErrNotApplied) {
		return cmp.Or(member.Void(ctx, hub), err)
	} else if err != nil {
		return err
	}
	var pending error
	for _, kind := range kinds {
		since, err := member.Keep(ctx, r.stampOf(kind))
		switch {
		case err != nil:
			return err
		case since.IsZero():
			return fmt.Errorf("%w: the member changes the admission policy for %s as it stores it", stamp.ErrUnknown, kind.GroupResource())
		case r.view.Member.Clock().Now().Before(since.Add(clockDoubt)):
			pending = ErrStampPending
		}
	}
	return pending
}

// clockDoubt is how far ahead the hub's idea of a member's clock may be.
const clockDoubt = time.Second

// checkStamping fails unless the member is seen to stamp. It returns stamp.ErrNotApplied only if the probe was in force all the while.
func (r Requesters) checkStamping(ctx context.Context, member stamp.Member) error {
	hub, asked := r.view.Trust.HubName, r.view.Member.Clock().Now()
	if stamps, err := member.Stamps(ctx, hub); stamps || err != nil {
		return err
	}
	switch since, err := member.Since(ctx, stamp.Probe(hub)); {
	case err != nil:
		return err
	case since.IsZero():
		return fmt.Errorf("%w: the member has not been seen to record it", stamp.ErrUnknown)
	case asked.Before(since.Add(clockDoubt)):
		return ErrStampPending
	}
	return stamp.ErrNotApplied
}

// of returns who created a trigger. It asks the API server each time, and after the trigger was read: a watch could still show a stamp as in force
// while that version of the trigger was already anyone's to write.
func (r Requesters) of(ctx context.Context, trigger Trigger) (engine.User, error) {
	switch {
	case !r.Needed():
		return engine.User{}, fmt.Errorf("%w: only an object in a member has one", stamp.ErrUnknown)
	case r.view.AssumedRequester != nil:
		return r.view.AssumedRequester()
	}
	member, err := r.member(ctx)
	if err != nil {
		return engine.User{}, err
	}
	if err := r.checkStamping(ctx, member); err != nil {
		return engine.User{}, err
	}
	s := r.stampOf(trigger.Resource)
	since, err := member.Since(ctx, s)
	if err != nil {
		return engine.User{}, err
	}
	user, stamped := s.Creator(trigger.Object)
	if !stamped || since.IsZero() || trigger.Object.GetCreationTimestamp().Time.Before(since) {
		return engine.User{}, fmt.Errorf("%w: the trigger was created before the member began to record that; "+
			"serve it by hand, and exempt it with a PolicyException", stamp.ErrUnknown)
	}
	return user, nil
}
