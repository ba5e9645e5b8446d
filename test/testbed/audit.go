package testbed

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"
)

const auditPolicy = `
apiVersion: audit.k8s.io/v1
kind: Policy
rules:
  - {level: None, users: [` + AdminUser + `, "system:apiserver", "system:anonymous"]}
  - {level: Metadata, verbs: [watch], omitStages: [RequestReceived, ResponseComplete]}
  - {level: Metadata, verbs: [get, list], omitStages: [RequestReceived]}
  - {level: Metadata}
`

// longestWrite is when a write that is under way is taken to hang, and no longer waited for.
const longestWrite = 3 * time.Second

// Request is one request as the API server recorded it.
type Request struct {
	Time time.Time
	// User is who authenticated, and As is whom they impersonated, if anyone.
	User, As string
	Verb     string
	// Resource is a plural, with any subresource after a slash. It is empty for discovery and the like.
	Resource, Namespace, Name string
	DryRun                    bool
	Code                      int
}

func (r Request) String() string {
	return fmt.Sprintf("%s %s %s/%s: %d", r.Verb, r.Resource, r.Namespace, r.Name, r.Code)
}

// Requests is a part of an audit log, oldest first.
type Requests []Request

// Where returns the requests that keep accepts.
func (rs Requests) Where(keep func(Request) bool) Requests {
	var kept Requests
	for _, r := range rs {
		if keep(r) {
			kept = append(kept, r)
		}
	}
	return kept
}

// Verb returns the requests with one of these verbs.
func (rs Requests) Verb(verbs ...string) Requests {
	return rs.Where(func(r Request) bool { return slices.Contains(verbs, r.Verb) })
}

// Resource returns the requests for one resource.
func (rs Requests) Resource(resource string) Requests {
	return rs.Where(func(r Request) bool { return r.Resource == resource })
}

// WriteAttempts returns the requests that asked for a change, whatever the answer. A dry run is none.
func (rs Requests) WriteAttempts() Requests {
	return rs.Verb("create", "update", "patch", "delete", "deletecollection").Where(func(r Request) bool {
		isQuestion := strings.HasPrefix(r.Resource, "selfsubject")
		return !r.DryRun && !isQuestion
	})
}

// Writes returns the write attempts that succeeded.
func (rs Requests) Writes() Requests {
	return rs.WriteAttempts().Where(func(r Request) bool { return r.Code < http.StatusMultipleChoices })
}

// ButEvents leaves out the requests for Events.
func (rs Requests) ButEvents() Requests {
	return rs.Where(func(r Request) bool { return r.Resource != "events" })
}

// ButHeartbeats leaves out the requests for the shards' heartbeats, which go on while nothing happens.
func (rs Requests) ButHeartbeats() Requests {
	return rs.Where(func(r Request) bool {
		return r.Resource != "leases" || !strings.HasPrefix(r.Name, "fleetgen-heartbeat-")
	})
}

// Audit reads a cluster's audit log. A request is recorded as its answer ends, and a watch as it starts.
type Audit struct {
	path string

	mu       sync.Mutex
	offset   int64
	requests Requests
	// underWay has the time at which each unanswered write was received.
	underWay map[types.UID]time.Time
	// recorded has the requests so far. Kubernetes 1.30 logs the start of a watch twice.
	recorded sets.Set[types.UID]
}

func newAudit(path string) *Audit {
	return &Audit{path: path, underWay: map[types.UID]time.Time{}, recorded: sets.New[types.UID]()}
}

// Requests returns every request so far, reading only what is new. To look at a span, slice the result from an
// earlier one's length. A write takes effect a moment before it is recorded, so it waits for those under way.
func (a *Audit) Requests() (Requests, error) {
	asked := time.Now()
	a.mu.Lock()
	defer a.mu.Unlock()
	for {
		if err := a.read(); err != nil {
			return nil, err
		}
		if !a.awaitsWrite(asked) {
			return slices.Clip(a.requests), nil
		}
		time.Sleep(5 * time.Millisecond)
	}
}

func (a *Audit) awaitsWrite(asked time.Time) bool {
	for _, received := range a.underWay {
		if received.Before(asked) && time.Since(received) < longestWrite {
			return true
		}
	}
	return false
}

func (a *Audit) read() error {
	file, err := os.Open(a.path)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.Seek(a.offset, io.SeekStart); err != nil {
		return err
	}
	for lines := bufio.NewReader(file); ; {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) { // an unfinished line is read again next time
			return nil
		}
		var event auditv1.Event
		if err := errors.Join(err, json.Unmarshal(line, &event)); err != nil {
			return fmt.Errorf("read the audit log: %w", err)
		}
		a.offset += int64(len(line))
		switch {
		case event.Stage == auditv1.StageRequestReceived:
			a.underWay[event.AuditID] = event.StageTimestamp.Time
		case !a.recorded.Has(event.AuditID):
			a.recorded.Insert(event.AuditID)
			delete(a.underWay, event.AuditID)
			a.requests = append(a.requests, requestOf(&event))
		}
	}
}

func requestOf(event *auditv1.Event) Request {
	r := Request{
		Time: event.StageTimestamp.Time, User: event.User.Username, Verb: event.Verb,
		DryRun: strings.Contains(event.RequestURI, "dryRun="),
	}
	if as := event.ImpersonatedUser; as != nil {
		r.As = as.Username
	}
	if object := event.ObjectRef; object != nil {
		r.Resource = strings.TrimSuffix(object.Resource+"/"+object.Subresource, "/")
		r.Namespace, r.Name = object.Namespace, object.Name
	}
	if status := event.ResponseStatus; status != nil {
		r.Code = int(status.Code)
	}
	return r
}
