// Package ui serves a read-only page of the fleet, on loopback.
//
// Whatever comes from a cluster is untrusted text, and reaches the browser only through html/template. No Secret's value does.
package ui

import (
	"bytes"
	"context"
	"crypto/subtle"
	"embed"
	"errors"
	"html/template"
	"io/fs"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/fleetgen/fleetgen/internal/cli/ask"
	"github.com/fleetgen/fleetgen/internal/cli/report"
)

//go:embed templates static
var files embed.FS

const securityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Server shows what a Feed reads.
type Server struct {
	Feed *Feed
	// Questions is for the views that look into members.
	Questions *ask.Hub
	// Token must be in every URL. A cookie would go to every other port of the machine too.
	Token string
	// Flags are added to the commands that are shown, so that those reach the same hub.
	Flags []string

	templates *template.Template
}

// page is what the layout shows.
type page struct {
	Title, Section string
	// Every is how often its body is to be fetched anew, in seconds. It is 0 for one that is too costly.
	Every   int
	Reading *Reading
	Body    template.HTML
	Query   string
}

// Alarm is what the title begins with while the page cannot be taken for the present.
func (p *page) Alarm() string {
	switch {
	case p.Reading.Failure != "":
		return "Old data"
	case p.Reading.Status.Hub.State == report.HubDown:
		return "Hub down"
	}
	return ""
}

// view fills in a page's Title, and returns the data for the template of its name.
type view func(*http.Request, *page) (any, error)

var errNotFound = errors.New("not found")

// Handler returns the page's handler.
func (s *Server) Handler() http.Handler {
	s.templates = template.Must(template.New("").Funcs(s.functions()).ParseFS(files, "templates/*.html"))
	static, _ := fs.Sub(files, "static") // it is embedded
	mux := http.NewServeMux()
	mux.Handle("GET /static/", http.StripPrefix("/static/", http.FileServerFS(static)))
	for _, route := range []struct {
		path, template, section string
		view                    view
	}{
		{"/{$}", "now", "now", s.now}, {"/pulse", "pulse", "", func(*http.Request, *page) (any, error) { return nil, nil }},
		{"/policies", "policies", "policies", s.policies}, {"/policy", "policy", "policies", s.policy}, {"/edit", "edit", "policies", s.edit},
		{"/members", "members", "members", s.members}, {"/member", "member", "members", s.member},
		{"/exceptions", "exceptions", "exceptions", s.exceptions}, {"/search", "search", "search", s.search}, {"/object", "object", "search", s.object},
	} {
		mux.HandleFunc("GET "+route.path, func(w http.ResponseWriter, r *http.Request) {
			s.show(w, r, &page{Section: route.section, Every: 2, Reading: s.Feed.Latest()}, route.template, route.view)
		})
	}
	return s.guard(mux)
}

// guard checks Host too, since any site can give its own name the address of loopback.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", securityPolicy)
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		switch {
		case !slices.Contains([]string{"127.0.0.1", "localhost", "::1"}, (&url.URL{Host: r.Host}).Hostname()):
			http.Error(w, "This page is served only under the names of loopback.", http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("token")), []byte(s.Token)) != 1:
			http.Error(w, "Open the URL that `hub ui` printed: it has a token, which is new at each start.", http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// liveTimeout bounds a view that looks into members.
const liveTimeout = 25 * time.Second

func (s *Server) show(w http.ResponseWriter, r *http.Request, p *page, name string, view view) {
	ctx, cancel := context.WithTimeout(r.Context(), liveTimeout)
	defer cancel()
	code := http.StatusOK
	data, err := view(r.WithContext(ctx), p)
	switch {
	case errors.Is(err, errNotFound):
		code, name, data, p.Title = http.StatusNotFound, "failure", err.Error(), "Not found"
		p.Every = 0
	case err != nil:
		code, name, data, p.Title = http.StatusBadGateway, "failure", err.Error(), "That cannot be shown"
	}
	var body, whole bytes.Buffer
	err = s.templates.ExecuteTemplate(&body, name, data)
	p.Body = template.HTML(body.String()) // html/template has made it
	if err := errors.Join(err, s.templates.ExecuteTemplate(&whole, "layout", p)); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(code)
	_, _ = whole.WriteTo(w) // the browser may have left
}
