package downstream

import (
	"encoding/base64"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes/scheme"
)

// shape is the Go type that an API server decodes a value into, which tells how it may be normalised. The zero shape is
// that of a custom kind or a newer field. Anything that some Go type would do is then allowed for, since a webhook or an
// aggregated server may have one, and a false alarm makes a healthy policy not Ready.
type shape struct {
	goType reflect.Type
	// explicit is true of a pointer, a map's value and a list's element, where empty differs from absent.
	explicit bool
}

var (
	metadataShape = shape{goType: reflect.TypeFor[metav1.ObjectMeta]()}
	selectorType  = reflect.TypeFor[metav1.LabelSelector]()
)

func shapeOf(object *unstructured.Unstructured) shape {
	return shape{goType: scheme.Scheme.AllKnownTypes()[object.GroupVersionKind()]}
}

func newShape(goType reflect.Type, explicit bool) shape {
	if goType.Kind() == reflect.Pointer {
		return shape{goType.Elem(), true}
	}
	return shape{goType, explicit}
}

func (s shape) is(kind reflect.Kind) bool { return s.goType != nil && s.goType.Kind() == kind }

func (s shape) element() shape {
	if !s.is(reflect.Slice) {
		return shape{}
	}
	return newShape(s.goType.Elem(), true)
}

func (s shape) field(key string) shape {
	if s.is(reflect.Map) {
		return newShape(s.goType.Elem(), true)
	}
	if !s.is(reflect.Struct) {
		return shape{}
	}
	for field := range s.goType.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" && field.Anonymous {
			inlined := newShape(field.Type, false).field(key)
			if inlined.goType != nil {
				return inlined
			}
		} else if name == key {
			return newShape(field.Type, false)
		}
	}
	return shape{}
}

// keepsEmpty reports whether an empty value here is stored, and means something. Of structs that is so only for a
// selector, which then selects everything.
func (s shape) keepsEmpty() bool {
	if s.is(reflect.Struct) {
		return s.explicit && s.goType == selectorType
	}
	return s.explicit
}

// mayBeDefaulted reports whether the API server takes a value for unset. No default turns false into true, since a field
// with that default needs a pointer.
func (s shape) mayBeDefaulted(declared any) bool {
	_, isBool := declared.(bool)
	return isZero(declared) && !isBool && !s.explicit
}

func isZero(value any) bool {
	switch value {
	case "", false, int64(0), float64(0):
		return true
	}
	return false
}

// isSameValue reports whether two scalars are at most spelt differently.
func (s shape) isSameValue(declared, stored any) bool {
	if declared == stored {
		return true
	}
	a, aIsText := spelling(declared)
	b, bIsText := spelling(stored)
	switch {
	case a == "" || b == "" || s.is(reflect.String):
		return false
	case !aIsText && !bIsText:
		return a == b
	}
	return sameQuantity(a, b) || sameDuration(a, b) || sameTime(a, b) || sameBase64(a, b)
}

// spelling returns a string, or a number in decimals. For anything else it returns "".
func spelling(value any) (text string, isText bool) {
	switch value := value.(type) {
	case string:
		return value, true
	case int64:
		return strconv.FormatInt(value, 10), false
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64), false
	}
	return "", false
}

// modestQuantity keeps out exponents so large that the arithmetic would take minutes.
var modestQuantity = regexp.MustCompile(`^[+-]?[0-9.]{1,40}([eE][+-]?[0-9]{1,2}|[a-zA-Z]{0,2})$`)

// sameQuantity allows for the API server rounding resources up to thousandths.
func sameQuantity(declared, stored string) bool {
	if !modestQuantity.MatchString(declared) || !modestQuantity.MatchString(stored) {
		return false
	}
	a, errA := resource.ParseQuantity(declared)
	b, errB := resource.ParseQuantity(stored)
	if errA != nil || errB != nil {
		return false
	}
	rounded := a.DeepCopy()
	rounded.RoundUp(resource.Milli)
	return a.Cmp(b) == 0 || rounded.Cmp(b) == 0
}

func sameDuration(declared, stored string) bool {
	a, errA := time.ParseDuration(declared)
	b, errB := time.ParseDuration(stored)
	return errA == nil && errB == nil && a == b
}

// sameTime allows for times being stored in UTC, and in whole seconds.
func sameTime(declared, stored string) bool {
	a, errA := time.Parse(time.RFC3339, declared)
	b, errB := time.Parse(time.RFC3339, stored)
	return errA == nil && errB == nil && a.Unix() == b.Unix()
}

// sameBase64 allows for line breaks, and for stray bits in the last character.
func sameBase64(declared, stored string) bool {
	a, err := base64.StdEncoding.DecodeString(declared)
	return err == nil && base64.StdEncoding.EncodeToString(a) == stored
}
