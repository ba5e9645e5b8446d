// Package audit writes one line of JSON for each change that the hub makes in a member.
package audit

import (
	"encoding/json"
	"io"
	"sync"
	"time"
)

// Action is what was done to an object.
type Action string

// The values of Action.
const (
	Create   Action = "create"
	Update   Action = "update"
	Patch    Action = "patch"
	Delete   Action = "delete"
	Release  Action = "release"
	Withdraw Action = "withdraw"
)

// Entry is one change. Programs read it, so fields may only be added. None may hold a value of an object's.
type Entry struct {
	Time     time.Time `json:"time"`
	Policy   string    `json:"policy"`
	Revision string    `json:"revision"`
	Member   string    `json:"member"`
	Action   Action    `json:"action"`
	Object   string    `json:"object"`
	Trigger  string    `json:"trigger"`
	Cause    string    `json:"cause"`
	// Paths are JSON pointers to what an update or a patch has changed.
	Paths []string `json:"paths,omitempty"`
	// Manager is the field manager whose edit was undone.
	Manager string `json:"manager,omitempty"`
}

// Log is safe for concurrent use.
type Log struct {
	mu  sync.Mutex
	out io.Writer
}

// New returns a Log that gives out each line in one write.
func New(out io.Writer) *Log { return &Log{out: out} }

// Record sets an entry's time, and writes it.
func (l *Log) Record(entry Entry) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	entry.Time = time.Now().UTC()
	return json.NewEncoder(l.out).Encode(entry) // an Encoder that has failed once would never write again
}
