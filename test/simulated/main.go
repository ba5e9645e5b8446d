// Command simulated serves any number of small members over HTTPS on loopback, for benchmarks. The bearer token names
// the member. It prints its URL and certificate as JSON, and runs until its standard input closes.
//
// A member has Namespaces, ConfigMaps and Secrets with list, watch, get, create and update, and nothing else: no
// validation, admission or storage. It answers far more cheaply than an API server.
package main

import (
	"encoding/json"
	"encoding/pem"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// fleet is all the members, and their counts of requests.
type fleet struct {
	members map[string]*member

	gets, lists, writes, lastWrite atomic.Int64
	// hanging is how many members, from the first, answer nothing.
	hanging atomic.Int64
}

func main() {
	members, namespaces := flag.Int("members", 1000, "how many members"), flag.Int("namespaces", 100, "namespaces in each")
	flag.Parse()
	f := &fleet{members: map[string]*member{}}
	for i := range *members {
		f.members[strconv.Itoa(i)] = newMember(f, i, *namespaces)
	}
	server := httptest.NewUnstartedServer(f.routes())
	server.EnableHTTP2, server.Config.ErrorLog = true, log.New(io.Discard, "", 0) // a killed hub leaves handshakes unfinished
	server.StartTLS()
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	if err := json.NewEncoder(os.Stdout).Encode(map[string]any{"URL": server.URL, "CA": certificate}); err != nil {
		log.Fatal(err)
	}
	_, _ = io.Copy(io.Discard, os.Stdin) // however it ends, the benchmark has
}

func (f *fleet) routes() http.Handler {
	mux := http.NewServeMux()
	for pattern, handle := range map[string]func(*member, http.ResponseWriter, *http.Request){
		"GET /version":                  func(_ *member, w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"gitVersion": "v1.34.0"}`) },
		"GET /api/v1":                   discover,
		"GET /api/v1/{resource}":        (*member).listOrWatch,
		"GET /api/v1/{resource}/{name}": (*member).get,
		"GET /api/v1/namespaces/{space}/{resource}/{name}": (*member).get,
		"PUT /api/v1/namespaces/{space}/{resource}/{name}": (*member).write,
		"POST /api/v1/namespaces/{space}/{resource}":       (*member).write,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			switch m := f.members[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]; {
			case m == nil:
				refuse(w, http.StatusUnauthorized, metav1.StatusReasonUnauthorized, "")
			case int64(m.index) < f.hanging.Load() && r.UserAgent() == "fleetgen":
				<-r.Context().Done()
			default:
				handle(m, w, r)
			}
		})
	}
	mux.HandleFunc("GET /counts", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"Gets": %d, "Lists": %d, "Writes": %d, "LastWrite": %q}`,
			f.gets.Load(), f.lists.Load(), f.writes.Load(), time.Unix(0, f.lastWrite.Load()).Format(time.RFC3339Nano))
	})
	mux.HandleFunc("GET /hang/{count}", func(_ http.ResponseWriter, r *http.Request) {
		count, _ := strconv.ParseInt(r.PathValue("count"), 10, 64)
		f.hanging.Store(count)
	})
	mux.HandleFunc("GET /holding/{text}", func(w http.ResponseWriter, r *http.Request) {
		var count atomic.Int64
		var counting sync.WaitGroup
		for _, m := range f.members {
			counting.Go(func() { count.Add(m.holding(r.PathValue("text"))) })
		}
		counting.Wait()
		fmt.Fprint(w, count.Load())
	})
	return mux
}

func discover(_ *member, w http.ResponseWriter, _ *http.Request) {
	var list metav1.APIResourceList
	for resource, kind := range kinds {
		list.APIResources = append(list.APIResources,
			metav1.APIResource{Name: resource, Kind: kind, Namespaced: resource != "namespaces", Verbs: []string{"list", "watch"}})
	}
	_ = json.NewEncoder(w).Encode(list) // a client that has gone needs no answer
}

func refuse(w http.ResponseWriter, code int32, reason metav1.StatusReason, name string) {
	w.WriteHeader(int(code))
	_ = json.NewEncoder(w).Encode(metav1.Status{ // likewise
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Status"},
		Status:   metav1.StatusFailure, Code: code, Reason: reason, Message: string(reason), Details: &metav1.StatusDetails{Name: name},
	})
}
