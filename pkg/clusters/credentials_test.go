package clusters_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	"github.com/fleetgen/fleetgen/pkg/clusters"
)

const verified = "server: https://127.0.0.1:1"

func kubeconfig(cluster, user string) string {
	return fmt.Sprintf(`apiVersion: v1
kind: Config
current-context: c
contexts: [{name: c, context: {cluster: c, user: u}}]
clusters: [{name: c, cluster: {%s}}]
users: [{name: u, user: {%s}}]
`, cluster, user)
}

func parse(c clusters.Credentials, text string) error {
	_, err := c.FromKubeconfig(map[string][]byte{"kubeconfig": []byte(text)})
	return err
}

func TestUnsafeKubeconfigIsRefusedWithoutQuotingIt(t *testing.T) {
	const exec = "exec: {apiVersion: client.authentication.k8s.io/v1, command: %s, env: [%s]}"
	for text, reason := range map[string]string{
		kubeconfig(verified, "tokenFile: /MARKER"):                                 "tokenFile is a file path",
		kubeconfig(verified, "client-certificate: /MARKER"):                        "client-certificate is a file path",
		kubeconfig(verified, "client-key: /MARKER"):                                "client-key is a file path",
		kubeconfig(verified+", certificate-authority: /MARKER", "token: t"):        "certificate-authority is a file path",
		kubeconfig(verified, "auth-provider: {name: oidc}"):                        "auth-provider",
		kubeconfig(verified, fmt.Sprintf(exec, "sh", "")):                          "--allow-exec=sh",
		kubeconfig(verified, fmt.Sprintf(exec, "/tmp/kubelogin", "")):              "--allow-exec=/tmp/kubelogin",
		kubeconfig(verified, fmt.Sprintf(exec, "kubelogin", "{name: LD_PRELOAD}")): "LD_",
		kubeconfig(verified+", insecure-skip-tls-verify: true", "token: t"):        "--insecure-kubeconfig-tls",
		kubeconfig("server: http://127.0.0.1:1", "token: t"):                       "--insecure-kubeconfig-tls",
		kubeconfig("server: https://admin:MARKER@127.0.0.1", "token: t"):           "not a URL",
		kubeconfig(verified, "client-key-data: MARKER!"):                           "not base64",
		kubeconfig(verified+", certificate-authority-data: TUFSS0VS", "token: t"):  "TLS",
		kubeconfig(verified, "token: [MARKER]"):                                    "wrong type",
		"users:\n  - token: MARKER\n bad":                                          "line 2",
		"MARKER":                                                                   "not a kubeconfig",
		"current-context: other":                                                   `"other"`,
		"":                                                                         "none of the keys",
	} {
		err := parse(clusters.Credentials{AllowExec: []string{"kubelogin"}}, text)
		require.ErrorContains(t, err, reason, text)
		require.NotContains(t, err.Error(), "MARKER")
	}
}

func TestFlagsAdmitLoginProgramsAndInsecureTLSButNeverFiles(t *testing.T) {
	lenient := clusters.Credentials{AllowExec: []string{"kubelogin"}, AllowInsecureTLS: true}
	require.NoError(t, parse(lenient, kubeconfig(verified+", insecure-skip-tls-verify: true",
		"exec: {apiVersion: client.authentication.k8s.io/v1, command: kubelogin}")))
	require.ErrorContains(t, parse(lenient, kubeconfig(verified, "tokenFile: /dev/null")), "file path")
}

func TestKubeconfigReadsAsPeopleSaveIt(t *testing.T) {
	clean := kubeconfig(verified, "token: t")
	unusedExec := strings.Replace(clean, "users: [", "users: [{name: other, user: {tokenFile: /absent}}, ", 1)
	for key, text := range map[string]string{
		"kubeconfig": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"value":      strings.Replace(clean, "current-context: c\n", "", 1),
		"value.yaml": unusedExec,
	} {
		config, err := clusters.Credentials{}.FromKubeconfig(map[string][]byte{key: []byte(text)})
		require.NoError(t, err, key)
		require.Equal(t, "t", config.BearerToken)
	}
}

func TestArgoCDConfig(t *testing.T) {
	data := func(config string) map[string][]byte {
		return map[string][]byte{"server": []byte("https://127.0.0.1:1"), "config": []byte(config)}
	}
	c := clusters.Credentials{AllowExec: []string{"aws", "login"}}

	config, err := c.FromArgoCD(data(`{"bearerToken": "t", "proxyUrl": "http://127.0.0.1:2", "tlsClientConfig": {"serverName": "api"}}`))
	require.NoError(t, err)
	require.Equal(t, []string{"t", "api"}, []string{config.BearerToken, config.ServerName})
	proxy, err := config.Proxy(nil)
	require.NoError(t, err)
	require.Equal(t, "127.0.0.1:2", proxy.Host)

	config, err = c.FromArgoCD(data(`{"bearerToken": "loses", "awsAuthConfig": {"clusterName": "--debug", "roleARN": "arn"}}`))
	require.NoError(t, err)
	require.Empty(t, config.BearerToken)
	require.Equal(t, []string{"eks", "get-token", "--output=json", "--cluster-name=--debug", "--role-arn=arn"}, config.ExecProvider.Args)

	config, err = c.FromArgoCD(data(`{"execProviderConfig": {"command": "login", "apiVersion": "client.authentication.k8s.io/v1", "env": {"A": "b"}}}`))
	require.NoError(t, err)
	require.Equal(t, "b", config.ExecProvider.Env[0].Value)

	for config, reason := range map[string]string{
		`{"execProviderConfig": {"command": "sh"}}`:                    "--allow-exec=sh",
		`{"bearerToken": "t", "tlsClientConfig": {"insecure": true}}`:  "--insecure-kubeconfig-tls",
		`{"tlsClientConfig": {"certData": "YQ==", "keyData": "YQ=="}}`: "TLS",
		`{"bearerToken": 1}`: "bearerToken has the wrong type",
		`{}`:                 "no credentials",
	} {
		_, err := c.FromArgoCD(data(config))
		require.ErrorContains(t, err, reason, config)
	}
}

func FuzzAdmittedCredentialsNameNoFileAndNoProgram(f *testing.F) {
	f.Add(kubeconfig(verified, "token: t"))
	f.Add(kubeconfig(verified+", proxy-url: socks5://127.0.0.1:1, tls-server-name: a", "username: u, password: p, as: admin"))
	f.Add(kubeconfig(verified, "tokenFile: missing, exec: {command: sh}"))
	f.Add(kubeconfig(verified+", insecure-skip-tls-verify: true, certificate-authority: missing", "auth-provider: {name: oidc}"))
	f.Add(`{"bearerToken": "t", "tlsClientConfig": {"insecure": false}, "awsAuthConfig": {"clusterName": "a"}}`)
	f.Add(`{"username": "u", "execProviderConfig": {"command": "sh", "env": {"PATH": "."}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		data := map[string][]byte{"kubeconfig": []byte(text), "config": []byte(text), "server": []byte("https://127.0.0.1:1")}
		for _, read := range []func(map[string][]byte) (*rest.Config, error){clusters.Credentials{}.FromKubeconfig, clusters.Credentials{}.FromArgoCD} {
			config, err := read(data)
			if err != nil {
				continue
			}
			require.Empty(t, config.BearerTokenFile+config.CAFile+config.CertFile+config.KeyFile)
			require.Nil(t, config.ExecProvider)
			require.Nil(t, config.AuthProvider)
			require.False(t, config.Insecure)
			require.True(t, rest.IsConfigTransportTLS(*config))
		}
	})
}
