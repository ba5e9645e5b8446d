// Package app puts the controllers together into the process that `hub run` starts.
package app

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes/scheme"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	ctrlmanager "sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/app/webhook"
	"github.com/fleetgen/fleetgen/internal/controller/deletion"
	"github.com/fleetgen/fleetgen/internal/controller/exception"
	"github.com/fleetgen/fleetgen/internal/controller/fleet"
	"github.com/fleetgen/fleetgen/internal/controller/hosting"
	"github.com/fleetgen/fleetgen/internal/controller/openreports"
	"github.com/fleetgen/fleetgen/internal/controller/optional"
	"github.com/fleetgen/fleetgen/internal/controller/pinned"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/controller/registration"
	"github.com/fleetgen/fleetgen/internal/controller/revision"
	"github.com/fleetgen/fleetgen/internal/controller/shard"
	"github.com/fleetgen/fleetgen/internal/legacy"
	"github.com/fleetgen/fleetgen/internal/member"
	"github.com/fleetgen/fleetgen/internal/telemetry/metrics"
	"github.com/fleetgen/fleetgen/internal/telemetry/notice"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/pkg/watch"
)

// Scheme returns the types that are used on the hub.
func Scheme() *runtime.Scheme {
	s := runtime.NewScheme()
	utilruntime.Must(errors.Join(scheme.AddToScheme(s), apiextensionsv1.AddToScheme(s), v1.AddToScheme(s)))
	return s
}

// Run runs the hub until ctx ends, or leadership is lost. A program that calls it more than once must first give
// controller-runtime a metrics registry that accepts duplicates.
func Run(ctx context.Context, restConfig *rest.Config, o *Options) error {
	selector, invalid := o.complete()
	credentials, err := o.login.Credentials()
	if err := errors.Join(invalid, err); err != nil {
		return err
	}
	auditLog, err := o.openAuditLog()
	if err != nil {
		return err
	}
	connection, err := clusters.Connect(ctx, restConfig)
	if err != nil {
		return fmt.Errorf("reach the hub cluster: %w", err)
	}
	defer connection.Close()
	if _, err := connection.Discovery().ByKind(ctx, v1.GroupVersion.WithKind("PolicyAssignment")); err != nil {
		return fmt.Errorf("%w; install the CRDs with `hub crds | kubectl apply --server-side -f -`", err)
	}
	manager, err := newManager(restConfig, o)
	if err != nil {
		return err
	}
	events, err := corev1client.NewForConfigAndClient(restConfig, manager.GetHTTPClient())
	if err != nil {
		return err
	}
	live, err := client.New(restConfig, client.Options{
		Scheme: manager.GetScheme(), Mapper: manager.GetRESTMapper(), HTTPClient: manager.GetHTTPClient(), FieldOwner: v1.ManagedBy,
	})
	if err != nil {
		return err
	}
	leases, err := shard.NewLeases(restConfig)
	if err != nil {
		return err
	}
	if err := o.identify(ctx, live, connection.ID()); err != nil {
		return err
	}
	hubClient, now := client.WithFieldOwner(manager.GetClient(), v1.ManagedBy), connection.Clock().Now
	trust, notices := o.Trust(connection.ID()), notice.NewRecorder(ctx, events)
	trust.ServesLegacy = func() bool {
		served, err := optional.Served(ctx, manager.GetCache(), legacy.ClusterPolicy)
		return served || err != nil
	}
	revisions := &revision.Store{Client: hubClient, Live: live, Namespace: o.Namespace, Limits: o.Limits}
	bodies := watch.NewCache(o.cacheSize.Value())
	metrics.Cache(bodies, o.cacheSize.Value())

	pins := pinned.NewStore(hubClient, o.Namespace)
	policyKinds, err := policy.Follow(manager)
	if err != nil {
		return err
	}
	exceptions := &exception.Controller{
		Client: hubClient, Live: live, HubNamespace: o.Namespace, StoresCopy: o.shard.Index == 0,
		Policies: slices.Collect(maps.Values(policyKinds)), Namespaces: o.Exceptions(), Limits: o.Limits, Now: now,
	}
	key := &randomKey{cached: hubClient, live: live, namespace: o.Namespace}
	heart := &shard.Heart{Leases: leases, Namespace: o.Namespace, Shard: o.shard}
	members := &fleet.Fleet{
		Client: hubClient, Live: live, Trust: trust, Credentials: credentials, Revisions: revisions, Pins: pins, Exceptions: exceptions,
		Notices: notices, Shard: o.shard, Heart: heart, Now: now,
		Hub: member.NewHub(ctx, member.HubOptions{
			Trust: trust, Connection: access.Connected(connection), Cache: bodies, Resync: o.resync, Audit: auditLog,
			RandomKey: key.get,
		}),
	}
	err = errors.Join(
		exceptions.Register(manager), members.Register(ctx, manager), manager.Add(heart),
		manager.Add(repeatedly(key.keep, "Cannot keep the random key")),
		manager.AddHealthzCheck("ping", healthz.Ping), manager.AddReadyzCheck("ping", healthz.Ping),
	)
	if err == nil && o.shard.Index == 0 {
		records := &deletion.Records{Client: hubClient, Live: live, Namespace: o.Namespace, Notices: notices}
		if err := records.Register(manager); err != nil {
			return err
		}
		policies := &policy.Controller{
			Client: hubClient, Live: live, Revisions: revisions, Pins: pins, Hub: members.Hub, Kinds: policyKinds, Prune: o.Prune, Notices: notices, Now: now,
			Exceptions: exceptions, Records: records,
		}
		registrations := &registration.Controller{
			Client: hubClient, Live: live, Notices: notices, Now: now, Selector: selector,
			Namespace: o.Namespace, ClusterAPINamespaces: o.ClusterAPINamespaces, ProfileNamespaces: o.ProfileNamespaces, ArgoCDNamespace: o.ArgoCDNamespace,
			ArgoCDProjects: o.argoCDProjects,
		}
		monitor := &shard.Monitor{Client: hubClient, Leases: leases, Notices: notices, Namespace: o.Namespace, Count: o.shard.Count}
		hosted := &hosting.Controller{Client: hubClient, Live: live, Records: records, Policies: policyKinds}
		err = errors.Join(policies.Register(ctx, manager), hosted.Register(manager), registrations.Register(manager), manager.Add(monitor),
			manager.Add(repeatedly(func(ctx context.Context) error { return o.publish(ctx, live) }, "Cannot publish the settings that the commands read")))
	}
	if err == nil && o.shard.Index == 0 && o.openReports {
		err = manager.Add(&openreports.Reporter{Client: hubClient, Live: live, Policies: exceptions.Policies})
	}
	if err == nil && o.webhookAddress != "0" {
		server := &webhook.Server{Client: live, Namespace: o.Namespace, Configuration: o.webhookConfiguration}
		err = server.Register(manager, o.webhookAddress, o.Limits, o.Prune)
	}
	if err != nil {
		return err
	}
	return manager.Start(ctx)
}

