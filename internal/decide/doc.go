// Package decide holds the rules by which the hub acts, as pure functions. The member loop, `hub diff`, `hub explain` and
// `hub render` all ask here.
//
//	takeup.go     whether a policy acts for a trigger; package ledger records which it has served
//	object.go     what becomes of one object, given all that every policy wishes for it
//	wishes.go     which trigger of a policy writes an object that several want
//	refusal.go    what a refused write means
//	stray.go      whether an object that its policy no longer wants is kept, handed over, released or deleted
//	evidence.go   what live reads must show first
//	peers.go      how long that waits for other policies, which may want the object
//	brake.go      what a deletion needs before it may go ahead; package budget counts them
//	readiness.go  whether a policy is Ready in a member
package decide
