// Package model says what the hub must do with five small policies. It is written from docs/, and shares no code with
// the hub beyond the API's types.
//
// It is told of every write to the member and to the hub's sources, of every change of a policy, of every status that
// is stored, and of faults. From that it checks three things:
//
//	writes.go  each write and deletion by the hub, as it happens
//	ready.go   that a policy is never Ready while something has been wrong for long
//	quiet.go   at a quiet point, that the objects, the held deletions and Ready are all as predicted
//
// The time from one quiet point to the next is a window. While a window has had one input that concerns a policy, the
// model is exact. After more the outcome depends on what the hub saw first, and the model gives bounds: see window.go.
package model
