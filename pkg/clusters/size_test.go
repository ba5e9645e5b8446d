package clusters_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"

	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/pkg/clusters"
)

var configMaps = schema.GroupVersionResource{Version: "v1", Resource: "configmaps"}

// connectTo reaches a member that compresses all its answers.
func connectTo(t *testing.T, answer func(io.Writer, *http.Request)) *clusters.Connection {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Content-Encoding", "gzip")
		packed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
		defer packed.Close()
		if strings.HasSuffix(r.URL.Path, "/kube-system") {
			fmt.Fprint(packed, `{"metadata": {"uid": "id"}}`)
		} else {
			answer(packed, r)
		}
	}))
	t.Cleanup(server.Close)
	connection, err := clusters.Connect(t.Context(), &rest.Config{Host: server.URL})
	require.NoError(t, err)
	t.Cleanup(connection.Close)
	return connection
}

var megabyte = strings.Repeat("x", 1<<20)

func TestAnswersAreBoundedAfterDecompression(t *testing.T) {
	connection := connectTo(t, func(w io.Writer, _ *http.Request) {
		fmt.Fprint(w, `{"type": "ADDED", "object": "`)
		for range 64 {
			if _, err := io.WriteString(w, megabyte); err != nil {
				return
			}
		}
	})
	_, err := connection.Dynamic("").Resource(configMaps).Get(t.Context(), "a", metav1.GetOptions{})
	require.ErrorIs(t, err, request.ErrTooLarge)
	_, err = request.List(t.Context(), connection.Dynamic(""), configMaps, "", metav1.ListOptions{})
	require.ErrorIs(t, err, request.ErrTooLarge)
	_, err = connection.Discovery().ByResource(t.Context(), configMaps)
	require.ErrorIs(t, err, request.ErrTooLarge)

	for _, open := range []func() (watch.Interface, error){
		func() (watch.Interface, error) {
			ctx, _ := request.WithMeter(t.Context(), request.MaxAnswer)
			return connection.Dynamic("").Resource(configMaps).Watch(ctx, metav1.ListOptions{})
		},
		func() (watch.Interface, error) {
			ctx, _ := request.WithMeter(t.Context(), request.MaxAnswer)
			return connection.Metadata("").Resource(configMaps).Watch(ctx, metav1.ListOptions{})
		},
	} {
		stream, err := open()
		require.NoError(t, err)
		assert.Contains(t, fmt.Sprint(<-stream.ResultChan()), request.ErrTooLarge.Error())
		stream.Stop()
	}
}

func TestListsArePagedBySize(t *testing.T) {
	const large, all = 20, 1000
	var requests atomic.Int32
	connection := connectTo(t, func(w io.Writer, r *http.Request) {
		requests.Add(1)
		first, _ := strconv.Atoi(r.URL.Query().Get("continue"))
		limit, _ := strconv.Atoi(r.URL.Query().Get("limit"))
		var items []string
		for i := first; i < min(first+limit, all); i++ {
			data := map[bool]string{true: megabyte}[i < large]
			items = append(items, fmt.Sprintf(`{"metadata": {"name": "%d"}, "data": {"a": "%s"}}`, i, data))
		}
		next := map[bool]string{true: strconv.Itoa(first + limit)}[first+limit < all]
		fmt.Fprintf(w, `{"apiVersion": "v1", "kind": "ConfigMapList", "metadata": {"continue": %q}, "items": [%s]}`, next, strings.Join(items, ","))
	})
	seen := 0
	for page, err := range request.Pages(t.Context(), connection.Dynamic("").Resource(configMaps).List, metav1.ListOptions{}) {
		require.NoError(t, err)
		assert.True(t, seen >= large || len(page.Items) <= 8, "a page of %d from %d", len(page.Items), seen)
		seen += len(page.Items)
	}
	assert.Equal(t, all, seen)
	assert.Less(t, requests.Load(), int32(20), "pages grow again")

	ctx, allowance := request.WithAllowance(t.Context(), 5<<20)
	_, err := request.List(ctx, connection.Dynamic(""), configMaps, "", metav1.ListOptions{})
	require.ErrorIs(t, err, request.ErrAllowanceSpent)
	assert.True(t, allowance.Spent())
}
