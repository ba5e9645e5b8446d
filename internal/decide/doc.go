// Package decide holds the rules by which the hub acts, as pure functions. The member loop, `hub diff`, `hub explain` and
// `hub render` gather facts in their own ways, and all ask here what follows from them.
//
//	takeup.go     whether a policy acts for a trigger
//	winner.go     which trigger writes an object that several want
//	refusal.go    what a refused write means
//	stray.go      whether an object that nobody wants is kept, released or deleted
//	evidence.go   what live reads must show first
//	brake.go      what a deletion needs before it may go ahead; package budget counts them
//	readiness.go  whether a policy is Ready in a member
package decide
