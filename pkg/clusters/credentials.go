package clusters

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os/exec"
	"slices"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/transport"
)

// Credentials says what a member's credentials may do. The zero value admits only tokens, passwords and client
// certificates, over verified TLS.
type Credentials struct {
	// AllowExec names the login programs that may be run.
	AllowExec []string
	// AllowInsecureTLS admits plain HTTP, and servers whose certificate is not verified.
	AllowInsecureTLS bool
	// Logins, if set, stands in for some login programs.
	Logins Logins
	// Providers say how to log in to ClusterProfiles. Their programs may be run for those alone.
	Providers []Provider
}

// Logins logs in with no program.
type Logins interface {
	// For returns what authenticates requests in place of a program. It returns nil if it does not know that program, and
	// an error if it does but may not stand in for it at that cluster.
	For(*clientcmdapi.Cluster, *clientcmdapi.ExecConfig) (transport.WrapperFunc, error)
}

// kubeconfigKeys are where a Secret may hold a kubeconfig, in order of preference.
var kubeconfigKeys = []string{"kubeconfig", "value", "value.yaml"}

// FromKubeconfig reads the data of a Secret that holds a kubeconfig. Its errors never quote a credential.
func (c Credentials) FromKubeconfig(data map[string][]byte) (*rest.Config, error) {
	i := slices.IndexFunc(kubeconfigKeys, func(key string) bool { return len(data[key]) > 0 })
	if i < 0 {
		return nil, fmt.Errorf("the Secret has none of the keys %s", strings.Join(kubeconfigKeys, ", "))
	}
	config, err := clientcmd.Load(data[kubeconfigKeys[i]])
	if err != nil {
		return nil, fmt.Errorf("key %s is not a kubeconfig%s", kubeconfigKeys[i], position(err))
	}
	current := config.Contexts[config.CurrentContext]
	if config.CurrentContext == "" && len(config.Contexts) == 1 {
		for _, only := range config.Contexts {
			current = only
		}
	}
	switch {
	case current == nil:
		return nil, fmt.Errorf("the kubeconfig's current-context %q is not among its contexts", config.CurrentContext)
	case config.Clusters[current.Cluster] == nil:
		return nil, fmt.Errorf("the kubeconfig has no cluster %q", current.Cluster)
	case config.AuthInfos[current.AuthInfo] == nil:
		return nil, fmt.Errorf("the kubeconfig has no user %q", current.AuthInfo)
	}
	return c.convert(config.Clusters[current.Cluster], config.AuthInfos[current.AuthInfo])
}

// position keeps, of a parser's message, only the line or field: the rest may quote the input.
func position(err error) string {
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mistyped.Field != "" {
		return ": " + mistyped.Field + " has the wrong type"
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Sprintf(": bad JSON at byte %d", syntax.Offset)
	}
	var line int
	if _, after, found := strings.Cut(err.Error(), "yaml: line "); found {
		if _, err := fmt.Sscanf(after, "%d:", &line); err == nil {
			return fmt.Sprintf(": bad YAML at line %d", line)
		}
	}
	if strings.Contains(err.Error(), "illegal base64") {
		return ": a certificate or key is not base64"
	}
	return ""
}

// convert checks first, because client-go opens files as it converts. Only the checked cluster and user reach it.
func (c Credentials) convert(cluster *clientcmdapi.Cluster, user *clientcmdapi.AuthInfo) (*rest.Config, error) {
	login, refusal := c.builtInLogin(cluster, user)
	if login != nil {
		user.Exec = nil
	}
	if err := errors.Join(c.checkCluster(cluster), refusal, c.checkUser(user)); err != nil {
		return nil, err
	}
	if user.Exec != nil {
		user.Exec.InteractiveMode = clientcmdapi.NeverExecInteractiveMode
	}
	const name = "member"
	config, err := clientcmd.NewNonInteractiveClientConfig(clientcmdapi.Config{
		Clusters:  map[string]*clientcmdapi.Cluster{name: cluster},
		AuthInfos: map[string]*clientcmdapi.AuthInfo{name: user},
		Contexts:  map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}},
	}, name, &clientcmd.ConfigOverrides{}, nil).ClientConfig()
	if err != nil {
		return nil, err
	}
	if _, err := rest.TLSConfigFor(config); err != nil {
		return nil, fmt.Errorf("bad TLS settings: %w", err)
	}
	config.WrapTransport = login
	return config, nil
}

// builtInLogin yields to a token or a certificate, as a program would. Where it is refused, a program runs that is
// allowed and installed.
func (c Credentials) builtInLogin(cluster *clientcmdapi.Cluster, user *clientcmdapi.AuthInfo) (transport.WrapperFunc, error) {
	if c.Logins == nil || user.Exec == nil || user.Token != "" || user.Username != "" || len(user.ClientCertificateData) > 0 {
		return nil, nil
	}
	login, refusal := c.Logins.For(cluster, user.Exec)
	if refusal == nil || !slices.Contains(c.AllowExec, user.Exec.Command) {
		return login, refusal
	}
	if _, err := exec.LookPath(user.Exec.Command); err != nil {
		return nil, fmt.Errorf("%w; or else install %s", refusal, user.Exec.Command)
	}
	return nil, nil
}

func (c Credentials) checkCluster(cluster *clientcmdapi.Cluster) error {
	server, err := url.Parse(cluster.Server)
	_, proxyErr := url.Parse(cluster.ProxyURL)
	switch {
	case err != nil || server.Host == "" || server.User != nil:
		return errors.New("server is not a URL such as https://HOST:6443")
	case proxyErr != nil:
		return errors.New("proxy-url is not a URL")
	case cluster.CertificateAuthority != "":
		return fileError("certificate-authority", "certificate-authority-data")
	case cluster.InsecureSkipTLSVerify && !c.AllowInsecureTLS:
		return errors.New("insecure-skip-tls-verify is refused: give the server's CA, or pass --insecure-kubeconfig-tls")
	case server.Scheme != "https" && !c.AllowInsecureTLS:
		return errors.New("a server without TLS is insecure and refused: use https, or pass --insecure-kubeconfig-tls")
	}
	return nil
}

func (c Credentials) checkUser(user *clientcmdapi.AuthInfo) error {
	switch {
	case user.TokenFile != "":
		return fileError("tokenFile", "token")
	case user.ClientCertificate != "":
		return fileError("client-certificate", "client-certificate-data")
	case user.ClientKey != "":
		return fileError("client-key", "client-key-data")
	case user.AuthProvider != nil:
		return errors.New("auth-provider is refused: use a token, a client certificate, or a login program admitted by --allow-exec")
	case user.Exec == nil:
		return nil
	case !slices.Contains(c.AllowExec, user.Exec.Command):
		return fmt.Errorf("exec is refused: to run the login program %q, pass --allow-exec=%[1]s", user.Exec.Command)
	}
	for _, variable := range user.Exec.Env {
		if variable.Name == "PATH" || strings.HasPrefix(variable.Name, "LD_") || strings.Contains(variable.Name, "=") {
			return errors.New("exec may not set PATH or LD_ variables, which would choose the code that runs")
		}
	}
	return nil
}

func fileError(field, instead string) error {
	return fmt.Errorf("%s is a file path, which is refused: put the content in %s", field, instead)
}
