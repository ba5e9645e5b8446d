package login

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/pflag"
	"sigs.k8s.io/yaml"

	"github.com/fleetgen/fleetgen/pkg/clusters"
)

// Options say what members' credentials may do in this process.
type Options struct {
	credentials clusters.Credentials
	clouds      Clouds
	providers   string
}

// AddFlags adds those that fill the Options in.
func (o *Options) AddFlags(flags *pflag.FlagSet) {
	flags.StringSliceVar(&o.credentials.AllowExec, "allow-exec", nil, "login programs that members' credentials may run here, with arguments of their choice")
	flags.BoolVar(&o.credentials.AllowInsecureTLS, "insecure-kubeconfig-tls", false, "admit members whose server is not verified")
	flags.StringVar(&o.providers, "cluster-profile-providers", "", "file that names a login program for each access provider of ClusterProfiles")
	o.clouds.AddFlags(flags)
}

// Credentials checks the options, and reads their files.
func (o *Options) Credentials() (clusters.Credentials, error) {
	credentials := o.credentials
	credentials.Logins = &o.clouds
	if err := o.clouds.Validate(); err != nil || o.providers == "" {
		return credentials, err
	}
	var file struct {
		Providers []clusters.Provider `json:"providers"`
	}
	text, err := os.ReadFile(o.providers)
	if err == nil {
		err = yaml.UnmarshalStrict(text, &file)
	}
	if err != nil {
		return credentials, fmt.Errorf("--cluster-profile-providers: %w", err)
	}
	for i, provider := range file.Providers {
		if provider.Name == "" || provider.ExecConfig == nil {
			return credentials, fmt.Errorf("--cluster-profile-providers: providers[%d] needs a name and an execConfig", i)
		}
		if cmp.Or(provider.ArgsPolicy, "Ignore") != "Ignore" || cmp.Or(provider.EnvPolicy, "Ignore") != "Ignore" {
			return credentials, fmt.Errorf("--cluster-profile-providers: in providers[%d], profileSourcedCLIArgsPolicy and profileSourcedEnvVarsPolicy "+
				"can only be Ignore: a profile does not choose how a program runs; put the arguments and variables in execConfig", i)
		}
	}
	credentials.Providers = file.Providers
	return credentials, nil
}
