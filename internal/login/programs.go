package login

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

type cloud string

const (
	eks cloud = "eks"
	gke cloud = "gke"
	aks cloud = "aks"
)

// request is what a call of a vendor's program asks for.
type request struct {
	// cloud is empty for any other program.
	cloud cloud
	// These are for EKS.
	cluster, role, externalID, region string
	// audience is for AKS.
	audience string
	// unmet are the settings that the hub's own login would not follow.
	unmet settings
}

// recognize reads what the vendors' tools and Argo CD write.
func recognize(exec *clientcmdapi.ExecConfig) request {
	has := func(word string) bool { return slices.Contains(exec.Args, word) }
	s := settingsOf(exec)
	switch program := path.Base(exec.Command); {
	case program == "aws" && has("get-token"), program == "aws-iam-authenticator", program == "argocd-k8s-auth" && has("aws"):
		return eksRequest(s)
	case program == "gke-gcloud-auth-plugin", program == "argocd-k8s-auth" && has("gcp"):
		s.take("--use_application_default_credentials", "USE_GKE_GCLOUD_AUTH_PLUGIN")
		return request{cloud: gke, unmet: s}
	case program == "kubelogin" && s["--server-id"] != "", program == "argocd-k8s-auth" && has("azure"):
		return aksRequest(s, program == "kubelogin")
	}
	return request{}
}

func eksRequest(s settings) request {
	s.take("--output", "--cache", "--no-cli-pager", "AWS_DEFAULT_OUTPUT", "AWS_PAGER", "AWS_STS_REGIONAL_ENDPOINTS")
	s.takeIf("default", "--profile", "AWS_PROFILE")
	return request{
		cloud:      eks,
		cluster:    s.take("--cluster-name", "--cluster-id", "-i"),
		role:       s.take("--role-arn", "--role", "-r"),
		externalID: s.take("--external-id", "-e"),
		region:     s.take("--region", "AWS_REGION", "AWS_DEFAULT_REGION"),
		unmet:      s,
	}
}

func aksRequest(s settings, isKubelogin bool) request {
	s.take("--environment", "-e", "--cache-dir", "--token-cache-dir", "AAD_ENVIRONMENT_NAME")
	method := s.take("--login", "-l", "AAD_LOGIN_METHOD")
	// Where a person would log in, as `az aks get-credentials` has it, these name Azure's own tool, and not who logs in.
	if isKubelogin && slices.Contains([]string{"", "devicecode", "interactive", "azurecli", "azd"}, method) {
		s.take("--client-id", "--tenant-id", "-t")
	}
	s.takeIf(os.Getenv("AZURE_CLIENT_ID"), "--client-id")
	s.takeIf(os.Getenv("AZURE_TENANT_ID"), "--tenant-id", "-t")
	s.takeIf(os.Getenv("AZURE_AUTHORITY_HOST"), "--authority-host")
	s.takeIf(os.Getenv("AZURE_FEDERATED_TOKEN_FILE"), "--federated-token-file")
	return request{cloud: aks, audience: s.take("--server-id", "AAD_SERVER_APPLICATION_ID"), unmet: s}
}

// checkSettings refuses to log in as someone else than the credentials ask for. It quotes no value, which may be a key.
func (r request) checkSettings() error {
	if len(r.unmet) == 0 {
		return nil
	}
	return fmt.Errorf("the hub logs in with its own identity, and cannot follow %s: remove that from the member's credentials",
		strings.Join(slices.Sorted(maps.Keys(r.unmet)), ", "))
}

// settings are the values of a program's flags and environment variables, by name.
type settings map[string]string

// settingsOf leaves out the variables that are empty, or that name this process's own identity.
func settingsOf(exec *clientcmdapi.ExecConfig) settings {
	s := settings{}
	for i, arg := range exec.Args {
		if !strings.HasPrefix(arg, "-") {
			continue
		}
		name, value, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(exec.Args) && !strings.HasPrefix(exec.Args[i+1], "-") {
			value = exec.Args[i+1]
		}
		s[name] = value
	}
	for _, variable := range exec.Env {
		if variable.Value != "" && (!slices.Contains(ownIdentity, variable.Name) || variable.Value != os.Getenv(variable.Name)) {
			s[variable.Name] = variable.Value
		}
	}
	return s
}

// ownIdentity are the variables by which a pod is told who it is. None holds a secret, so a comparison gives none away.
var ownIdentity = []string{
	"AWS_ROLE_ARN", "AWS_WEB_IDENTITY_TOKEN_FILE", "AZURE_CLIENT_ID", "AZURE_TENANT_ID", "AZURE_AUTHORITY_HOST", "AZURE_FEDERATED_TOKEN_FILE",
}

// take removes a setting that has several names, and returns the first value.
func (s settings) take(names ...string) (value string) {
	for _, name := range names {
		value = cmp.Or(value, s[name])
		delete(s, name)
	}
	return value
}

// takeIf removes a setting if it has the value that the hub uses anyway.
func (s settings) takeIf(value string, names ...string) {
	maps.DeleteFunc(s, func(name, given string) bool { return given == value && slices.Contains(names, name) })
}
