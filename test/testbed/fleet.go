package testbed

import (
	"context"
	"errors"
	"fmt"
	"maps"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// LabelName is on every member that a Fleet registers, with the member's name, for policies to select by.
const LabelName = "testbed/name"

// FleetOptions says what a Fleet consists of.
type FleetOptions struct {
	// ClusterOptions hold for the hub's cluster and each member.
	ClusterOptions
	// Members is how many members to start. They are named member-1, member-2 and so on.
	Members int
	// Proxied puts a Proxy in front of each member.
	Proxied bool
	// Unregistered leaves it to the caller to register the members.
	Unregistered bool
	// Flags and Program are the Hub's.
	Flags   []string
	Program string
	// Metrics has the hub serve metrics, at its MetricsAddress.
	Metrics bool
}

// Fleet is a running hub with its cluster and members.
type Fleet struct {
	Hub        *Hub
	HubCluster *Cluster
	Members    []*Member
}

// Member is a cluster of a Fleet.
type Member struct {
	*Cluster
	Name string
	// Proxy is nil unless the fleet is Proxied.
	Proxy *Proxy
}

// HubKubeconfig returns the kubeconfig by which the hub reaches the member: as HubUser, through any Proxy.
func (m *Member) HubKubeconfig() []byte {
	if m.Proxy != nil {
		return m.Proxy.Kubeconfig(m.Token(HubUser))
	}
	return m.Kubeconfig(m.Token(HubUser))
}

// StartFleet starts a fleet and waits until its members are Ready. The caller must Stop it.
func StartFleet(ctx context.Context, options FleetOptions) (*Fleet, error) {
	if _, err := HubBinary(); err != nil {
		return nil, err
	}
	clusters, err := StartClusters(ctx, 1+options.Members, options.ClusterOptions)
	if err != nil {
		return nil, err
	}
	f := &Fleet{HubCluster: clusters[0]}
	for i, cluster := range clusters[1:] {
		f.Members = append(f.Members, &Member{Cluster: cluster, Name: fmt.Sprintf("member-%d", i+1)})
	}
	if err := f.start(ctx, options); err != nil {
		err = fmt.Errorf("start a fleet: %w\nThe log of the hub's cluster ends:\n%s", err, f.HubCluster.dir.logTail())
		if f.Hub != nil {
			err = fmt.Errorf("%w\nThe hub's log ends:\n%s", err, f.Hub.dir.logTail())
		}
		return nil, errors.Join(err, f.Stop())
	}
	return f, nil
}

func (f *Fleet) start(ctx context.Context, options FleetOptions) (err error) {
	if err := f.HubCluster.InstallHub(ctx); err != nil {
		return err
	}
	f.Hub, err = NewHub(f.HubCluster.Kubeconfig(f.HubCluster.Token(HubUser)), options.Flags...)
	if err != nil {
		return err
	}
	f.Hub.Program = options.Program
	if options.Metrics {
		f.Hub.MetricsAddress, err = FreeAddress()
		if err != nil {
			return err
		}
	}
	if err := f.Hub.Start(); err != nil {
		return err
	}
	for _, m := range f.Members {
		if options.Proxied {
			m.Proxy, err = StartProxy(m.Endpoint)
			if err != nil {
				return err
			}
		}
		if options.Unregistered {
			continue
		}
		if err := f.Register(ctx, m.Name, m.HubKubeconfig(), nil); err != nil {
			return err
		}
		if _, err := f.HubCluster.Await(ctx, MemberCluster(m.Name), Ready); err != nil {
			return err
		}
	}
	return nil
}

// InstallHub gives a cluster what a hub needs: the CRDs of all API groups, HubNamespace and SourceNamespace.
func (c *Cluster) InstallHub(ctx context.Context) error {
	crds, err := RunHub("crds", "--kyverno", "--legacy")
	if err != nil {
		return err
	}
	if err := c.Apply(ctx, crds); err != nil {
		return err
	}
	return c.ApplyObjects(ctx, Namespace(HubNamespace).Object(), Namespace(SourceNamespace).Object())
}

// Register writes a member's Secret, or replaces its kubeconfig and labels. It does not wait for the hub.
func (f *Fleet) Register(ctx context.Context, name string, kubeconfig []byte, labels map[string]string) error {
	all := map[string]string{v1.LabelMember: "true", LabelName: name}
	maps.Copy(all, labels)
	secret := Secret(HubNamespace, name).Object()
	secret.SetLabels(all)
	secret.Object["stringData"] = map[string]any{"kubeconfig": string(kubeconfig)}
	return f.HubCluster.ApplyObjects(ctx, secret)
}

// Unregister deletes a member's Secret, and waits until the hub has removed its MemberCluster.
func (f *Fleet) Unregister(ctx context.Context, name string) error {
	if err := f.HubCluster.Delete(ctx, Secret(HubNamespace, name)); err != nil {
		return err
	}
	return f.HubCluster.AwaitGone(ctx, MemberCluster(name))
}

// Stop ends every process, and reports what Hub.Close does.
func (f *Fleet) Stop() (err error) {
	if f.Hub != nil {
		err = f.Hub.Close()
	}
	for _, m := range f.Members {
		if m.Proxy != nil {
			m.Proxy.Stop()
		}
		m.Stop()
	}
	f.HubCluster.Stop()
	return err
}
