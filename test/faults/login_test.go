package faults

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func (m *member) host() string { return strings.TrimPrefix(m.proxy.URL, "https://") }

// registerExec registers the member with a kubeconfig that names a login program. more are fields of its cluster.
func (m *member) registerExec(command, more string) {
	m.s.t.Helper()
	words := strings.Fields(command)
	args, _ := json.Marshal(words[1:])
	kubeconfig := strings.NewReplacer(`token: "t"`, fmt.Sprintf(`exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: %s, args: %s}`, words[0], args),
		"cluster: {server", "cluster: {"+more+"server").Replace(string(m.proxy.Kubeconfig("t")))
	require.NoError(m.s.t, m.s.Register(m.s.t.Context(), m.name, []byte(kubeconfig), nil))
}

// outlives requires that the hub goes on repairing once its first token has expired, with nothing listed, refused or otherwise written.
// meanwhile returns how many repairs it has called for.
func (m *member) outlives(lifetime time.Duration, refused *atomic.Int32, requests func() testbed.Requests, meanwhile func() int) {
	m.s.t.Helper()
	first := time.Now()
	m.s.enforce()
	m.serve("a")
	m.s.await(testbed.Ready, hasStatus("downstreams: 1"))
	start := time.Now()
	repairs := meanwhile()
	time.Sleep(time.Until(first.Add(lifetime + 2*time.Second)))
	m.isRepairedAndReady()
	assert.Zero(m.s.t, refused.Load())
	later := requests().Where(since(start))
	assert.Empty(m.s.t, later.Where(func(r testbed.Request) bool { return r.Verb == "list" || r.Verb == "watch" }))
	assert.Len(m.s.t, later.Where(func(r testbed.Request) bool { return r.Resource == "configmaps" }).Writes(), repairs+1)
}

func (m *member) isRepairedAndReady() {
	m.s.t.Helper()
	m.Patch(m.output("a"), value("drifted"))
	m.Await(m.output("a"), hasValue("first"))
	m.await(testbed.Ready, testbed.Condition(v1.ConditionCredentialsValid, "True", ""))
}

// hang has the cloud answer no login for half a token's life, from just after it has renewed one. In the end a login is waiting,
// and a repair must go through all the same.
func (c *cloud) hang(m *member) (repairs int) {
	before := c.logins()
	awaitTrue(m.s.t, "a token is renewed", func() bool { return c.logins() > before })
	time.Sleep(time.Second / 2) // A role's renewal follows that of the hub's own credentials.
	c.open.Lock()
	defer c.open.Unlock()
	time.Sleep(cloudLifetime / 2)
	m.isRepairedAndReady()
	m.s.await(testbed.Ready)
	assert.Positive(m.s.t, c.waiting.Load())
	return 1
}

