package memory

import (
	"encoding/json"
	"io"
	"net/http"
	"slices"

	jsonpatch "github.com/evanphx/json-patch/v5"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/fleetgen/fleetgen/internal/kube/decode"
)

// serve carries out any call but a watch, and returns what is to be encoded. The caller holds the Server's mutex.
func (s *Server) serve(t *table, c call) (any, error) {
	var object *unstructured.Unstructured
	var err error
	switch c.Verb {
	case "list":
		return s.serveList(t, c)
	case "delete":
		return s.serveDelete(t, c)
	case "get":
		object, err = t.expect(c.name(), "", "")
	default:
		object, err = s.serveWrite(t, c)
	}
	if err != nil {
		return nil, err
	}
	return c.shown(object), nil
}

func (s *Server) serveList(t *table, c call) (any, error) {
	options, err := c.listOptions()
	if err != nil {
		return nil, err
	}
	page, err := s.list(t, c.Namespace, options)
	if err != nil {
		return nil, err
	}
	if c.wantsOnlyMetadata() {
		page.SetGroupVersionKind(partialKind.GroupVersion().WithKind(partialKind.Kind + "List"))
	}
	items := make([]any, len(page.Items))
	for i := range page.Items {
		items[i] = c.shown(&page.Items[i])
	}
	page.Object["items"] = items
	return page.Object, nil
}

func (s *Server) serveDelete(t *table, c call) (any, error) {
	var options metav1.DeleteOptions
	document, err := c.document()
	if err == nil && len(document) > 0 {
		err = json.Unmarshal(document, &options)
	}
	if err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	remove := s.delete
	if policy := options.PropagationPolicy; policy != nil && *policy == metav1.DeletePropagationOrphan {
		remove = s.orphan
	}
	err = remove(t, c.name(), options.Preconditions, remote("", options.DryRun))
	return metav1.Status{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}, Status: metav1.StatusSuccess}, err
}

func (s *Server) serveWrite(t *table, c call) (object *unstructured.Unstructured, err error) {
	applies := c.contentType() == string(types.ApplyYAMLPatchType)
	if c.Verb == "patch" && !applies {
		object, err = t.patched(c)
	} else {
		object, err = c.object()
	}
	if err != nil {
		return nil, err
	}
	object.SetGroupVersionKind(t.GroupVersion().WithKind(t.Kind.Kind))
	switch {
	case applies:
		return s.apply(t, object, c.query.Get("force") == "true", c.author())
	case c.Verb == "create":
		return s.create(t, object, c.author())
	case c.Subresource == "status":
		return s.updateStatus(t, object, c.author())
	}
	return s.update(t, object, c.author())
}

// patched returns what a JSON patch or a merge patch makes of its object.
func (t *table) patched(c call) (*unstructured.Unstructured, error) {
	old, err := t.expect(c.name(), "", "")
	if err != nil {
		return nil, err
	}
	document, err := encode(old.Object)
	if err != nil {
		return nil, err
	}
	if c.contentType() == string(types.JSONPatchType) {
		var patch jsonpatch.Patch
		if patch, err = jsonpatch.DecodePatch(c.body); err == nil {
			document, err = patch.Apply(document)
		}
	} else {
		document, err = jsonpatch.MergePatch(document, c.body)
	}
	if err != nil {
		return nil, apierrors.NewGenericServerResponse(http.StatusUnprocessableEntity, "", schema.GroupResource{}, "", err.Error(), 0, false)
	}
	return parseObject(document, c.Namespace)
}

func (c call) contentType() string { return c.http.Header.Get("Content-Type") }

// document returns the body as JSON.
func (c call) document() ([]byte, error) {
	if c.contentType() != runtime.ContentTypeProtobuf {
		return c.body, nil
	}
	typed, _, err := scheme.Codecs.UniversalDeserializer().Decode(c.body, nil, nil)
	if err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	return json.Marshal(typed)
}

func encode(answer any) ([]byte, error) {
	if fields, plain := answer.(map[string]any); plain {
		return decode.Encode(fields)
	}
	return json.Marshal(answer)
}

// describe answers questions about the server itself. They are refused as the Treatment says, but take no time:
// controller-runtime holds a mutex while it asks them, and fake time stands still while anyone waits for a mutex.
func (l *Link) describe(c call) (any, error) {
	if refusal := l.treat(c.Request).Refusal; refusal != nil {
		return nil, refusal
	}
	switch c.http.URL.Path {
	case "/version":
		return version.Info{Major: "1", Minor: "34", GitVersion: "v1.34.0"}, nil
	case "/api":
		return metav1.APIVersions{TypeMeta: metav1.TypeMeta{Kind: "APIVersions"}, Versions: []string{"v1"}}, nil
	case "/apis":
		return l.server.groups(), nil
	}
	list := metav1.APIResourceList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "APIResourceList"}, GroupVersion: c.Resource.GroupVersion().String()}
	for _, kind := range l.server.kinds {
		if kind.GroupVersion() == c.Resource.GroupVersion() {
			list.APIResources = append(list.APIResources, metav1.APIResource{
				Name: kind.Resource.Resource, Kind: kind.Kind, Namespaced: kind.Namespaced,
				Verbs: []string{"get", "list", "watch", "create", "update", "patch", "delete"},
			})
		}
	}
	if len(list.APIResources) == 0 {
		return nil, apierrors.NewNotFound(schema.GroupResource{}, c.http.URL.Path)
	}
	return list, nil
}

func (s *Server) groups() metav1.APIGroupList {
	list := metav1.APIGroupList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "APIGroupList"}}
	for _, kind := range s.kinds {
		if kind.Group == "" {
			continue
		}
		served := metav1.GroupVersionForDiscovery{GroupVersion: kind.GroupVersion().String(), Version: kind.Version}
		at := slices.IndexFunc(list.Groups, func(group metav1.APIGroup) bool { return group.Name == kind.Group })
		if at < 0 {
			at, list.Groups = len(list.Groups), append(list.Groups, metav1.APIGroup{Name: kind.Group, PreferredVersion: served})
		}
		if !slices.Contains(list.Groups[at].Versions, served) {
			list.Groups[at].Versions = append(list.Groups[at].Versions, served)
		}
	}
	return list
}

func (l *Link) serveWatch(c call) (io.ReadCloser, error) {
	options, err := c.listOptions()
	if err != nil {
		return nil, err
	}
	client := dynamicClient{link: l, user: c.User, namespace: c.Namespace, resource: c.Resource}
	events, err := client.watch(c.http.Context(), options, func(object *unstructured.Unstructured) runtime.Object {
		return shallowCopy(&unstructured.Unstructured{Object: c.shown(object)})
	})
	if err != nil {
		return nil, err
	}
	return &eventBody{events: events}, nil
}

// eventBody is the body of the answer to a watch.
type eventBody struct {
	events watch.Interface
	unread []byte
}

func (b *eventBody) Read(into []byte) (n int, err error) {
	if len(b.unread) == 0 {
		event, open := <-b.events.ResultChan()
		if !open {
			return 0, io.EOF
		}
		switch object := event.Object.(type) {
		case *unstructured.Unstructured:
			b.unread, err = encode(map[string]any{"type": string(event.Type), "object": object.Object})
		case *metav1.Status:
			b.unread, err = json.Marshal(map[string]any{"type": event.Type, "object": statusOf(&apierrors.StatusError{ErrStatus: *object})})
		}
	}
	n = copy(into, b.unread)
	b.unread = b.unread[n:]
	return n, err
}

func (b *eventBody) Close() error {
	b.events.Stop()
	return nil
}
