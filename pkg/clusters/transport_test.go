package clusters

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
)

// slowServer answers 504 after its delay, as an API server does that has waited for a webhook.
type slowServer time.Duration

func (s slowServer) RoundTrip(request *http.Request) (*http.Response, error) {
	select {
	case <-request.Context().Done():
		return nil, request.Context().Err()
	case <-time.After(time.Duration(s)):
		return &http.Response{StatusCode: http.StatusGatewayTimeout, Body: http.NoBody}, nil
	}
}

func TestWritesOutlastTheServersOwnDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		send := func(method string, delay time.Duration) error {
			board := &switchboard{}
			board.route.Store(&route{RoundTripper: slowServer(delay), config: &rest.Config{}})
			response, err := board.RoundTrip(httptest.NewRequest(method, "https://member.example/api/v1/secrets", nil))
			if err != nil {
				return err
			}
			return response.Body.Close()
		}
		require.NoError(t, send(http.MethodPost, 35*time.Second))
		require.ErrorIs(t, send(http.MethodPost, time.Minute), context.DeadlineExceeded)
		require.ErrorIs(t, send(http.MethodGet, 35*time.Second), context.DeadlineExceeded)
	})
}
