package testbed

import (
	"fmt"
	"net/http"
	"strings"
)

// PoseAs makes the cluster seem to be another, whose kube-system has this UID. One control plane can so stand for many
// members.
func (p *Proxy) PoseAs(id string) { p.identity.Store(&id) }

// Confine shows only the ConfigMaps of one namespace, so that members on one control plane do not see each other's.
func (p *Proxy) Confine(namespace string) { p.namespace.Store(&namespace) }

// Gate returns the token to pass on in place of a request's, or "" to refuse that.
type Gate func(token string) string

// Guard has the proxy authenticate, as a cloud does in front of its clusters.
func (p *Proxy) Guard(gate Gate) { p.gate.Store(&gate) }

func (p *Proxy) withIdentity(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if gate := p.gate.Load(); gate != nil {
			token := (*gate)(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
			if token == "" {
				http.Error(w, "Unauthorized", http.StatusUnauthorized)
				return
			}
			r.Header.Set("Authorization", "Bearer "+token)
		}
		if namespace := p.namespace.Load(); namespace != nil && r.URL.Path == "/api/v1/configmaps" {
			r.URL.Path = "/api/v1/namespaces/" + *namespace + "/configmaps"
		}
		id := p.identity.Load()
		if id == nil || !Probes(r) {
			next.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		p.clockSkew().date(w.Header())
		fmt.Fprintf(w, `{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "kube-system", "uid": %q}}`, *id)
	})
}

// DropImpersonation has requests carried out as their sender, whoever they ask to be, until heal is called.
func (p *Proxy) DropImpersonation() (heal func()) {
	p.anonymizing.Store(true)
	return func() { p.anonymizing.Store(false) }
}
