package clusters

import (
	"context"
	"io"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"

	"github.com/fleetgen/fleetgen/internal/kube/decode"
)

// canned gives every request one answer, whose body ends with some error. It remembers the last request.
type canned struct {
	status        int
	body          string
	end           error
	request, sent string
}

func (c *canned) RoundTrip(request *http.Request) (*http.Response, error) {
	c.request, c.sent = request.Method+" "+request.URL.String()+" "+request.Header.Get("Content-Type"), "null"
	if request.Body != nil {
		sent, _ := io.ReadAll(request.Body)
		c.sent = string(sent)
	}
	body := iotest.HalfReader(io.MultiReader(strings.NewReader(c.body), iotest.ErrReader(c.end)))
	return &http.Response{StatusCode: c.status, Header: http.Header{"Content-Type": {"application/json"}}, Body: io.NopCloser(body), Request: request}, nil
}

// bothClients returns client-go's dynamic client and ours.
func bothClients(t *testing.T, server *canned, group, namespace string) (stock, ours dynamic.ResourceInterface) {
	c, err := newClients("https://member.invalid/prefix", server)
	require.NoError(t, err)
	resource := schema.GroupVersionResource{Group: group, Version: "v1", Resource: "widgets"}
	return dynamic.New(c.rest).Resource(resource).Namespace(namespace), c.dynamic.Resource(resource).Namespace(namespace)
}

type call func(context.Context, dynamic.ResourceInterface, *unstructured.Unstructured) (*unstructured.Unstructured, error)

var calls = map[string]call{
	"get": func(ctx context.Context, c dynamic.ResourceInterface, o *unstructured.Unstructured) (*unstructured.Unstructured, error) {
		return c.Get(ctx, o.GetName(), metav1.GetOptions{}, "scale")
	},
	"create": func(ctx context.Context, c dynamic.ResourceInterface, o *unstructured.Unstructured) (*unstructured.Unstructured, error) {
		return c.Create(ctx, o, metav1.CreateOptions{FieldManager: "m", FieldValidation: "Strict", DryRun: []string{"All"}}, "token")
	},
	"update": func(ctx context.Context, c dynamic.ResourceInterface, o *unstructured.Unstructured) (*unstructured.Unstructured, error) {
		return c.Update(ctx, o, metav1.UpdateOptions{FieldManager: "m", FieldValidation: "Strict", DryRun: []string{"All"}})
	},
	"apply": func(ctx context.Context, c dynamic.ResourceInterface, o *unstructured.Unstructured) (*unstructured.Unstructured, error) {
		return c.Apply(ctx, o.GetName(), o, metav1.ApplyOptions{FieldManager: "m", Force: true, DryRun: []string{"All"}})
	},
}

func widget(name string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"kind": "Widget", "metadata": map[string]any{"name": name},
		"text": "<é\xff\n", "numbers": []any{int64(1) << 62, 0.5, 1e21}, "map": map[string]any(nil), "list": []any(nil),
	}}
}

func TestRequestsAndAnswersAreThoseOfClientGo(t *testing.T) {
	for _, server := range []*canned{
		{status: 200, body: `{"apiVersion": "v1", "kind": "Widget", "big": 9007199254740993, "newerField": [0.5]}`},
		{status: 404, body: `{"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": 404, "reason": "NotFound", "details": {"name": "a"}}`},
	} {
		server.end = io.EOF
		for verb, call := range calls {
			for group, namespace := range map[string]string{"": "shop", "example.com": ""} {
				stock, ours := bothClients(t, server, group, namespace)
				want, wantErr := call(t.Context(), stock, widget("a:b c?"))
				request, sent := server.request, server.sent
				got, err := call(t.Context(), ours, widget("a:b c?"))
				require.Equal(t, request, server.request, verb)
				require.JSONEq(t, sent, server.sent, verb)
				require.Equal(t, want, got, verb)
				require.Equal(t, wantErr, err, verb)
			}
		}
	}
}