func TestEachCloudLoginOutlivesItsTokenAndAnOutage(t *testing.T) {
	t.Parallel()
	irsa := []string{"AWS_ENDPOINT_URL_STS=URL", "AWS_ROLE_ARN=" + awsRole + "hub", "AWS_WEB_IDENTITY_TOKEN_FILE=FILE"}
	for name, login := range map[string]struct {
		flag, command, who string
		env                []string
	}{
		"EKS by IRSA, with a role": {"--eks-servers", "aws-iam-authenticator token --region eu-west-1 -i prod --external-id agreed --role " + awsRole + "deployer", "deployer", irsa},
		"EKS by Pod Identity, from Argo CD": {"--eks-servers", "", "hub", []string{
			"AWS_REGION=eu-west-1", "AWS_WEB_IDENTITY_TOKEN_FILE=", "AWS_CONTAINER_CREDENTIALS_FULL_URI=URL/agent", "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE=FILE",
		}},
		"GKE": {"--gke-servers", "argocd-k8s-auth gcp", "google", []string{"GCE_METADATA_HOST=HOST"}},
		"AKS": {"--aks-servers", "kubelogin get-token --login devicecode --server-id " + aksAudience, "entra", []string{
			"AZURE_AUTHORITY_HOST=URL/", "AZURE_TENANT_ID=tenant", "AZURE_CLIENT_ID=client", "AZURE_FEDERATED_TOKEN_FILE=FILE",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			s, c := begin(t), newCloud(t)
			m := s.prepare(east, "east")
			var refused atomic.Int32
			m.proxy.Guard(func(token string) string {
				if c.bearerOf(t, token) != login.who {
					refused.Add(1)
					return ""
				}
				return m.token
			})
			s.crash(func() {
				s.Hub.Flags = append(s.Hub.Flags, login.flag+"="+m.host(), "--eks-roles="+awsRole+"dep*", "--discover-argocd="+testbed.SourceNamespace)
				for _, variable := range login.env {
					name, value, _ := strings.Cut(variable, "=")
					s.Hub.Env = append(s.Hub.Env, name+"="+strings.NewReplacer("URL", c.URL, "FILE", c.file, "HOST", c.Listener.Addr().String()).Replace(value))
				}
			})
			if login.command != "" {
				m.registerExec(login.command, "")
			} else {
				m.name = "argocd.east"
				config := fmt.Sprintf(`{"bearerToken": "stale", "awsAuthConfig": {"clusterName": "prod"}, "tlsClientConfig": {"caData": %q}}`, encoded(string(m.proxy.CA)))
				s.hub.Apply(fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {namespace: %s, name: east, labels: {argocd.argoproj.io/secret-type: cluster}},
					stringData: {server: %q, config: %q}}`, testbed.SourceNamespace, m.proxy.URL, config))
			}
			m.await(testbed.Ready)
			m.outlives(cloudLifetime, &refused, m.requests, func() int { return c.hang(m) })
			assert.Less(t, c.logins(), 40, "tokens are kept between requests")
		})
	}
}

func TestServerThatIsNotAllowedGetsNoCloudToken(t *testing.T) {
	s, c := begin(t), newCloud(t)
	m, allowed := s.prepare(east, "east"), s.prepare(west, "west")
	var asked atomic.Int32
	for _, each := range []*member{m, allowed} {
		each.proxy.Guard(func(string) string { asked.Add(1); return "" })
	}
	s.crash(func() {
		s.Hub.Flags = append(s.Hub.Flags, "--gke-servers="+allowed.host(), "--aks-servers="+allowed.host(), "--eks-servers="+allowed.host()+",*.eks.amazonaws.com")
		s.Hub.Env = []string{"GCE_METADATA_HOST=" + c.Listener.Addr().String()}
	})
	for _, try := range []struct {
		member                *member
		command, more, reason string
	}{
		{m, "gke-gcloud-auth-plugin", "", "--gke-servers=" + m.host()},
		{m, "argocd-k8s-auth azure", "", "--aks-servers="},
		{m, "aws-iam-authenticator token -i prod", "tls-server-name: a.eks.amazonaws.com, ", "--eks-servers="},
		{allowed, "gke-gcloud-auth-plugin", "proxy-url: " + m.proxy.URL + ", ", "remove proxy-url"},
		{allowed, "kubelogin get-token --server-id https://management.azure.com", "", "only for AKS"},
		{allowed, "argocd-k8s-auth aws --cluster-name prod --region eu-west-1 --role-arn " + awsRole + "admin", "", "--eks-roles="},
	} {
		try.member.registerExec(try.command, try.more)
		try.member.await(testbed.NotReady(v1.ReasonInvalidCredentials, try.reason))
	}
	assert.Zero(t, asked.Load())
	assert.Zero(t, c.logins())
}

func TestRotatedTokenIsRenewedAcrossARestart(t *testing.T) {
	const lifetime = 8 * time.Second
	s := begin(t)
	cluster := testbed.NewCluster(t, testbed.ClusterOptions{})
	m := s.prepare(cluster, "east")
	// No API server grants less than ten minutes, so the proxy ends each token's life in its place.
	var refused atomic.Int32
	var tokens sync.Map
	m.proxy.Guard(func(token string) string {
		var claims struct{ Iat int64 }
		payload, _ := base64.RawURLEncoding.DecodeString(strings.Split(token+"..", ".")[1])
		if json.Unmarshal(payload, &claims) != nil || time.Since(time.Unix(claims.Iat, 0)) > lifetime+time.Second {
			refused.Add(1)
			return ""
		}
		tokens.Store(token, true)
		return token
	})
	ca := filepath.Join(t.TempDir(), "ca.crt")
	require.NoError(t, os.WriteFile(ca, m.proxy.CA, 0o600))
	join := []string{"join", "east", "--member-kubeconfig=" + cluster.KubeconfigFile(), "--server=" + m.proxy.URL, "--role=cluster-admin", "--rotate", "--token-lifetime=" + lifetime.String()}
	_, err := s.try(join...)
	require.ErrorContains(t, err, "--server-ca")
	s.hub.VerifyAbsent(testbed.Secret(testbed.HubNamespace, "east"))

	s.command(append(join, "--server-ca="+ca)...)
	m.VerifyAbsent(testbed.Secret(testbed.HubNamespace, "fleetgen-hub-token"))
	s.crash(nothing)
	m.outlives(lifetime, &refused, func() testbed.Requests {
		return m.Requests().Where(func(r testbed.Request) bool { return strings.HasSuffix(r.User, ":fleetgen-hub") })
	}, func() int { return 0 })
}
