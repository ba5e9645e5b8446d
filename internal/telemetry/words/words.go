// Package words shortens and names things for the messages that people read.
package words

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// Clip cuts a message to about limit bytes.
func Clip(message string, limit int) string {
	if len(message) <= limit {
		return message
	}
	return strings.ToValidUTF8(message[:limit], "") + "…"
}

// Printable spells out what a terminal would obey or hide, line breaks too.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

// Few lists the first few names, and counts the rest.
func Few(names []string) string {
	const shown = 3
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}

// PolicyName is how messages and commands name a policy.
func PolicyName(policy v1.PolicyReference) string {
	return strings.TrimPrefix(policy.Namespace+"/"+policy.Name, "/")
}

// Losses counts what is held. overwrites are among all.
func Losses(all, overwrites int32) string {
	switch overwrites {
	case 0:
		return fmt.Sprintf("%d deletions", all)
	case all:
		return fmt.Sprintf("%d overwrites", all)
	}
	return fmt.Sprintf("%d deletions and %d overwrites", all-overwrites, overwrites)
}
