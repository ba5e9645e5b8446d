package clusters

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"k8s.io/client-go/rest"
	clientcmdv1 "k8s.io/client-go/tools/clientcmd/api/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// Provider is an entry of the file in which a consumer of ClusterProfiles says how it logs in.
type Provider struct {
	Name       string                  `json:"name"`
	ExecConfig *clientcmdv1.ExecConfig `json:"execConfig"`
	// ArgsPolicy and EnvPolicy would let a profile add arguments and variables. Only Ignore is supported.
	ArgsPolicy string `json:"profileSourcedCLIArgsPolicy"`
	EnvPolicy  string `json:"profileSourcedEnvVarsPolicy"`
}

// FromClusterProfile uses the first of the Providers that a profile offers. Failing that it uses the first offer, with the
// token from the data of a Secret.
func (c Credentials) FromClusterProfile(offers []v1.AccessProvider, data map[string][]byte) (*rest.Config, error) {
	for _, provider := range c.Providers {
		if at := slices.IndexFunc(offers, func(offer v1.AccessProvider) bool { return offer.Name == provider.Name }); at >= 0 {
			c.AllowExec = append(slices.Clone(c.AllowExec), provider.ExecConfig.Command)
			return c.fromOffer(offers[at], clientcmdv1.AuthInfo{Exec: provider.ExecConfig})
		}
	}
	switch {
	case len(offers) == 0:
		return nil, errors.New("the ClusterProfile has no access provider")
	case len(data["token"]) == 0:
		return nil, fmt.Errorf("there is no key token, and --cluster-profile-providers has no entry %q", offers[0].Name)
	}
	return c.fromOffer(offers[0], clientcmdv1.AuthInfo{Token: string(data["token"])})
}

func (c Credentials) fromOffer(offer v1.AccessProvider, user clientcmdv1.AuthInfo) (*rest.Config, error) {
	const name = "member"
	var cluster clientcmdv1.Cluster
	if err := json.Unmarshal(offer.Cluster.Raw, &cluster); err != nil {
		return nil, fmt.Errorf("the access provider %s does not describe a cluster%s", offer.Name, position(err))
	}
	kubeconfig, err := json.Marshal(clientcmdv1.Config{
		Kind: "Config", APIVersion: "v1", CurrentContext: name,
		Clusters:  []clientcmdv1.NamedCluster{{Name: name, Cluster: cluster}},
		AuthInfos: []clientcmdv1.NamedAuthInfo{{Name: name, AuthInfo: user}},
		Contexts:  []clientcmdv1.NamedContext{{Name: name, Context: clientcmdv1.Context{Cluster: name, AuthInfo: name}}},
	})
	if err != nil {
		return nil, err
	}
	return c.FromKubeconfig(map[string][]byte{kubeconfigKeys[0]: kubeconfig})
}
