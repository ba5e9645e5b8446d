package enroll

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgen/fleetgen/internal/access/stamp"
	"github.com/fleetgen/fleetgen/internal/app"
	"github.com/fleetgen/fleetgen/internal/cli/report"
	"github.com/fleetgen/fleetgen/internal/login/rotation"
	"github.com/fleetgen/fleetgen/pkg/clusters"
)

// LeaveAndRevoke is Leave, and then removes from the cluster what joining made. That can be done after the member has left too.
func (f *Fleet) LeaveAndRevoke(ctx context.Context, name string, prune bool, admin *rest.Config) error {
	connection, err := clusters.Connect(ctx, admin)
	if err != nil {
		return fmt.Errorf("in the member: %w", err)
	}
	defer connection.Close()
	registered, err := f.isMember(ctx, name, string(connection.ID()))
	if err == nil && registered {
		err = f.Leave(ctx, name, prune)
	}
	if err != nil {
		return err
	}
	member, err := client.New(admin, client.Options{})
	if err != nil {
		return err
	}
	if err := errors.Join(removeOthers(ctx, member, nil), f.removeStamps(ctx, connection)); err != nil {
		return fmt.Errorf("the member has left, but its token may still work; run this again: %w", err)
	}
	f.Progress("the hub's ServiceAccount, roles and tokens are gone from the member, and nothing there is protected")
	if !isEmpty(ctx, connection, rotation.Account.Namespace) {
		f.Progress("its namespace " + rotation.Account.Namespace + " stays, as it may hold other things")
		return nil
	}
	return client.IgnoreNotFound(member.Delete(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: rotation.Account.Namespace}}))
}

// isMember fails if a cluster is another member, or the member another cluster.
func (f *Fleet) isMember(ctx context.Context, name, clusterID string) (registered bool, err error) {
	snapshot, err := report.Read(ctx, f.Hub)
	if err != nil {
		return false, err
	}
	for _, m := range snapshot.Members {
		switch same := m.Status.ClusterID == clusterID; {
		case m.Name == name && !same && m.Status.ClusterID != "":
			return false, fmt.Errorf("member %s is another cluster than that context's", name)
		case m.Name != name && same:
			return false, fmt.Errorf("that context's cluster is the member %s, which would lose its token", m.Name)
		}
		registered = registered || m.Name == name
	}
	return registered, nil
}

func (f *Fleet) removeStamps(ctx context.Context, connection *clusters.Connection) error {
	member, err := stamp.In(ctx, connection.Dynamic(""), connection.Discovery())
	if errors.Is(err, stamp.ErrUnknown) { // it lacks the API
		return nil
	} else if err != nil {
		return err
	}
	settings, err := app.ReadSettings(ctx, f.Hub, f.Namespace)
	if err == nil {
		_, err = member.RemoveAll(ctx, settings.HubName)
	}
	return err
}

// isEmpty reports whether a namespace is known to hold only what Kubernetes puts in each.
func isEmpty(ctx context.Context, connection *clusters.Connection, namespace string) bool {
	given := []string{"serviceaccounts/default", "configmaps/kube-root-ca.crt"}
	versions, err := connection.Discovery().Versions(ctx, "*")
	for _, version := range versions {
		resources, failure := connection.Discovery().Resources(ctx, version)
		err = errors.Join(err, failure)
		for _, resource := range resources {
			if !resource.Namespaced || !resource.Watchable || resource.Resource == "events" {
				continue
			}
			list, err := connection.Metadata("").Resource(resource.GroupVersionResource).Namespace(namespace).List(ctx, metav1.ListOptions{Limit: 2})
			if err != nil || slices.ContainsFunc(list.Items, func(o metav1.PartialObjectMetadata) bool {
				return !slices.Contains(given, resource.Resource+"/"+o.Name)
			}) {
				return false
			}
		}
	}
	return err == nil
}
