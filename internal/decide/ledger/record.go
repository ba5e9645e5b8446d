package ledger

import (
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
)

const (
	// MaxEntries is as many as fit in an assignment, with room to spare.
	MaxEntries = 80_000
	// An entry is stored as its ID and its value, both big-endian.
	idSize, entrySize = 8, 12
)

// ID stands for the UID of a trigger. This is a stored format.
type ID uint64

// IDOf digests a UID.
func IDOf(uid types.UID) ID {
	sum := sha256.Sum256([]byte(uid))
	return ID(binary.BigEndian.Uint64(sum[:]))
}

// Record has the entries of a policy's triggers in one member. It holds none that is None.
type Record map[ID]Entry

// Decode reads the Triggers of a stored ledger.
func Decode(stored []byte) Record {
	record := make(Record, len(stored)/entrySize)
	for ; len(stored) >= entrySize; stored = stored[entrySize:] {
		record[ID(binary.BigEndian.Uint64(stored))] = Entry(binary.BigEndian.Uint32(stored[idSize:]))
	}
	return record
}

// Encode gives equal records the same bytes, so that a restart stores nothing.
func (r Record) Encode() (stored []byte) {
	for _, id := range slices.Sorted(maps.Keys(r)) {
		stored = binary.BigEndian.AppendUint64(stored, uint64(id))
		stored = binary.BigEndian.AppendUint32(stored, uint32(r[id]))
	}
	return stored
}

// With returns the later of two entries for one trigger. One that is Pending stays so, since serving a trigger twice is
// better than never.
func (e Entry) With(other Entry) Entry {
	if e == Pending {
		return e
	}
	return max(e, other)
}

// Merge returns a ledger with the earlier start of two, and the triggers that either has served.
func Merge(own, other v1.Ledger) v1.Ledger {
	if !other.Start.IsZero() && other.Start.Before(&own.Start) {
		own.Start = other.Start
	}
	record := Decode(own.Triggers)
	for id, entry := range Decode(other.Triggers) {
		record[id] = record[id].With(entry)
	}
	own.Triggers = record.Encode()
	return own
}

// FromMarks reads a ledger of 0.2.0 or earlier, which had marks by time in place of a Record. It reports whether a trigger
// that is due at some time was served, provided that it matches the policy.
func FromMarks(ledger *v1.Ledger, uid types.UID, due int64) (served bool) {
	mark := &ledger.Events
	if due < ledger.Start.Unix() {
		mark = &ledger.Existing
	}
	if due == 0 || mark.ServedBefore.IsZero() && len(mark.Served) == 0 {
		return false
	}
	token := digest.Stable(10, string(uid))
	if slices.Contains(ledger.Events.Pending, token) || slices.Contains(ledger.Existing.Pending, token) {
		return false
	}
	return due < mark.ServedBefore.Unix() || slices.Contains(mark.Served, digest.Stable(10, string(uid), strconv.FormatInt(due, 10)))
}
