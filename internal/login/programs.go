package login

import (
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
	cluster, role, region string
	// audience is for AKS.
	audience string
}

// recognize reads what the vendors' tools and Argo CD write. Profiles, client IDs and the like are passed over: the hub has one identity.
func recognize(exec *clientcmdapi.ExecConfig) request {
	has := func(word string) bool { return slices.Contains(exec.Args, word) }
	switch program := path.Base(exec.Command); {
	case program == "aws" && has("get-token"), program == "aws-iam-authenticator", program == "argocd-k8s-auth" && has("aws"):
		r := request{
			cloud:   eks,
			cluster: flagValue(exec.Args, "--cluster-name", "--cluster-id", "-i"),
			role:    flagValue(exec.Args, "--role-arn", "--role", "-r"),
			region:  flagValue(exec.Args, "--region"),
		}
		for _, variable := range exec.Env {
			if r.region == "" && (variable.Name == "AWS_REGION" || variable.Name == "AWS_DEFAULT_REGION") {
				r.region = variable.Value
			}
		}
		return r
	case program == "gke-gcloud-auth-plugin", program == "argocd-k8s-auth" && has("gcp"):
		return request{cloud: gke}
	case program == "kubelogin" && flagValue(exec.Args, "--server-id") != "", program == "argocd-k8s-auth" && has("azure"):
		return request{cloud: aks, audience: flagValue(exec.Args, "--server-id")}
	}
	return request{}
}

// flagValue returns that of a flag with several spellings, or "".
func flagValue(args []string, names ...string) string {
	for i, arg := range args {
		name, value, joined := strings.Cut(arg, "=")
		switch {
		case !slices.Contains(names, name):
		case joined:
			return value
		case i+1 < len(args):
			return args[i+1]
		}
	}
	return ""
}
