// Package member is the work loop of one member: it turns watch events into evaluations, writes and deletions.
//
// A Loop has the member's WatchManager and queue, and runs one Assignment for each policy. An event never writes. It
// marks a trigger with its cause and queues it, and a worker then does the same thing whatever the cause was:
//
//	setup.go     find the trigger kinds, hold the watchers, scan their indexes
//	triggers.go  note what an event means for a trigger, and queue it
//	serve.go     evaluate the trigger, reading through sources.go, which records what it depends on
//	claims.go    enter the objects that it wants; of several triggers, the oldest writes
//	apply.go     compare each with its entry in the index, and write the difference
//	sweep.go     delete or release strays: downstreams that no trigger claims
//
// Serving never deletes. Only the sweep does, once every trigger has had its say, after verdict.go has evaluated the
// stray's trigger again from live reads, and as far as brake.go allows.
//
// An Assignment's mutex guards all its state, and is never held across a request. It is taken before the locks of the
// queue and of the watchers.
package member
