package request

import (
	"context"
	"strings"
)

type unknownFieldsKey struct{}

// OnUnknownField returns a context under which Warnings tells report of each field that the API server dropped.
func OnUnknownField(ctx context.Context, report func(warning string)) context.Context {
	return context.WithValue(ctx, unknownFieldsKey{}, report)
}

// Warnings handles API servers' warnings in place of client-go, which logs them though they may quote what was written.
type Warnings struct{}

// HandleWarningHeaderWithContext implements rest.WarningHandlerWithContext.
func (Warnings) HandleWarningHeaderWithContext(ctx context.Context, _ int, _, text string) {
	if report, ok := ctx.Value(unknownFieldsKey{}).(func(string)); ok && strings.HasPrefix(text, "unknown field ") {
		report(text)
	}
}
