// Package engine compiles a generating policy, and evaluates it for one trigger to the objects that it wants and the
// reads that it made. It writes nothing, reads only through a Reader, and keeps no state between evaluations.
//
// Compile does all the parsing, checking and planning. The Policy is then immutable, and any number of goroutines may
// call Operations and Evaluate.
//
// Callers prune what a result leaves out, so a result is whole or it is an error. A failed read, a failed
// generator.apply and a spent limit fail the evaluation even where CEL would pass over an error, as in "x || true".
//
// Errors give the field path, line and column of the expression at fault. Once a Secret is involved they quote no
// data, only what the policy spells out and the names of the objects that it was given.
//
// The language is described in docs/cel.md.
package engine
