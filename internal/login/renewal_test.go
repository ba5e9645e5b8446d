package login

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const lifetime = time.Hour

// issuer gives tokens that are the number of their login, unless it is in trouble.
type issuer struct {
	logins  atomic.Int32
	trouble atomic.Pointer[func(context.Context) error]
}

func (i *issuer) fetch(ctx context.Context) (int32, time.Time, error) {
	number := i.logins.Add(1)
	if trouble := i.trouble.Load(); trouble != nil {
		return 0, time.Time{}, (*trouble)(ctx)
	}
	return number, time.Now().Add(lifetime), nil
}

// use asks for the token every ten seconds for some time, as the probes of a member do, and returns the last. None may wait.
func use(t *testing.T, r *renewing[int32], period time.Duration) (token int32) {
	t.Helper()
	for range period / (10 * time.Second) {
		asked := time.Now()
		var err error
		token, err = r.get(t.Context())
		require.NoError(t, err)
		require.Zero(t, time.Since(asked))
		time.Sleep(10 * time.Second)
	}
	return token
}

func TestTroubleWithALoginStopsNobodyWhileTheTokenIsValid(t *testing.T) {
	for name, trouble := range map[string]func(context.Context) error{
		"hanging": func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() },
		"failing": func(context.Context) error { return errors.New("down") },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				i := &issuer{}
				r := &renewing[int32]{fetch: i.fetch}
				use(t, r, time.Minute)
				i.trouble.Store(&trouble)
				assert.EqualValues(t, 1, use(t, r, lifetime-time.Minute))
				assert.Less(t, i.logins.Load(), int32(100), "it pauses between tries")

				_, err := r.get(t.Context())
				require.Error(t, err, "an expired token is not sent")
				i.trouble.Store(nil)
				time.Sleep(timeout)
				assert.Greater(t, use(t, r, time.Minute), int32(1))
			})
		})
	}
}

func TestRefusalRenewsTheTokenWithoutTakingItFromOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		i := &issuer{}
		r := &renewing[int32]{fetch: i.fetch}
		use(t, r, time.Minute)
		for range 100 {
			r.refused()
			synctest.Wait()
		}
		assert.EqualValues(t, 2, use(t, r, time.Minute))

		down := func(context.Context) error { return errors.New("down") }
		i.trouble.Store(&down)
		r.refused()
		assert.EqualValues(t, 2, use(t, r, time.Minute))
	})
}

func TestTokenIsRenewedOnlyWhileItIsUsed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		i := &issuer{}
		r := &renewing[int32]{fetch: i.fetch}
		assert.EqualValues(t, 3, use(t, r, lifetime-time.Minute))
		time.Sleep(lifetime / 2)
		before := i.logins.Load()
		assert.Equal(t, before+1, use(t, r, time.Minute), "renewal resumes")
		time.Sleep(10 * lifetime)
		assert.Equal(t, before+1, i.logins.Load())
	})
}
