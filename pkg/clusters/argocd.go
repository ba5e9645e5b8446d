package clusters

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// ErrNoCredentials is for an Argo CD cluster Secret such as that of its own cluster.
var ErrNoCredentials = errors.New("key config holds no credentials; register Argo CD's own cluster with `hub join`")

// Argo CD reaches the server inCluster with its pod's CA, whatever the Secret says.
const (
	inCluster = "https://kubernetes.default.svc"
	ownCA     = "/var/run/secrets/kubernetes.io/serviceaccount/ca.crt"
)

// argoConfig is the JSON under the key "config" of an Argo CD cluster Secret.
type argoConfig struct {
	Username           string `json:"username"`
	Password           string `json:"password"`
	BearerToken        string `json:"bearerToken"`
	ProxyURL           string `json:"proxyUrl"`
	DisableCompression bool   `json:"disableCompression"`
	TLSClientConfig    struct {
		Insecure   bool   `json:"insecure"`
		ServerName string `json:"serverName"`
		CAData     []byte `json:"caData"`
		CertData   []byte `json:"certData"`
		KeyData    []byte `json:"keyData"`
	} `json:"tlsClientConfig"`
	AWSAuthConfig *struct {
		ClusterName string `json:"clusterName"`
		RoleARN     string `json:"roleARN"`
		Profile     string `json:"profile"`
	} `json:"awsAuthConfig"`
	ExecProviderConfig *struct {
		Command            string            `json:"command"`
		Args               []string          `json:"args"`
		Env                map[string]string `json:"env"`
		APIVersion         string            `json:"apiVersion"`
		InstallHint        string            `json:"installHint"`
		ProvideClusterInfo bool              `json:"provideClusterInfo"`
		// Config is for the program, which gets it with the cluster's address.
		Config json.RawMessage `json:"config"`
	} `json:"execProviderConfig"`
}

// FromArgoCD reads the data of an Argo CD cluster Secret. An awsAuthConfig stands for the program "aws".
func (c Credentials) FromArgoCD(data map[string][]byte) (*rest.Config, error) {
	if len(data["config"]) == 0 {
		return nil, ErrNoCredentials
	}
	var config argoConfig
	if err := json.Unmarshal(data["config"], &config); err != nil {
		return nil, fmt.Errorf("key config is not an Argo CD cluster config%s", position(err))
	}
	tls := config.TLSClientConfig
	user := &clientcmdapi.AuthInfo{
		Token: config.BearerToken, Username: config.Username, Password: config.Password,
		ClientCertificateData: tls.CertData, ClientKeyData: tls.KeyData, Exec: config.exec(),
	}
	if user.Exec != nil { // in Argo CD it wins over these, and in a kubeconfig it would lose
		user.Token, user.Username, user.Password = "", "", ""
	}
	if string(data["server"]) == inCluster {
		tls.Insecure = false
		if own, err := os.ReadFile(ownCA); err == nil {
			tls.CAData = own
		}
	}
	if user.Token == "" && user.Username == "" && len(tls.CertData) == 0 && user.Exec == nil {
		return nil, ErrNoCredentials
	}
	cluster := &clientcmdapi.Cluster{
		Server: string(data["server"]), TLSServerName: tls.ServerName, InsecureSkipTLSVerify: tls.Insecure,
		CertificateAuthorityData: tls.CAData, ProxyURL: config.ProxyURL, DisableCompression: config.DisableCompression,
	}
	if provider := config.ExecProviderConfig; provider != nil && provider.Config != nil {
		cluster.Extensions = map[string]runtime.Object{execExtension: &runtime.Unknown{Raw: provider.Config, ContentType: runtime.ContentTypeJSON}}
	}
	return c.convert(cluster, user)
}

// execExtension is the extension of a kubeconfig's cluster that client-go hands to a login program.
const execExtension = "client.authentication.k8s.io/exec"

func (config argoConfig) exec() *clientcmdapi.ExecConfig {
	if aws := config.AWSAuthConfig; aws != nil {
		args := []string{"eks", "get-token", "--output=json", "--cluster-name=" + aws.ClusterName}
		if aws.RoleARN != "" {
			args = append(args, "--role-arn="+aws.RoleARN)
		}
		if aws.Profile != "" {
			args = append(args, "--profile="+aws.Profile)
		}
		return &clientcmdapi.ExecConfig{APIVersion: "client.authentication.k8s.io/v1beta1", Command: "aws", Args: args}
	}
	provider := config.ExecProviderConfig
	if provider == nil {
		return nil
	}
	exec := &clientcmdapi.ExecConfig{
		APIVersion: provider.APIVersion, Command: provider.Command, Args: provider.Args,
		InstallHint: provider.InstallHint, ProvideClusterInfo: provider.ProvideClusterInfo,
	}
	for _, name := range slices.Sorted(maps.Keys(provider.Env)) {
		exec.Env = append(exec.Env, clientcmdapi.ExecEnvVar{Name: name, Value: provider.Env[name]})
	}
	return exec
}
