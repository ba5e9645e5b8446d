package login

import (
	"context"
	"sync"
	"time"
)

const (
	// timeout bounds one login.
	timeout = 20 * time.Second
	// shortestPause and longestPause bound the wait after a login that failed, while the last credential is still valid.
	shortestPause, longestPause = time.Second, 30 * time.Second
	// refusalPause is the least time from one login to the next that a member's 401 asks for.
	refusalPause = 10 * time.Second
	// idleLimit is how long a credential that nobody uses is still renewed.
	idleLimit = 5 * time.Minute
)

// renewing keeps a credential, and gets the next in the background when a third of its life has passed. So a cloud whose
// login is slow or down holds up nobody until the credential has really expired. It is safe for concurrent use.
type renewing[T any] struct {
	// fetch logs in, and tells when the credential expires.
	fetch func(context.Context) (T, time.Time, error)

	mu sync.Mutex
	// latest is the last login that succeeded, and underWay the one that has not ended. Either may be nil.
	latest, underWay *attempt[T]
	// began is when the last login began, and used when the credential was last asked for.
	began, used time.Time
	next        *time.Timer
}

// attempt is one login. Its other fields may be read once done is closed.
type attempt[T any] struct {
	done       chan struct{}
	credential T
	expiry     time.Time
	err        error
}

// get waits for a login only if no credential is valid.
func (r *renewing[T]) get(ctx context.Context) (credential T, err error) {
	r.mu.Lock()
	wasIdle := time.Since(r.used) > idleLimit
	r.used = time.Now()
	a := r.latest
	if a == nil || !r.used.Before(a.expiry) {
		a = r.start()
	} else if wasIdle { // The timer may have stopped.
		r.start()
	}
	r.mu.Unlock()

	select {
	case <-a.done:
		return a.credential, a.err
	case <-ctx.Done():
		return credential, ctx.Err()
	}
}

// refused has the credential renewed, since it may have been revoked. The other members go on using it until then: the fault
// is more often the one member's.
func (r *renewing[T]) refused() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Since(r.began) >= refusalPause {
		r.start()
	}
}

// start returns the login that is under way, and begins one if there is none. The caller holds mu.
func (r *renewing[T]) start() *attempt[T] {
	if r.underWay == nil {
		r.underWay, r.began = &attempt[T]{done: make(chan struct{})}, time.Now()
		go r.run(r.underWay)
	}
	return r.underWay
}

func (r *renewing[T]) run(a *attempt[T]) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	a.credential, a.expiry, a.err = r.fetch(ctx)

	r.mu.Lock()
	defer r.mu.Unlock()
	close(a.done)
	r.underWay = nil
	if a.err == nil {
		r.latest = a
	}
	if r.next != nil {
		r.next.Stop()
	}
	if r.latest == nil || time.Until(r.latest.expiry) <= 0 {
		return // The next request logs in.
	}
	pause := time.Until(r.latest.expiry) / 3
	if a.err != nil {
		pause = min(pause, longestPause)
	}
	r.next = time.AfterFunc(max(pause, shortestPause), r.renewUnlessIdle)
}

func (r *renewing[T]) renewUnlessIdle() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Since(r.used) <= idleLimit {
		r.start()
	}
}
