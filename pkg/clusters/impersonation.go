package clusters

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/client-go/transport"
)

// reviewLifetime is how long a cluster's word on who it takes a client for is relied on.
const reviewLifetime = 10 * time.Second

// errNotImpersonated says that a request was not sent, since it might have been carried out with the credentials' own rights.
var errNotImpersonated = errors.New("impersonation does not work in this cluster")

// impersonator sends requests as a user, but only while the cluster is known to take them so. Some proxies drop the
// headers that ask for it, and say nothing.
type impersonator struct {
	user        string
	reviewURL   string
	switchboard *switchboard
	next        http.RoundTripper
	// turn has an element while a review is under way, so that requests share one.
	turn     chan struct{}
	reviewed atomic.Pointer[review]
}

// review is one that passed. It says nothing of any other route.
type review struct {
	route *route
	at    time.Time
}

func newImpersonator(user, reviewURL string, board *switchboard) *impersonator {
	return &impersonator{
		user: user, reviewURL: reviewURL, switchboard: board, turn: make(chan struct{}, 1),
		next: transport.NewImpersonatingRoundTripper(transport.ImpersonationConfig{UserName: user}, board),
	}
}

func (i *impersonator) RoundTrip(request *http.Request) (*http.Response, error) {
	refusal, err := i.confirm(request)
	if refusal == nil && err == nil {
		return i.next.RoundTrip(request)
	}
	if request.Body != nil {
		request.Body.Close()
	}
	return refusal, err
}

func (i *impersonator) confirmed() bool {
	last := i.reviewed.Load()
	return last != nil && last.route == i.switchboard.route.Load() && time.Since(last.at) < reviewLifetime
}

// confirm returns nothing if a request may be sent. An answer that it returns is a refusal, which the request would have met too.
func (i *impersonator) confirm(request *http.Request) (*http.Response, error) {
	if i.confirmed() {
		return nil, nil
	}
	select {
	case i.turn <- struct{}{}:
		defer func() { <-i.turn }()
	case <-request.Context().Done():
		return nil, request.Context().Err()
	}
	if i.confirmed() {
		return nil, nil
	}
	begun := &review{route: i.switchboard.route.Load(), at: time.Now()}
	response, err := i.ask(request)
	if err != nil {
		return nil, err
	}
	switch response.StatusCode {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests:
		return response, nil
	}
	defer response.Body.Close()
	if err := i.check(response); err != nil {
		return nil, err
	}
	i.reviewed.Store(begun)
	return nil, nil
}

func (i *impersonator) ask(original *http.Request) (*http.Response, error) {
	body := []byte(`{"apiVersion": "authentication.k8s.io/v1", "kind": "SelfSubjectReview"}`)
	request, err := http.NewRequestWithContext(original.Context(), http.MethodPost, i.reviewURL, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", original.UserAgent())
	return i.next.RoundTrip(request)
}

func (i *impersonator) check(response *http.Response) error {
	var answer authenticationv1.SelfSubjectReview
	if response.StatusCode != http.StatusCreated || json.NewDecoder(response.Body).Decode(&answer) != nil {
		return fmt.Errorf("%w, or cannot be checked: a SelfSubjectReview, which needs Kubernetes 1.28, got the status %d",
			errNotImpersonated, response.StatusCode)
	}
	if answer.Status.UserInfo.Username != i.user {
		return fmt.Errorf("%w: it does not take the hub for %s, so a proxy on the way drops the Impersonate headers; "+
			"register an address that passes them on", errNotImpersonated, i.user)
	}
	return nil
}
