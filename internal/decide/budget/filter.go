package budget

import (
	"crypto/sha256"
	"encoding/binary"
)

// A permit must know its objects however many of them have gone, and must fit in an assignment. So a set is stored as a
// Bloom filter. Up to 32,768 objects, it wrongly reports an object as in the set about once in 100,000 times. This is a stored format.
const (
	bytesPerObject = 4
	shortestFilter = 32
	longestFilter  = 128 << 10
)

// Fingerprint is the places of the bits that stand for one object.
type Fingerprint [sha256.Size / 4]uint32

// FingerprintOf returns the Fingerprint of the text which identifies an object.
func FingerprintOf(identity string) (f Fingerprint) {
	sum := sha256.Sum256([]byte(identity))
	for i := range f {
		f[i] = binary.BigEndian.Uint32(sum[4*i:])
	}
	return f
}

// NewFilter returns the filter of some objects.
func NewFilter(objects []Fingerprint) []byte {
	filter := make([]byte, min(max(len(objects)*bytesPerObject, shortestFilter), longestFilter))
	for _, object := range objects {
		for _, bit := range object {
			filter[bit/8%uint32(len(filter))] |= 1 << (bit % 8)
		}
	}
	return filter
}

// In reports whether a filter has the object. An empty one has none.
func (f Fingerprint) In(filter []byte) bool {
	for _, bit := range f {
		if len(filter) == 0 || filter[bit/8%uint32(len(filter))]&(1<<(bit%8)) == 0 {
			return false
		}
	}
	return true
}
