package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
)

// listOrWatch answers a list in one page.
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

	slices.SortFunc(objects, func(a, b *object) int { return cmp.Compare(a.version, b.version) })
	if watching != nil {
		m.stream(w, r, watching, objects)
		return
	}
	m.lists.Add(1)
	if strings.Contains(r.Header.Get("Accept"), "as=PartialObjectMetadataList") {
		listMetadata(w, version, objects)
		return
	}
	fmt.Fprintf(w, `{"apiVersion":"v1","kind":"%sList","metadata":{"resourceVersion":"%d"},"items":[`, kinds[resource], version)
	separator := ""
	for _, o := range objects {
		fmt.Fprintf(w, "%s%s", separator, o.json)
		separator = ","
	}
	fmt.Fprint(w, "]}")
}

// listMetadata answers in protobuf, as an API server does when client-go asks.
func listMetadata(w http.ResponseWriter, version int, objects []*object) {
	list := &metav1.PartialObjectMetadataList{
		TypeMeta: metav1.TypeMeta{APIVersion: "meta.k8s.io/v1", Kind: "PartialObjectMetadataList"},
		ListMeta: metav1.ListMeta{ResourceVersion: strconv.Itoa(version)}, Items: make([]metav1.PartialObjectMetadata, len(objects)),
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