// repeatedly has the leader store something at once, and again within half a minute if that fails or it is lost.
func repeatedly(store func(context.Context) error, failure string) ctrlmanager.RunnableFunc {
	return func(ctx context.Context) error {
		wait.UntilWithContext(ctx, func(ctx context.Context) {
			if err := store(ctx); err != nil && ctx.Err() == nil {
				ctrl.LoggerFrom(ctx).Error(err, failure)
			}
		}, 30*time.Second)
		return nil
	}
}

func newManager(restConfig *rest.Config, o *Options) (ctrl.Manager, error) {
	in := func(namespaces ...string) map[string]cache.Config {
		configs := map[string]cache.Config{}
		for _, namespace := range namespaces {
			configs[namespace] = cache.Config{}
		}
		return configs
	}
	return ctrl.NewManager(restConfig, ctrl.Options{
		Scheme: Scheme(),
		Cache: cache.Options{ByObject: map[client.Object]cache.ByObject{
			&corev1.Secret{}:             {Namespaces: in(append(o.discoveryNamespaces(), o.Namespace)...), Transform: keepCredentials},
			&appsv1.ControllerRevision{}: {Namespaces: in(o.Namespace), Label: labels.SelectorFromSet(labels.Set{v1.LabelManagedBy: v1.ManagedBy})},
			&v1.PolicyAssignment{}:       {Transform: cache.TransformStripManagedFields()},
		}},
		// Controllers announce each step of their start. Their errors are logged at any level.
		Logger:                 ctrl.Log.V(1),
		Controller:             config.Controller{ReconciliationTimeout: 2 * time.Minute, SkipNameValidation: new(true)},
		Metrics:                metricsserver.Options{BindAddress: o.metricsAddress},
		HealthProbeBindAddress: o.probeAddress,
		PprofBindAddress:       o.pprofAddress,

		LeaderElection:                o.leaderElect,
		LeaderElectionID:              shard.ElectionLease(o.shard.Index),
		LeaderElectionNamespace:       o.Namespace,
		LeaderElectionReleaseOnCancel: true,
		RetryPeriod:                   new(time.Second),
	})
}

// keepCredentials drops from the cache what else is in the hub's Secrets, such as Helm's releases and clusters' CA keys.
func keepCredentials(object any) (any, error) {
	if secret, ok := object.(*corev1.Secret); ok {
		maps.DeleteFunc(secret.Annotations, func(key, _ string) bool {
			return !slices.Contains([]string{v1.AnnotationRequester, v1.AnnotationTokenLifetime, v1.AnnotationTokenRenewal, v1.AnnotationPolicy}, key)
		})
		maps.DeleteFunc(secret.Data, func(key string, _ []byte) bool {
			return !slices.Contains([]string{"kubeconfig", "value", "value.yaml", "server", "config", "project", "namespaces", "token", randomKeyEntry, pinned.Entry}, key)
		})
	}
	return object, nil
}
