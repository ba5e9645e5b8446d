package testbed

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Match picks the requests that a fault strikes. It is called concurrently.
type Match func(*http.Request) bool

// Everything matches every request.
func Everything(*http.Request) bool { return true }

// Watches matches the start of a watch.
func Watches(r *http.Request) bool {
	watch, _ := strconv.ParseBool(r.URL.Query().Get("watch"))
	return watch
}

// LaterPages matches the pages of a list after the first.
func LaterPages(r *http.Request) bool { return r.URL.Query().Get("continue") != "" }

// Probes matches the request by which the hub checks a member's health and identity.
func Probes(r *http.Request) bool { return r.URL.Path == "/api/v1/namespaces/kube-system" }

// Sometimes matches a share of all requests, picked at random.
func Sometimes(share float64) Match {
	return func(*http.Request) bool { return rand.Float64() < share }
}

// Fault strikes one request. It returns the answer to give, or nil to let the request through. Its context ends with
// the request, or when the fault is healed.
type Fault func(context.Context) *metav1.Status

// Delay holds a request for a while.
func Delay(d time.Duration) Fault {
	return func(ctx context.Context) *metav1.Status {
		ctx, cancel := context.WithTimeout(ctx, d)
		defer cancel()
		return Hang(ctx)
	}
}

// Hang holds a request until the fault is healed or the client gives up.
func Hang(ctx context.Context) *metav1.Status {
	<-ctx.Done()
	return nil
}

// Fail answers with an HTTP status code, such as 500.
func Fail(code int) Fault { return refuse(code, 0) }

// Throttle answers 429 with Retry-After.
func Throttle(seconds int) Fault { return refuse(http.StatusTooManyRequests, seconds) }

func refuse(code, retryAfter int) Fault {
	return func(context.Context) *metav1.Status { return failure(code, retryAfter) }
}

func failure(code, retryAfter int) *metav1.Status {
	status := apierrors.NewGenericServerResponse(code, "", schema.GroupResource{}, "", "injected fault", retryAfter, false).ErrStatus
	status.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}
	if code == http.StatusGone {
		status.Reason = metav1.StatusReasonExpired // as an API server says it, and client-go acts on it
	}
	return &status
}

type injection struct {
	match  Match
	fault  Fault
	active context.Context
}

// Inject strikes each new request that matches with a fault, until heal is called. Faults strike in the order given.
func (p *Proxy) Inject(match Match, fault Fault) (heal func()) {
	active, end := context.WithCancel(context.Background())
	added := &injection{match, fault, active}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.injections = append(p.injections, added)
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.injections = slices.DeleteFunc(p.injections, func(i *injection) bool { return i == added })
		end()
	}
}

// LoseAnswers lets each request that matches take effect, and then fails it.
func (p *Proxy) LoseAnswers(match Match) { p.unanswered.Store(&match) }

func (p *Proxy) withFaults(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.mu.Lock()
		injections := slices.Clone(p.injections)
		p.mu.Unlock()
		for _, i := range injections {
			if status := i.strike(r); status != nil {
				p.answer(w, status)
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}

func (i *injection) strike(r *http.Request) *metav1.Status {
	if !i.match(r) {
		return nil
	}
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(i.active, cancel)()
	return i.fault(ctx)
}

func (p *Proxy) answer(w http.ResponseWriter, status *metav1.Status) {
	if details := status.Details; details != nil && details.RetryAfterSeconds > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(details.RetryAfterSeconds)))
	}
	w.Header().Set("Content-Type", "application/json")
	p.clockSkew().date(w.Header())
	w.WriteHeader(int(status.Code))
	_ = json.NewEncoder(w).Encode(status) // the client may have gone
}
