package login

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/pkg/clusters"
)

// No test here sends a request, so none logs in.
const server = "127.0.0.1:1"

func TestSettingIsFollowedOrRefusedByName(t *testing.T) {
	t.Setenv("AZURE_CLIENT_ID", "own")
	all := []string{server}
	clouds := &Clouds{EKS: all, GKE: all, AKS: all, Roles: []string{"role"}}
	const aws, kubelogin = "aws eks get-token --region eu-west-1 --cluster-name prod", "kubelogin get-token --server-id " + aksAudience
	for line, refused := range map[string]string{
		aws + " --output json": "",
		"AWS_PROFILE=default AWS_STS_REGIONAL_ENDPOINTS=regional " + aws:                                "",
		"AWS_REGION=eu-west-1 aws-iam-authenticator token -i prod -r role -e id":                        "",
		"gke-gcloud-auth-plugin --use_application_default_credentials":                                  "",
		kubelogin + " --environment AzurePublicCloud --client-id tool --tenant-id t --login devicecode": "",
		kubelogin + " --login workloadidentity --client-id own":                                         "",
		"AAD_LOGIN_METHOD=workloadidentity AZURE_CLIENT_ID=own argocd-k8s-auth azure":                   "",

		aws + " --profile=MARKER":                                       "--profile",
		"AWS_PROFILE=MARKER " + aws:                                     "AWS_PROFILE",
		"AWS_SECRET_ACCESS_KEY=MARKER " + aws:                           "AWS_SECRET_ACCESS_KEY",
		"aws-iam-authenticator token -i prod --session-name MARKER":     "--session-name",
		"GOOGLE_APPLICATION_CREDENTIALS=MARKER argocd-k8s-auth gcp":     "GOOGLE_APPLICATION_CREDENTIALS",
		"gke-gcloud-auth-plugin --impersonate_service_account=MARKER":   "--impersonate_service_account",
		"AZURE_CLIENT_ID=MARKER argocd-k8s-auth azure":                  "AZURE_CLIENT_ID",
		kubelogin + " -l spn --client-id MARKER --client-secret MARKER": "--client-id, --client-secret",
	} {
		exec := &clientcmdapi.ExecConfig{}
		words := strings.Fields(line)
		for ; strings.Contains(words[0], "="); words = words[1:] {
			name, value, _ := strings.Cut(words[0], "=")
			exec.Env = append(exec.Env, clientcmdapi.ExecEnvVar{Name: name, Value: value})
		}
		exec.Command, exec.Args = words[0], words[1:]
		login, err := clouds.For(&clientcmdapi.Cluster{Server: "https://" + server}, exec)
		if refused == "" {
			require.NoError(t, err, line)
			assert.NotNil(t, login, line)
		} else {
			require.ErrorContains(t, err, refused, line)
			assert.NotContains(t, err.Error(), "MARKER")
		}
	}
}

func withProviders(t *testing.T, provider string) (clusters.Credentials, error) {
	t.Helper()
	o := &Options{providers: filepath.Join(t.TempDir(), "providers.yaml")}
	require.NoError(t, os.WriteFile(o.providers, []byte("providers: [{name: p, "+provider+"}]"), 0o600))
	return o.Credentials()
}

func TestProviderThatIsNotInstalledSaysHowTheHubCanLogIn(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	credentials, err := withProviders(t, "execConfig: {apiVersion: client.authentication.k8s.io/v1beta1, command: gke-gcloud-auth-plugin}")
	require.NoError(t, err)
	_, err = credentials.FromClusterProfile([]v1.AccessProvider{{Name: "p", Cluster: runtime.RawExtension{Raw: []byte(`{"server": "https://` + server + `"}`)}}}, nil)
	require.ErrorContains(t, err, "pass --gke-servers="+server)
}

func TestProviderSettingThatWouldBeDroppedIsRefused(t *testing.T) {
	const exec = "execConfig: {command: login}, "
	_, err := withProviders(t, exec+"profileSourcedCLIArgsPolicy: Ignore, profileSourcedEnvVarsPolicy: Ignore")
	require.NoError(t, err)
	for _, setting := range []string{"profileSourcedCLIArgsPolicy: Append", "profileSourcedEnvVarsPolicy: Replace", "misspelt: true"} {
		name, _, _ := strings.Cut(setting, ":")
		_, err := withProviders(t, exec+setting)
		require.ErrorContains(t, err, name)
	}
}

func TestProgramIsToldItsCluster(t *testing.T) {
	const config = `{"clusterName":"edge"}`
	credentials, err := withProviders(t, "execConfig: {apiVersion: client.authentication.k8s.io/v1, command: secretreader, provideClusterInfo: true}")
	require.NoError(t, err)
	cluster := `{"server": "https://` + server + `", "extensions": [{"name": "client.authentication.k8s.io/exec", "extension": ` + config + `}]}`
	ofProfile, err := credentials.FromClusterProfile([]v1.AccessProvider{{Name: "p", Cluster: runtime.RawExtension{Raw: []byte(cluster)}}}, nil)
	require.NoError(t, err)

	credentials.AllowExec = []string{"secretreader"}
	ofArgoCD, err := credentials.FromArgoCD(map[string][]byte{"server": []byte("https://" + server), "config": []byte(
		`{"execProviderConfig": {"apiVersion": "client.authentication.k8s.io/v1", "command": "secretreader", "provideClusterInfo": true, "config": ` + config + `}}`)})
	require.NoError(t, err)
	for _, exec := range []*clientcmdapi.ExecConfig{ofProfile.ExecProvider, ofArgoCD.ExecProvider} {
		assert.True(t, exec.ProvideClusterInfo)
		given, err := json.Marshal(exec.Config)
		require.NoError(t, err)
		assert.JSONEq(t, config, string(given))
	}
}
