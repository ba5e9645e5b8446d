// Package member is the work loop of one member: it turns watch events into evaluations, writes and deletions.
//
// A Loop has the member's watchers and queue, and an Assignment for each policy. Two reconcilers do the work, joined by
// one table of wishes over all policies:
//
//	events.go     An event queues a trigger or an object, and may take a trigger up.
//	evaluate.go   Evaluating a trigger replaces its wishes. That writes nothing.
//	table.go      The table has a claim for each policy that wishes for an object, or owns it.
//	reconcile.go  Reconciling an object asks decide.ForObject, and does what that says. An object has one writer at a
//	              time. patches.go, remove.go, observe.go and protect.go have some of its steps.
//
// All else is derived from that state, a moment after it has changed:
//
//	review.go     How far a policy has come, which strays are ready to be judged (judge.go), and what the brake reports.
//	status.go     What is stored in the PolicyAssignment.
//
// One lock, Loop.mu, guards all of it. A task holds that from beginning to end, but for its requests, which it makes
// through Assignment.unlocked. So it takes a snapshot, works, and commits. What was written is always committed, but an
// evaluation is dropped if its plan has been revoked meanwhile.
package member
