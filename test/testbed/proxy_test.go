package testbed

import (
	"context"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
)

// proxied is a fresh proxy with a client behind it, for one test.
type proxied struct {
	*Proxy
	t       *testing.T
	cluster Driver
	http    *http.Client
	client  kubernetes.Interface
}

func TestProxy(t *testing.T) {
	cluster := NewCluster(t, ClusterOptions{})
	for name, test := range map[string]func(*testing.T, proxied){
		"delays and hangs":             delaysAndHangs,
		"cuts and heals":               cutsAndHeals,
		"throttles":                    throttles,
		"fails only what matches":      failsOnlyWhatMatches,
		"drops events of open watches": dropsEvents,
		"silences and expires watches": silencesAndExpires,
		"skews the clock":              skewsTheClock,
	} {
		t.Run(name, func(t *testing.T) {
			proxy, err := StartProxy(cluster.Endpoint)
			require.NoError(t, err)
			t.Cleanup(proxy.Stop)
			config := proxy.Config(cluster.Token(HubUser))
			p := proxied{Proxy: proxy, t: t, cluster: cluster.For(t)}
			p.http, err = rest.HTTPClientFor(config)
			require.NoError(t, err)
			p.client, err = kubernetes.NewForConfigAndClient(config, p.http)
			require.NoError(t, err)
			test(t, p)
		})
	}
}

func (p proxied) list(ctx context.Context, options metav1.ListOptions) (*corev1.NamespaceList, error) {
	return p.client.CoreV1().Namespaces().List(ctx, options)
}

func (p proxied) ping(ctx context.Context) error {
	_, err := p.list(ctx, metav1.ListOptions{})
	return err
}

// head returns an answer as it came, where client-go would retry.
func (p proxied) head() (int, http.Header) {
	response, err := p.http.Get(p.URL + "/version")
	require.NoError(p.t, err)
	defer response.Body.Close()
	return response.StatusCode, response.Header
}

func (p proxied) watch() <-chan watch.Event {
	now, err := p.list(p.t.Context(), metav1.ListOptions{})
	require.NoError(p.t, err)
	stream, err := p.client.CoreV1().Namespaces().Watch(p.t.Context(), metav1.ListOptions{ResourceVersion: now.ResourceVersion})
	require.NoError(p.t, err)
	p.t.Cleanup(stream.Stop)
	return stream.ResultChan()
}

func (p proxied) create(name string) *Object {
	return p.cluster.Apply(fmt.Sprintf("{apiVersion: v1, kind: Namespace, metadata: {name: %s, labels: {a: b}}}", name))
}

func (p proxied) next(events <-chan watch.Event) watch.Event {
	select {
	case event := <-events:
		return event
	case <-time.After(Patience):
		require.FailNow(p.t, "no event arrived")
		return watch.Event{}
	}
}

func delaysAndHangs(t *testing.T, p proxied) {
	const pause = 200 * time.Millisecond
	heal, began := p.Inject(Everything, Delay(pause)), time.Now()
	require.NoError(t, p.ping(t.Context()))
	assert.GreaterOrEqual(t, time.Since(began), pause)
	heal()

	heal = p.Inject(Everything, Hang)
	ctx, cancel := context.WithTimeout(t.Context(), pause)
	defer cancel()
	require.ErrorIs(t, p.ping(ctx), context.DeadlineExceeded)
	time.AfterFunc(pause, heal)
	assert.NoError(t, p.ping(t.Context()), "healing releases a request that hangs")
}

func cutsAndHeals(t *testing.T, p proxied) {
	p.watch()
	assert.Equal(t, []int{1, 1}, []int{p.Connections(), p.OpenWatches()})

	heal := p.Cut()
	require.Eventually(t, func() bool { return p.Connections()+p.OpenWatches() == 0 }, Patience, 10*time.Millisecond)
	require.Error(t, p.client.CoreV1().RESTClient().Get().AbsPath("/version").MaxRetries(0).Do(t.Context()).Error())
	heal()
	assert.NoError(t, p.ping(t.Context()))
}

func throttles(t *testing.T, p proxied) {
	p.Inject(Everything, Throttle(7))
	code, header := p.head()
	assert.Equal(t, http.StatusTooManyRequests, code)
	assert.Equal(t, "7", header.Get("Retry-After"))
}

func failsOnlyWhatMatches(t *testing.T, p proxied) {
	p.Inject(LaterPages, Fail(http.StatusInternalServerError))
	first, err := p.list(t.Context(), metav1.ListOptions{Limit: 1})
	require.NoError(t, err)
	_, err = p.list(t.Context(), metav1.ListOptions{Limit: 1, Continue: first.Continue})
	assert.True(t, apierrors.IsInternalError(err), "got %v", err)
}

func dropsEvents(t *testing.T, p proxied) {
	events := p.watch()
	heal := p.DropWatchEvents()
	p.create("lost")
	assert.Never(t, func() bool { return p.OpenWatches() == 0 }, time.Second, 50*time.Millisecond, "the watch stays open")
	heal()
	p.create("delivered")
	assert.Equal(t, "delivered", p.next(events).Object.(*corev1.Namespace).Name)
}

func silencesAndExpires(t *testing.T, p proxied) {
	silenced := p.watch()
	p.SilenceWatches()
	later := p.watch()
	p.create("heard-once")
	assert.Equal(t, watch.Added, p.next(later).Type)

	p.ExpireWatches()
	event := p.next(silenced)
	require.Equal(t, watch.Error, event.Type)
	assert.EqualValues(t, http.StatusGone, event.Object.(*metav1.Status).Code)
}

func skewsTheClock(t *testing.T, p proxied) {
	const skew = -10 * time.Minute
	p.SkewClock(skew)
	_, header := p.head()
	date, err := http.ParseTime(header.Get("Date"))
	require.NoError(t, err)
	assert.WithinDuration(t, time.Now().Add(skew), date, time.Minute)

	events := p.watch()
	actual := p.create("skewed")
	list, err := p.list(t.Context(), metav1.ListOptions{FieldSelector: "metadata.name=skewed"})
	require.NoError(t, err)
	for _, seen := range []*corev1.Namespace{&list.Items[0], p.next(events).Object.(*corev1.Namespace)} {
		assert.Equal(t, skew, seen.CreationTimestamp.Sub(actual.GetCreationTimestamp().Time))
		assert.Equal(t, skew, seen.ManagedFields[0].Time.Sub(actual.GetManagedFields()[0].Time.Time))
	}

	err = p.client.CoreV1().RESTClient().Put().Resource("namespaces").Name("skewed").
		SetHeader("Content-Type", "application/json").Body([]byte(asJSON(list.Items[0]))).Do(t.Context()).Error()
	require.NoError(t, err)
	p.cluster.Verify(RefOf(actual), Unchanged(actual))
}
