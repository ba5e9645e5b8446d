package request

import (
	"context"
	"strconv"
	"strings"
)

type unknownFieldsKey struct{}

const unknownFieldPrefix = "unknown field "

// OnUnknownField returns a context under which Warnings tells report of each field that the API server dropped.
// Whoever asked through ctx is still told.
func OnUnknownField(ctx context.Context, report func(warning string)) context.Context {
	outer, _ := ctx.Value(unknownFieldsKey{}).(func(string))
	return context.WithValue(ctx, unknownFieldsKey{}, func(warning string) {
		report(warning)
		if outer != nil {
			outer(warning)
		}
	})
}

// UnknownField returns the path that such a warning names, as in spec.ports[0].colour.
func UnknownField(warning string) string {
	path, _ := strconv.Unquote(strings.TrimPrefix(warning, unknownFieldPrefix)) // another wording names no path
	return path
}

// Warnings handles API servers' warnings in place of client-go, which logs them though they may quote what was written.
type Warnings struct{}

// HandleWarningHeaderWithContext implements rest.WarningHandlerWithContext.
func (Warnings) HandleWarningHeaderWithContext(ctx context.Context, _ int, _, text string) {
	if report, ok := ctx.Value(unknownFieldsKey{}).(func(string)); ok && strings.HasPrefix(text, unknownFieldPrefix) {
		report(text)
	}
}
