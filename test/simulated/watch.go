package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
)

func (m *member) listOrWatch(w http.ResponseWriter, r *http.Request) {
	query, resource := r.URL.Query(), r.PathValue("resource")
	selector, err := labels.Parse(query.Get("labelSelector"))
	if err != nil {
		refuse(w, http.StatusBadRequest, metav1.StatusReasonBadRequest, "")
		return
	}
	since, _ := strconv.Atoi(query.Get("resourceVersion"))
	var watching *watch

	m.mu.Lock()
	var objects []*object
	for _, o := range m.objects {
		if o.resource == resource && o.version > since && selector.Matches(o.labels) {
			objects = append(objects, o)
		}
	}
	version := m.version
	if query.Get("watch") == "true" {
		watching = &watch{resource, selector, make(chan *object, 256)}
		m.watches[watching] = struct{}{}
	}
	m.mu.Unlock()

	if watching != nil {
		slices.SortFunc(objects, func(a, b *object) int { return cmp.Compare(a.version, b.version) })
		m.stream(w, r, watching, objects)
		return
	}
	m.lists.Add(1)
	objects, list := pageOf(objects, version, query)
	if strings.Contains(r.Header.Get("Accept"), "as=PartialObjectMetadataList") {
		listMetadata(w, list, objects)
		return
	}
	fmt.Fprintf(w, `{"apiVersion":"v1","kind":"%sList","metadata":{"resourceVersion":%q,"continue":%q},"items":[`, kinds[resource], list.ResourceVersion, list.Continue)
	separator := ""
	for _, o := range objects {
		fmt.Fprintf(w, "%s%s", separator, o.json)
		separator = ","
	}
	fmt.Fprint(w, "]}")
}

// pageOf cuts a page from the objects, in the order of their births. Each page has the version of the first, though it
// shows its objects as they are now.
func pageOf(objects []*object, version int, query url.Values) ([]*object, metav1.ListMeta) {
	after := 0
	if token := query.Get("continue"); token != "" {
		_, _ = fmt.Sscanf(token, "%d-%d", &version, &after) // it was made here
	}
	objects = slices.DeleteFunc(objects, func(o *object) bool { return o.atBirth <= after })
	slices.SortFunc(objects, func(a, b *object) int { return cmp.Compare(a.atBirth, b.atBirth) })
	list := metav1.ListMeta{ResourceVersion: strconv.Itoa(version)}
	if limit, _ := strconv.Atoi(query.Get("limit")); limit > 0 && limit < len(objects) {
		objects = objects[:limit]
		list.Continue = fmt.Sprintf("%d-%d", version, objects[limit-1].atBirth)
	}
	return objects, list
}

// listMetadata answers in protobuf, as an API server does when client-go asks.
func listMetadata(w http.ResponseWriter, meta metav1.ListMeta, objects []*object) {
	list := &metav1.PartialObjectMetadataList{
		TypeMeta: metav1.TypeMeta{APIVersion: "meta.k8s.io/v1", Kind: "PartialObjectMetadataList"},
		ListMeta: meta, Items: make([]metav1.PartialObjectMetadata, len(objects)),
	}
	for i, o := range objects {
		_ = json.Unmarshal(o.json, &list.Items[i]) // it was encoded here
	}
	w.Header().Set("Content-Type", runtime.ContentTypeProtobuf)
	_ = protobuf.NewSerializer(nil, nil).Encode(list, w) // a client that has gone needs no answer
}

func (m *member) stream(w http.ResponseWriter, r *http.Request, watching *watch, missed []*object) {
	defer func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.watches, watching)
	}()
	send := func(o *object) {
		kind := "MODIFIED"
		if o.version == o.atBirth {
			kind = "ADDED"
		}
		fmt.Fprintf(w, `{"type":%q,"object":%s}`+"\n", kind, o.json)
	}
	for _, o := range missed {
		send(o)
	}
	seconds, _ := strconv.Atoi(r.URL.Query().Get("timeoutSeconds"))
	timeout := time.After(time.Duration(cmp.Or(seconds, 1800)) * time.Second)
	for {
		if len(watching.events) == 0 && http.NewResponseController(w).Flush() != nil {
			return
		}
		select {
		case o, open := <-watching.events:
			if !open {
				return
			}
			send(o)
		case <-timeout:
			return
		case <-r.Context().Done():
			return
		}
	}
}