func TestNoNameLeadsToAnotherPath(t *testing.T) {
	for verb, call := range calls {
		for _, place := range [][2]string{{"shop", ""}, {"shop", ".."}, {"shop", "a/b"}, {"..", "a"}, {"a/b", "a"}} {
			server := &canned{}
			_, ours := bothClients(t, server, "", place[0])
			_, err := call(t.Context(), ours, widget(place[1]))
			require.Error(t, err, verb, place)
			require.Empty(t, server.request, verb, place)
		}
	}
}

func TestAnswerThatIsNoObjectIsNeitherBelievedNorQuoted(t *testing.T) {
	for _, body := range []string{``, `<html>password`, `{"kind": "Secret", "data": password}`, `{}`, `[]`, `{"apiVersion": "v1", "kind": "Status"}`} {
		_, ours := bothClients(t, &canned{status: 200, body: body, end: io.EOF}, "", "")
		for verb, call := range calls {
			_, err := call(t.Context(), ours, widget("a"))
			require.Equal(t, errNoObject, err, verb, body)
		}
	}
}

func TestListsAreReadAsClientGoWould(t *testing.T) {
	const head = `{"apiVersion": "v1", "kind": "SecretList", "metadata": {"continue": "next", "remainingItemCount": 7}`
	options := metav1.ListOptions{LabelSelector: "a in (b, c)", Limit: 5, Continue: "x&y"}
	for body, isList := range map[string]bool{
		head + `, "items": [{"metadata": {"name": "a", "generation": 2}, "big": 9007199254740993}, {"metadata": {"name": "b"}, "half": 0.5}]}`: true,
		head + `, "items": [{"apiVersion": "example.com/v2", "kind": "Widget", "metadata": {"name": "a"}}]}`:                                   true,
		head + `, "items": []}`:     true,
		head + `, "items": null}`:   true,
		head + `, "items": [null]}`: false,
		head + `, "items": "text"}`: false,
		head + `, "items": [{}`:     false,
		`{"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": 410}`: false,
		`{"apiVersion": "v1", "kind": "Secret"}`:                                   false,
		`{"items": []}`:                                                            false,
	} {
		server := &canned{status: 200, body: body, end: io.EOF}
		stock, ours := bothClients(t, server, "", "shop")
		got, err := ours.List(t.Context(), options)
		if !isList {
			require.Equal(t, errNoObject, err, body)
			continue
		}
		require.NoError(t, err, body)
		request := server.request
		want, err := stock.List(t.Context(), options)
		require.NoError(t, err)
		require.Equal(t, server.request, request)
		require.Equal(t, want, got, body)
	}
}

func TestWatchesAreReadAndEndAsClientGoWould(t *testing.T) {
	events := `{"type":"ADDED","object":{"apiVersion":"v1","kind":"Widget","a":"` + strings.Repeat("x", 10_000) + `"}}` + "\n" +
		`{ "type": "BOOKMARK",` + "\n" + `"object": {"apiVersion":"v1","kind":"Widget"} }`
	read := func(client dynamic.ResourceInterface) (all []any) {
		stream, err := client.Watch(t.Context(), metav1.ListOptions{ResourceVersion: "5", TimeoutSeconds: new(int64(9)), AllowWatchBookmarks: true})
		require.NoError(t, err)
		for event := range stream.ResultChan() {
			if event.Type == watch.Error {
				return append(all, apierrors.ReasonForError(apierrors.FromObject(event.Object)))
			}
			object, err := decode.Unstructured(event.Object)
			require.NoError(t, err)
			all = append(all, event.Type, object)
		}
		return all
	}
	for _, rest := range []string{
		``, `{"type":`, `<html>`, `{"type": "OTHER", "object": {"kind": "Widget"}}`, `{"type": "ADDED", "object": {}}`,
		`{"type": "ERROR", "object": {"apiVersion": "v1", "kind": "Status", "status": "Failure", "reason": "Expired", "code": 410}}`,
	} {
		for _, end := range []error{io.EOF, syscall.ECONNRESET} {
			server := &canned{status: 200, body: events + rest, end: end}
			stock, ours := bothClients(t, server, "", "")
			want, request := read(stock), server.request
			require.GreaterOrEqual(t, len(want), 4)
			require.Equal(t, want, read(ours), rest, end)
			require.Equal(t, request, server.request)
		}
	}
}
