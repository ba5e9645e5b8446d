// Package digest reduces data to short values: quick ones for comparing in memory, and stable ones for names.
package digest

import (
	"crypto/sha256"
	"encoding/hex"
	"hash/maphash"
	"slices"
	"strings"
)

// seed is random, so that nobody can craft an edit that leaves a digest unchanged.
var seed = maphash.MakeSeed()

// Of digests a decoded JSON value. The result means nothing outside this process.
func Of(value any) uint64 {
	switch value := value.(type) {
	case map[string]any:
		return Without(value)
	case []any:
		sum := maphash.Comparable(seed, '[')
		for _, element := range value {
			sum = Join(sum, Of(element))
		}
		return sum
	case string:
		return maphash.String(seed, value)
	case nil:
		return 0
	default:
		return OfComparable(value)
	}
}

// OfComparable is Of for a value that holds no map or slice.
func OfComparable[T comparable](value T) uint64 { return maphash.Comparable(seed, value) }

// Without digests an object as if it lacked the given keys.
func Without(object map[string]any, keys ...string) uint64 {
	sum := maphash.Comparable(seed, '{')
	for key, value := range object {
		if !slices.Contains(keys, key) {
			sum += Join(maphash.String(seed, key), Of(value))
		}
	}
	return sum
}

// Join digests two digests, in order.
func Join(a, b uint64) uint64 { return maphash.Comparable(seed, [2]uint64{a, b}) }

// Stable returns length hex digits, at most 64, that are the same for these parts in every release.
func Stable(length int, parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:(length+1)/2])[:length]
}

// Shorten returns a name unchanged if it is within limit, and otherwise its beginning and a hash of the whole.
func Shorten(name string, limit int) string {
	if len(name) <= limit {
		return name
	}
	return Suffixed(name, limit, name)
}

// Suffixed returns as much of a name as fits within limit before a hash of the parts.
func Suffixed(name string, limit int, parts ...string) string {
	const hashLength = 12
	name = name[:min(len(name), limit-hashLength-1)]
	return strings.TrimRight(name, "-._") + "-" + Stable(hashLength, parts...)
}
