// Package member is the work loop of one member: it turns watch events into evaluations, writes and deletions.
//
// A Loop has the member's watchers and queue, and runs one Assignment for each policy. An Assignment joins parts that
// each own their state:
//
//	triggers  which objects are triggers, where they come from, and which need a run
//	sources   what they read, and whom a change concerns
//	claims    which triggers want which downstreams
//	outputs   the kinds that hold downstreams
//	sweep     the downstreams that nobody wants, and the brake
//	health    problems, and how long work has been due
//
// An event never writes: it tells a part, which queues a task (events.go). There are four tasks:
//
//	setup.go        find the trigger kinds, hold the watchers, and queue what is in them
//	serving.go      evaluate one trigger, claim what it wants, and write the difference
//	sweeping.go     judge strays by live reads, and delete or release them
//	deleterules.go  serve a DELETE rule
//
// While a policy waits for a permit to leave the member, the sweep also works out what that would delete (departure.go).
//
// Each is made of steps: snapshot, work, commit. A snapshot and a commit hold Assignment.mu from beginning to end, and
// make no request. The work, in packages serve and sweep, holds no lock: it is given what it needs, and returns what it
// found. What was written is always committed. An evaluation is dropped if its plan has been revoked meanwhile.
//
// Assignment.mu is taken before the locks of the queue, the sources, the outputs and the watchers.
package member
