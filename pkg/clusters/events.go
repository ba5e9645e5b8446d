package clusters

import (
	"context"
	"errors"
	"io"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/fleetgen/fleetgen/internal/kube/decode"
)

// Watch delivers each object as a decode.Lazy.
func (c objects) Watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	options.Watch = true
	stream, err := withOptions(c.collection(http.MethodGet), &options).Stream(ctx)
	if err != nil {
		return nil, err
	}
	reporter := apierrors.NewClientErrorReporter(http.StatusInternalServerError, http.MethodGet, "ClientWatchDecoding")
	return watch.NewStreamWatcherWithLogger(logr.FromContextOrDiscard(ctx), events{stream, jsontext.NewDecoder(stream, decode.AsStock)}, reporter), nil
}

// events is the watch.Decoder of one answer.
type events struct {
	stream io.Closer
	values *jsontext.Decoder
}

func (e events) Decode() (watch.EventType, runtime.Object, error) {
	var event struct {
		Type   watch.EventType `json:"type"`
		Object jsontext.Value  `json:"object"`
	}
	if err := json.UnmarshalDecode(e.values, &event); err != nil {
		for errors.Unwrap(err) != nil { // client-go knows a closed connection by the bare error.
			err = errors.Unwrap(err)
		}
		return "", nil, err
	}
	switch event.Type {
	case watch.Error:
		status := &metav1.Status{}
		return event.Type, status, kubejson.Unmarshal(event.Object, status)
	case watch.Added, watch.Modified, watch.Deleted, watch.Bookmark:
		if object := decode.Peek(event.Object); object != nil {
			return event.Type, object, nil
		}
	}
	return "", nil, errNoObject
}

func (e events) Close() { e.stream.Close() }
