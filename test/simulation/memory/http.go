package memory

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgen/fleetgen/internal/kube/decode"
)

// RoundTrip serves the Kubernetes API with no socket, so that ordinary clients can use a Link. Answers are always JSON.
// An error of the Treatment that is no API status is returned as the network's.
func (l *Link) RoundTrip(request *http.Request) (*http.Response, error) {
	c, err := parseCall(request)
	if err != nil {
		return nil, err
	}
	var answer any
	switch {
	case l.closed.Load():
		return nil, errClosed
	case c.Resource.Resource == "":
		answer, err = l.describe(c)
	case c.Verb == "watch":
		var events io.ReadCloser
		if events, err = l.serveWatch(c); err == nil {
			return respond(request, http.StatusOK, events), nil
		}
	default:
		err = l.do(request.Context(), c.Request, l.treat(c.Request), func(t *table) (err error) {
			answer, err = l.server.serve(t, c)
			return err
		})
	}
	code := http.StatusOK
	if c.Verb == "create" {
		code = http.StatusCreated
	}
	refusal, refused := errors.AsType[*apierrors.StatusError](err)
	if refused {
		answer, code = statusOf(refusal), int(refusal.ErrStatus.Code)
	} else if err != nil {
		return nil, err
	}
	encoded, err := encode(answer)
	if err != nil {
		return nil, err
	}
	response := respond(request, code, io.NopCloser(bytes.NewReader(encoded)))
	if refused && apierrors.IsTooManyRequests(refusal) {
		response.Header.Set("Retry-After", "1")
	}
	return response, nil
}

func statusOf(refusal *apierrors.StatusError) metav1.Status {
	status := refusal.ErrStatus
	status.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}
	return status
}

func respond(request *http.Request, code int, body io.ReadCloser) *http.Response {
	header := http.Header{"Content-Type": {"application/json"}, "Date": {time.Now().UTC().Format(http.TimeFormat)}}
	return &http.Response{StatusCode: code, Header: header, Body: body, ContentLength: -1, Request: request}
}

// call is an HTTP request that has been taken apart. Its Resource has no plural if it asks about the server itself.
type call struct {
	Request
	http  *http.Request
	query url.Values
	body  []byte
}

var verbs = map[string]string{
	http.MethodGet: "get", http.MethodPost: "create", http.MethodPut: "update", http.MethodPatch: "patch", http.MethodDelete: "delete",
}

func parseCall(request *http.Request) (c call, err error) {
	c = call{Request: Request{Verb: verbs[request.Method], User: request.Header.Get("Impersonate-User")}, http: request, query: request.URL.Query()}
	if request.Body != nil {
		defer request.Body.Close()
		if c.body, err = io.ReadAll(request.Body); err != nil {
			return c, err
		}
	}
	path := strings.Split(strings.Trim(request.URL.Path, "/"), "/")
	switch {
	case path[0] == "api" && len(path) > 1:
		c.Resource.Version, path = path[1], path[2:]
	case path[0] == "apis" && len(path) > 2:
		c.Resource.Group, c.Resource.Version, path = path[1], path[2], path[3:]
	default:
		return c, nil
	}
	if len(path) > 2 && path[0] == "namespaces" {
		c.Namespace, path = path[1], path[2:]
	}
	path = append(path, "", "", "")
	c.Resource.Resource, c.Name, c.Subresource = path[0], path[1], path[2]
	switch {
	case c.Verb == "get" && c.Name == "" && c.Resource.Resource != "":
		c.Verb = "list"
		if c.query.Get("watch") == "true" {
			c.Verb = "watch"
		}
		c.Selector, c.LaterPage = c.query.Get("labelSelector")+c.query.Get("fieldSelector"), c.query.Has("continue")
	case c.Verb == "create":
		object, err := c.object()
		if err != nil {
			return c, err
		}
		c.Name = object.GetName()
	}
	return c, nil
}

func (c call) name() types.NamespacedName {
	return types.NamespacedName{Namespace: c.Namespace, Name: c.Name}
}

func (c call) author() author {
	agent, _, _ := strings.Cut(c.http.UserAgent(), "/")
	return remote(cmp.Or(c.query.Get("fieldManager"), agent), c.query["dryRun"])
}

func (c call) listOptions() (options metav1.ListOptions, err error) {
	err = metav1.Convert_url_Values_To_v1_ListOptions(&c.query, &options, nil)
	return options, err
}

// object returns the body as an object of the Server's own.
func (c call) object() (*unstructured.Unstructured, error) {
	document, err := c.document()
	if err != nil {
		return nil, err
	}
	return parseObject(document, c.Namespace)
}

func parseObject(document []byte, namespace string) (*unstructured.Unstructured, error) {
	fields, err := decode.Object(document)
	if err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	dropNulls(fields)
	object := &unstructured.Unstructured{Object: fields}
	object.SetNamespace(namespace)
	return object, nil
}

func dropNulls(value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			if inner == nil {
				delete(value, key)
			}
			dropNulls(inner)
		}
	case []any:
		for _, inner := range value {
			dropNulls(inner)
		}
	}
}

var partialKind = schema.GroupVersionKind{Group: "meta.k8s.io", Version: "v1", Kind: "PartialObjectMetadata"}

func (c call) wantsOnlyMetadata() bool {
	return strings.Contains(c.http.Header.Get("Accept"), "as="+partialKind.Kind)
}

// shown returns as much of an object as the client asked for. The result must not be modified.
func (c call) shown(object *unstructured.Unstructured) map[string]any {
	if !c.wantsOnlyMetadata() {
		return object.Object
	}
	return map[string]any{"apiVersion": partialKind.GroupVersion().String(), "kind": partialKind.Kind, "metadata": object.Object["metadata"]}
}
