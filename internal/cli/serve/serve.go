// Package serve answers the commands' questions from the hub's cluster, so that their users need no member's credentials.
//
// It is an aggregated API: the hub's API server authenticates the user, and passes the request on. It runs in a process of
// its own, which the controller knows nothing of, and stores nothing but its certificate.
package serve

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apiserver/pkg/authentication/authenticator"
	ctrl "sigs.k8s.io/controller-runtime"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/app/selfsigned"
	"github.com/fleetgen/fleetgen/internal/cli/ask"
	"github.com/fleetgen/fleetgen/internal/cli/inspect"
	"github.com/fleetgen/fleetgen/internal/cli/report"
)

// Server is one replica.
type Server struct {
	Hub inspect.Options
	// MaxTime bounds one question, and MaxMemory the live heap of all, in bytes.
	MaxTime   time.Duration
	MaxMemory uint64

	certificate selfsigned.Certificate
	// frontProxy is nil until it is known by which certificates the API server may speak for its users.
	frontProxy atomic.Pointer[authenticator.Request]
	seats      seats
}

// Run serves at an address until ctx ends.
func (s *Server) Run(ctx context.Context, address string) error {
	go s.certificate.Keep(ctx, func(ctx context.Context) error { return errors.Join(s.readFrontProxy(ctx), s.publish(ctx)) })
	server := &http.Server{
		Addr: address, Handler: s.handler(), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
		ReadTimeout: time.Minute, WriteTimeout: s.MaxTime + 10*time.Second,
		TLSConfig: &tls.Config{MinVersion: tls.VersionTLS12, GetCertificate: s.certificate.Get, ClientAuth: tls.RequestClientCert},
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })() // A client says that its reply was cut off.
	if err := server.ListenAndServeTLS("", ""); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s *Server) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if s.frontProxy.Load() == nil {
			http.Error(w, "it cannot tell its callers yet", http.StatusServiceUnavailable)
		}
	})
	served := metav1.APIResourceList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "APIResourceList"}, GroupVersion: v1.AskGroup + "/v1"}
	for resource, kind := range map[ask.Resource]string{ask.Questions: "Question", ask.Previews: "Preview"} {
		served.APIResources = append(served.APIResources,
			metav1.APIResource{Name: string(resource), SingularName: strings.ToLower(kind), Kind: kind, Verbs: []string{}},
			metav1.APIResource{Name: string(resource) + "/" + ask.Subresource, Kind: kind, Verbs: []string{resource.Verb()}})
	}
	mux.HandleFunc("GET "+ask.Root, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(served) // The caller may have left.
	})
	for _, answerer := range ask.Answerers() {
		mux.HandleFunc(answerer.Resource.Method()+" "+answerer.Path(), func(w http.ResponseWriter, r *http.Request) {
			if refusal := s.answer(w, r, answerer); refusal != nil {
				refuse(w, refusal)
			}
		})
	}
	return mux
}

// answer writes nothing if it returns a refusal.
func (s *Server) answer(w http.ResponseWriter, r *http.Request, answerer ask.Answerer) *apierrors.StatusError {
	user, refusal := s.admit(r, answerer.Topic)
	if refusal != nil {
		return refusal
	}
	leave, refusal := s.seats.take(answerer.Resource, user)
	if refusal != nil {
		return refusal
	}
	defer leave()
	question := []byte(r.URL.Query().Get("q"))
	if answerer.Resource == ask.Previews {
		var err error
		if question, err = io.ReadAll(http.MaxBytesReader(w, r.Body, ask.MaxQuestion)); err != nil {
			return apierrors.NewRequestEntityTooLargeError(fmt.Sprintf("a preview may have %d MiB of files, and a minute to send them", ask.MaxQuestion>>20))
		}
	}
	ctx, cancel := context.WithTimeoutCause(r.Context(), s.MaxTime,
		fmt.Errorf("the question took longer than the server's --max-time of %s; narrow it, as with --member", s.MaxTime))
	defer cancel()
	ctx, stop := whileMemoryLasts(ctx, s.MaxMemory)
	defer stop()

	began, reply := time.Now(), flushing{w}
	w.Header().Set("Content-Type", "application/x-ndjson")
	_, _ = reply.Write(nil) // It tells the caller that the question has been taken.
	answerer.Answer(ctx, bytes.NewReader(question), func(ctx context.Context) (*inspect.Hub, error) {
		snapshot, err := report.Read(ctx, s.Hub.Client)
		if err != nil {
			return nil, err
		}
		options := s.Hub
		options.Redact = answerer.Resource == ask.Previews
		return inspect.Open(ctx, options, snapshot)
	}, reply)
	ctrl.Log.Info("Answered", "user", user, "question", answerer.Name, "took", time.Since(began).Round(time.Millisecond).String())
	return nil
}

func refuse(w http.ResponseWriter, refusal *apierrors.StatusError) {
	status := refusal.Status()
	status.APIVersion, status.Kind = "v1", "Status"
	if seconds, suggests := apierrors.SuggestsClientDelay(refusal); suggests {
		w.Header().Set("Retry-After", fmt.Sprint(seconds))
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(int(status.Code))
	_ = json.NewEncoder(w).Encode(status) // The caller may have left.
}

// flushing sends each frame at once.
type flushing struct{ w http.ResponseWriter }

func (f flushing) Write(frame []byte) (int, error) {
	n, err := f.w.Write(frame)
	return n, errors.Join(err, http.NewResponseController(f.w).Flush())
}
