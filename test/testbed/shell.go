package testbed

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// WriteShell writes a script to dir, and returns its path. A shell that has sourced it finds hub and kubectl, and
// reaches every cluster as AdminUser: the hub's by default, and each member's by a context of its name.
func (f *Fleet) WriteShell(dir string) (script string, err error) {
	hub, err := commandBinary()
	if err != nil {
		return "", err
	}
	kubectl, err := Program("kubectl")
	if err != nil {
		return "", err
	}
	home, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	kubeconfig := filepath.Join(home, "kubeconfig")
	if err := clientcmd.WriteToFile(f.contexts(), kubeconfig); err != nil {
		return "", err
	}
	for name, program := range map[string]string{"hub": hub, "kubectl": kubectl} {
		wrapper := fmt.Appendf(nil, "#!/bin/sh\nexec %s \"$@\"\n", quoted(program))
		if err := os.WriteFile(filepath.Join(home, name), wrapper, 0o700); err != nil {
			return "", err
		}
	}
	text := fmt.Sprintf("export PATH=%s:\"$PATH\" KUBECONFIG=%s KUBECACHEDIR=%s\n",
		quoted(home), quoted(kubeconfig), quoted(f.HubCluster.dir.path("kubectl")))
	script = filepath.Join(dir, "env")
	return script, os.WriteFile(script, []byte(text), 0o600)
}

func (f *Fleet) contexts() clientcmdapi.Config {
	clusters := map[string]*Cluster{"hub": f.HubCluster}
	for _, m := range f.Members {
		clusters[m.Name] = m.Cluster
	}
	config := clientcmdapi.NewConfig()
	config.CurrentContext = "hub"
	for name, c := range clusters {
		config.Clusters[name] = &clientcmdapi.Cluster{Server: c.URL, CertificateAuthorityData: c.CA}
		config.AuthInfos[name] = &clientcmdapi.AuthInfo{Token: c.Token(AdminUser)}
		config.Contexts[name] = &clientcmdapi.Context{Cluster: name, AuthInfo: name}
	}
	return *config
}

// quoted makes text one word of a shell.
func quoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
