package request

import (
	"regexp"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// An API server has no cause type for a field that the kind lacks. These are its words for strict validation, and for
// server-side apply.
var (
	unknownToDecoder = regexp.MustCompile(`unknown field ("(?:\\.|[^"\\])*")`)
	unknownToApply   = regexp.MustCompile(`(?m)(?:\): |^ +)\.(.*): field not declared in schema$`)
)

// UnknownFields returns the paths of the fields for which a write was refused because its kind lacks them.
func UnknownFields(err error) (paths []string) {
	failed := Cause(err)
	if failed == nil {
		return nil
	}
	switch message := failed.Err.Error(); {
	case strings.HasPrefix(message, "failed to create typed patch object"):
		for _, match := range unknownToApply.FindAllStringSubmatch(message, -1) {
			paths = append(paths, match[1])
		}
	case apierrors.IsBadRequest(failed.Err) && strings.Contains(message, "strict decoding error: ") && !failed.ByAdmission():
		for _, match := range unknownToDecoder.FindAllStringSubmatch(message, -1) {
			path, _ := strconv.Unquote(match[1]) // the server quoted it so
			paths = append(paths, path)
		}
	}
	return paths
}
