package clusters

import (
	"cmp"
	"net/http"
	"sync"
	"time"
)

const (
	// FirstWindow is how many requests a cluster is given at once until it has shown how it copes.
	FirstWindow   = 16
	largestWindow = 256
	// headroom is how much larger the window is than what the way to the cluster holds. Without any it could not grow.
	headroom = 1.5
	// smoothing is over about how many answers the size is averaged.
	smoothing = 8
	// caution is how long the window grows only slowly after a 429.
	caution = 10 * time.Second
	// tripLifetime is how long the shortest round trip is remembered, at the least.
	tripLifetime = 10 * time.Minute
)

// window finds how many requests a cluster takes at once without slowing down.
//
// The shortest round trip stands for the distance. Whatever a request takes beyond that, it has spent in the
// server. So a cluster that is far away gets more at once, and one that is only slow does not.
type window struct {
	next http.RoundTripper

	// mu guards the fields below.
	mu       sync.Mutex
	size     float64
	inFlight int
	// refused is when the cluster last answered 429.
	refused time.Time
	// trip is the shortest since tripsBegan, and earlierTrip that of the period before. Each is 0 if there was none.
	trip, earlierTrip time.Duration
	tripsBegan        time.Time
}

func newWindow(next http.RoundTripper) *window { return &window{next: next, size: FirstWindow} }

func (w *window) current() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return int(w.size)
}

// RoundTrip only measures. It is for callers to stay within the window, since they know which request is the most urgent.
func (w *window) RoundTrip(request *http.Request) (*http.Response, error) {
	w.mu.Lock()
	w.inFlight++
	size, isUsed := w.size, float64(w.inFlight) >= w.size/2
	w.mu.Unlock()
	sent := time.Now()
	response, err := w.next.RoundTrip(request)
	now := time.Now()

	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case err != nil:
	case response.StatusCode == http.StatusTooManyRequests:
		w.size, w.refused = max(w.size*3/4, 1), now
	case request.URL.RawQuery != "": // That is a list, a watch or a write. A proxy may answer discovery from its own cache.
		w.adjust(size, isUsed, max(now.Sub(sent), 1), now)
	}
	w.inFlight--
	return response, err
}

// adjust takes in one answer. It goes by the size when that was asked for, or the window would swing with the delay.
func (w *window) adjust(sizeThen float64, wasUsed bool, took time.Duration, now time.Time) {
	if now.Sub(w.tripsBegan) > tripLifetime {
		w.trip, w.earlierTrip, w.tripsBegan = 0, w.trip, now
	}
	w.trip = min(cmp.Or(w.trip, took), took)
	distance := min(cmp.Or(w.earlierTrip, w.trip), w.trip)

	onTheWay := sizeThen * distance.Seconds() / took.Seconds()
	step := (min(FirstWindow+headroom*onTheWay, largestWindow) - w.size) / smoothing
	switch {
	case !wasUsed && w.size >= FirstWindow: // It shows nothing of how the cluster would take more.
		step = min(step, 0)
	case now.Sub(w.refused) < caution:
		step = min(step, 1/w.size)
	}
	w.size += step
}
