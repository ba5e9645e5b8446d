package engine

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// withheld stands in for text that may have come from a Secret.
const withheld = "(withheld)"

// Withhold implements expr.Host.
func (e *evaluation) Withhold() bool {
	return e.result.Sensitive || e.policy.mentionsSecret
}

// public reports whether a message may hold a computed text. No search for a Secret's values would find one that was
// sliced or encoded, so the text must be known from somewhere else.
func (e *evaluation) public(text string) bool {
	return !e.Withhold() || text == "" || text == e.in.Cluster.Name || text == e.policy.namespace || e.policy.spells(text) ||
		slices.ContainsFunc(e.given, func(o *unstructured.Unstructured) bool {
			kind := o.GroupVersionKind()
			return slices.Contains([]string{o.GetName(), o.GetNamespace(), o.GetAPIVersion(), kind.Group, kind.Version, kind.Kind}, text)
		})
}

// spells reports whether a text is a literal of the policy, or one side of a literal such as "apps/v1".
func (p *Policy) spells(text string) bool {
	for word := range p.words {
		if before, after, _ := strings.Cut(word, "/"); text == word || text == before || text == after {
			return true
		}
	}
	return false
}

func (e *evaluation) show(text string) string {
	if !e.public(text) {
		return withheld
	}
	return text
}

func (e *evaluation) quote(text string) string {
	if !e.public(text) {
		return withheld
	}
	return strconv.Quote(truncate(text, 256))
}

// showMissing names an object as it is found missing. Until a Secret has been seen, no name can be one of its values.
func (e *evaluation) showMissing(read Read) string {
	if e.taint != nil {
		read.Namespace, read.Name = e.show(read.Namespace), e.show(read.Name)
	}
	return read.String()
}

// censor takes out of an error's message those of the texts that are not public.
func (e *evaluation) censor(err error, texts ...string) error {
	message := err.Error()
	for _, text := range texts {
		if e.public(text) {
			continue
		}
		quoted := strconv.Quote(text)
		message = strings.NewReplacer(
			text, withheld, quoted[1:len(quoted)-1], withheld, url.PathEscape(text), withheld, url.QueryEscape(text), withheld,
		).Replace(message)
	}
	return &censoredError{message: message, cause: err}
}

type censoredError struct {
	message string
	cause   error
}

func (e *censoredError) Error() string { return e.message }
func (e *censoredError) Unwrap() error { return e.cause }

func truncate(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(text[:size], "") + "…"
}
