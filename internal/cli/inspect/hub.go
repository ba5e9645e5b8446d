// Package inspect says what the policies do in a member, or would do. It stores nothing.
//
// Every command runs the controller's own loop in a member, with each write a dry run:
//
//	inputs.go  Each policy gets an assignment, as the member has it or is to have it.
//	run.go     A member.Preview runs those, and leaves one finding for each object and patch of a policy.
//
// The other files only pick findings, and put them in words.
package inspect

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/app"
	"github.com/fleetgen/fleetgen/internal/cli/inspect/redact"
	"github.com/fleetgen/fleetgen/internal/cli/report"
	"github.com/fleetgen/fleetgen/internal/controller/exception"
	"github.com/fleetgen/fleetgen/internal/controller/fleet"
	"github.com/fleetgen/fleetgen/internal/controller/revision"
	"github.com/fleetgen/fleetgen/internal/kube/dryrun"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/internal/legacy"
	loop "github.com/fleetgen/fleetgen/internal/member"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/engine"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// cacheSize bounds the bodies that the loops keep.
const cacheSize = 256 << 20

// Hub is a hub cluster, as it was when it was opened.
type Hub struct {
	*report.Snapshot
	// Direct, if set, reaches the one member in question in place of its Secret.
	Direct *rest.Config
	// SkipUnreachable makes a member that cannot be reached a note, and no error.
	SkipUnreachable bool
	// Progress is called while a question waits for members. What it returns is called when the wait is over.
	Progress func(done, members int) (end func())
	// LostExceptions says which exceptions have gone with their CRD, and still count. It is empty if none has.
	LostExceptions string

	credentials clusters.Credentials
	// redactor is nil unless Secrets' values are kept out.
	redactor *redact.Redactor

	client     client.Client
	config     *rest.Config
	connection *clusters.Connection
	settings   *app.Settings
	trust      *access.Trust
	revisions  *revision.Store
	exceptions []*exception.Exception
	// compiled keeps the revisions of the last question alive, so that the next need not compile them again.
	compiled []latestPolicy
	// sources are those that were assumed. The overlay has them, for all that the loops read of the hub.
	sources []engine.Read
	overlay dryrun.Overlay
	// changedExceptions has the old and the new form of each that was assumed, and relabelled names the members that were.
	changedExceptions []*exception.Exception
	relabelled        []string

	loops *loop.Hub
	stop  context.CancelFunc
}

// Options say how to reach a hub and its members.
type Options struct {
	Config *rest.Config
	Client client.Client
	// Namespace is the hub's own.
	Namespace string
	// Credentials says which members' Secrets may be used here.
	Credentials clusters.Credentials
	// Redact keeps Secrets' values from the policies, as it must if they are the caller's and the rights are not.
	Redact bool
}

// Open reads what a snapshot lacks of a hub. The caller must Close it.
func Open(ctx context.Context, o Options, snapshot *report.Snapshot) (h *Hub, err error) {
	config, c, namespace := o.Config, o.Client, o.Namespace
	h = &Hub{Snapshot: snapshot, Progress: func(int, int) func() { return func() {} }, client: c, config: config, credentials: o.Credentials}
	h.settings, err = app.ReadSettings(ctx, c, namespace)
	if err != nil {
		return nil, withWayOut(err)
	}
	survey, err := readExceptions(ctx, c, h.settings)
	if err != nil {
		return nil, err
	}
	h.exceptions, h.LostExceptions = survey.All, survey.Lost(namespace)
	servesLegacy, err := report.Served(ctx, c, legacy.ClusterPolicy)
	if err != nil {
		return nil, err
	}
	h.connection, err = clusters.Connect(ctx, config)
	if err != nil {
		return nil, err
	}
	h.trust = h.settings.Trust(h.connection.ID())
	h.trust.ServesLegacy = func() bool { return servesLegacy }
	hub := access.Connected(h.connection)
	if o.Redact {
		h.trust.Redacted, h.redactor = true, redact.New()
		hub = h.redactor.Cluster(hub)
	}
	h.revisions = &revision.Store{Client: c, Namespace: namespace, Limits: h.settings.Limits}
	ctx, h.stop = context.WithCancel(context.WithoutCancel(ctx))
	h.loops = loop.NewHub(ctx, loop.HubOptions{
		Trust: h.trust, Connection: access.Overlaid(hub, &h.overlay), RandomKey: h.randomKey(ctx), Cache: watch.NewCache(cacheSize),
	})
	return h, nil
}

// withWayOut says how to do without a right that only the hub's admins have.
func withWayOut(err error) error {
	if !apierrors.IsForbidden(err) {
		return err
	}
	return fmt.Errorf("%w; with the chart's server.enabled the hub looks into the members for you, "+
		"and you need only the ClusterRole fleetgen-viewer, or fleetgen-previewer for `hub diff`", err)
}

// readExceptions reads them as the hub does. A user who may not read CRDs, or the hub's copy, gets only those that exist.
func readExceptions(ctx context.Context, c client.Client, settings *app.Settings) (exception.Survey, error) {
	survey, err := exception.Read(ctx, c, settings.Namespace, settings.Exceptions(), settings.Limits)
	if !apierrors.IsForbidden(err) {
		return survey, err
	}
	existing, _, err := report.Exceptions(ctx, c)
	for i := range existing {
		if compiled, err := exception.CompileStored(ctx, &existing[i], settings.Exceptions(), settings.Limits); err == nil {
			survey.All = append(survey.All, compiled)
		}
	}
	return survey, err
}

// Close closes the connection.
func (h *Hub) Close() {
	h.stop()
	h.connection.Close()
}

// member is a connected member.
type member struct {
	*v1.MemberCluster
	config     *rest.Config
	connection *clusters.Connection
	// cluster is what the policies see of it. That is redacted, unless this is nil.
	cluster  access.Cluster
	redacted *redact.Cluster
}

func (h *Hub) connect(ctx context.Context, registered *v1.MemberCluster) (m *member, err error) {
	m = &member{MemberCluster: registered, config: h.Direct}
	if m.config == nil {
		secret, err := fleet.ReadSecret(ctx, h.client, h.trust, registered)
		if err != nil {
			return nil, withWayOut(err)
		}
		m.config, err = fleet.ParseSecret(h.credentials, registered, secret)
		if err != nil {
			return nil, err
		}
	}
	m.connection, err = clusters.Connect(ctx, m.config)
	if err != nil {
		return nil, errors.New(describe(err, false))
	}
	if id := string(m.connection.ID()); id != registered.Status.ClusterID {
		m.connection.Close()
		return nil, fmt.Errorf("the cluster that answers has the ID %s, but the hub knows the member as %q", id, registered.Status.ClusterID)
	}
	m.cluster = access.Connected(m.connection)
	if h.redactor != nil {
		m.redacted = h.redactor.Cluster(m.cluster)
		m.cluster = m.redacted
	}
	return m, nil
}

// describe is the only way from an error to the screen.
func describe(err error, sensitive bool) string {
	if failed := request.Cause(err); failed != nil {
		return failed.Explain(sensitive)
	}
	return err.Error()
}
