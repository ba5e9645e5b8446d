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
// A call costs 1, plus 1 for each element and each 10 bytes that it reads or makes. A list literal costs 10 and a map 30,
// plus their entries. A search pays for each pair that it may compare, and parsing for each value that the text can hold.
// The type checker does not follow a type of more than 32 parts, so a mistake in its use shows only when the policy runs.
//
// An evaluation first runs under 1/256 of the limits on cost and output, which is enough for most. One that needs more
// starts again and takes turns: four run at a time under 1/16 of the limits, and one under all of them.
//
// The language is described in docs/cel.md.
package engine
