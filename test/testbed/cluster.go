package testbed

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/go-logr/logr"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// The users of every Cluster. Both may do anything, and only HubUser is audited.
const (
	AdminUser = "admin"
	HubUser   = "hub"
)

// controllers are those whose work a test can observe. Each further one costs CPU.
var controllers = []string{
	"namespace-controller", "garbage-collector-controller", "serviceaccount-controller",
	"serviceaccount-token-controller", "clusterrole-aggregation-controller", "job-controller",
	"resourcequota-controller", "persistentvolume-binder-controller", "persistentvolume-protection-controller",
	"persistentvolumeclaim-protection-controller", "root-ca-certificate-publisher-controller",
}

// Without a logger, controller-runtime's client prints a stack trace.
func init() { log.SetLogger(logr.Discard()) }

// ClusterOptions says what a Cluster has beyond etcd and kube-apiserver.
type ClusterOptions struct {
	// ControllerManager runs kube-controller-manager too, if it is installed.
	ControllerManager bool
	// ControllerAccounts has each of its controllers act as a ServiceAccount of its own, as in most clusters, and not as AdminUser.
	// It also runs those of Deployments and Endpoints, which copy an object's metadata.
	ControllerAccounts bool
	// AdmissionPolicies serves MutatingAdmissionPolicy, as Kubernetes does by itself from 1.36. See HasAdmissionPolicies.
	AdmissionPolicies bool
	// ExternalNames lets an APIService have a Service of that type, which must name localhost. A Service of any other type would
	// then be dialled at its cluster IP, so no APIService or webhook may have one.
	ExternalNames bool
	// Flags are further flags of the API server, by name.
	Flags map[string]string
	// Users names further users. They are audited, and have only the rights that RBAC gives them.
	Users []string
}

// Cluster is a control plane with no nodes.
type Cluster struct {
	Endpoint
	// Client acts as AdminUser, and knows the built-in kinds and those of fleetgen.io.
	Client client.WithWatch
	// Audit is the API server's record of requests.
	Audit *Audit

	dir         workspace
	secret      string
	plane       envtest.ControlPlane
	controllers *process
}

// StartCluster starts a cluster and waits until it serves. The caller must Stop it.
func StartCluster(ctx context.Context, options ClusterOptions) (*Cluster, error) {
	dir, err := newWorkspace()
	if err != nil {
		return nil, err
	}
	c := &Cluster{dir: dir, secret: rand.Text(), Audit: newAudit(dir.path("audit.log"))}
	if err := c.start(ctx, options); err != nil {
		defer c.Stop()
		return nil, fmt.Errorf("start a cluster: %w\n%s", err, dir.logTail())
	}
	return c, nil
}

// StartClusters starts n clusters in parallel: all of them, or none.
func StartClusters(ctx context.Context, n int, options ClusterOptions) ([]*Cluster, error) {
	clusters, errs := make([]*Cluster, n), make([]error, n)
	var starting sync.WaitGroup
	for i := range n {
		starting.Go(func() { clusters[i], errs[i] = StartCluster(ctx, options) })
	}
	starting.Wait()
	if err := errors.Join(errs...); err != nil {
		for _, c := range clusters {
			if c != nil {
				c.Stop()
			}
		}
		return nil, err
	}
	return clusters, nil
}

func (c *Cluster) start(ctx context.Context, options ClusterOptions) error {
	if err := c.startAPIServer(options); err != nil {
		return err
	}
	if err := c.connect(ctx); err != nil {
		return err
	}
	if options.ControllerManager && HasControllerManager() {
		return c.startControllers(ctx, options)
	}
	return nil
}

func (c *Cluster) startAPIServer(options ClusterOptions) error {
	var tokens []byte
	for _, user := range []string{AdminUser, HubUser} {
		tokens = fmt.Appendf(tokens, "%s,%s,%[2]s,system:masters\n", c.Token(user), user)
	}
	for _, user := range options.Users {
		tokens = fmt.Appendf(tokens, "%s,%s,%[2]s\n", c.Token(user), user)
	}
	etcd, etcdErr := c.leashed("etcd")
	server, serverErr := c.leashed("kube-apiserver")
	err := errors.Join(etcdErr, serverErr, c.dir.write("tokens", tokens), c.dir.write("audit.yaml", []byte(auditPolicy)))
	if err != nil {
		return err
	}
	out, err := c.dir.openLog()
	if err != nil {
		return err
	}
	defer out.Close()
	c.configure(etcd, server, out)
	if err := c.choosePorts(); err != nil {
		return err
	}
	if options.AdmissionPolicies && HasAdmissionPolicies() {
		c.plane.APIServer.Configure().Set("feature-gates", "MutatingAdmissionPolicy=true").Set("runtime-config", "admissionregistration.k8s.io/v1beta1=true")
	}
	if options.ExternalNames {
		c.plane.APIServer.Configure().Set("enable-aggregator-routing", "false")
	}
	for name, value := range options.Flags {
		c.plane.APIServer.Configure().Set(name, value)
	}
	if err := c.addFrontProxy(); err != nil {
		return err
	}
	if err := c.plane.Start(); err != nil {
		return err
	}
	serving := c.plane.APIServer.SecureServing
	c.Endpoint = Endpoint{URL: "https://" + net.JoinHostPort(serving.Address, serving.Port), CA: serving.CA}
	return errors.Join(c.dir.write("ca.crt", c.CA), os.WriteFile(c.KubeconfigFile(), c.Kubeconfig(c.Token(AdminUser)), 0o600))
}

func (c *Cluster) leashed(name string) (string, error) {
	program, err := Program(name)
	if err != nil {
		return "", err
	}
	return c.dir.leashed(program)
}

func (c *Cluster) configure(etcd, server string, out io.Writer) {
	// The data is thrown away, so nothing is gained by waiting for a graceful stop.
	const startTimeout, stopTimeout = 3 * time.Minute, time.Millisecond
	c.plane.Etcd = &envtest.Etcd{
		Path: etcd, DataDir: c.dir.path("etcd"), Out: out, Err: out, StartTimeout: startTimeout, StopTimeout: stopTimeout,
	}
	c.plane.APIServer = &envtest.APIServer{
		Path: server, CertDir: string(c.dir), Out: out, Err: out, StartTimeout: startTimeout, StopTimeout: stopTimeout,
	}
	c.plane.APIServer.Configure().
		Disable("disable-admission-plugins"). // envtest would turn ServiceAccount admission off
		Set("advertise-address", "127.0.0.1").
		Set("endpoint-reconciler-type", "none").
		// An APIService or webhook is then dialled at its endpoints, of which there are none, not at a cluster IP.
		Set("enable-aggregator-routing", "true").
		Set("service-cluster-ip-range", "10.96.0.0/16").
		Set("token-auth-file", c.dir.path("tokens")).
		Set("audit-policy-file", c.dir.path("audit.yaml")).
		Set("audit-log-path", c.Audit.path).
		Set("audit-log-maxsize", "100000") // megabytes: Audit does not follow a rotation
}

// choosePorts replaces those that envtest would choose, which anything may take before the servers have started.
func (c *Cluster) choosePorts() error {
	etcd, err := FreeAddress()
	if err != nil {
		return err
	}
	c.plane.Etcd.URL = &url.URL{Scheme: "http", Host: etcd}
	c.plane.Etcd.Configure().Set("listen-peer-urls", "http://127.0.0.1:0")
	server, err := FreeAddress()
	if err != nil {
		return err
	}
	serving := &c.plane.APIServer.SecureServing
	serving.Address, serving.Port, err = net.SplitHostPort(server)
	return err
}

func (c *Cluster) connect(ctx context.Context) (err error) {
	scheme := runtime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), v1.AddToScheme(scheme)); err != nil {
		return err
	}
	c.Client, err = client.NewWithWatch(c.Config(c.Token(AdminUser)), client.Options{Scheme: scheme})
	if err != nil {
		return err
	}
	for _, name := range []string{metav1.NamespaceSystem, metav1.NamespacePublic, metav1.NamespaceDefault} {
		if _, err := c.Await(ctx, Namespace(name)); err != nil {
			return err
		}
	}
	return nil
}

func (c *Cluster) startControllers(ctx context.Context, options ClusterOptions) error {
	program, err := Program(controllerManager)
	if err != nil {
		return err
	}
	running := strings.Join(controllers, ",")
	if options.ControllerAccounts {
		running += ",deployment-controller,endpoints-controller"
	}
	c.controllers, err = c.dir.start(program, nil, "--kubeconfig="+c.KubeconfigFile(), "--secure-port=0", "--leader-elect=false",
		"--controllers="+running, fmt.Sprint("--use-service-account-credentials=", options.ControllerAccounts), "--kube-api-qps=1000", "--kube-api-burst=1000",
		"--service-account-private-key-file="+c.dir.path("sa-signer.key"), "--root-ca-file="+c.dir.path("ca.crt"),
		"--flex-volume-plugin-dir="+c.dir.path("volume-plugins"))
	if err != nil {
		return err
	}
	_, err = c.Await(ctx, Ref{"v1", "ServiceAccount", metav1.NamespaceDefault, "default"})
	return err
}

// Stop ends the cluster's processes and removes its files.
func (c *Cluster) Stop() {
	if c.controllers != nil {
		c.controllers.kill()
	}
	_ = c.plane.Stop() // it reports having had to kill, which is what stopTimeout asks for
	c.dir.remove()
}

// KubeconfigFile returns the path of AdminUser's kubeconfig.
func (c *Cluster) KubeconfigFile() string { return c.dir.path("kubeconfig") }

// Token returns the bearer token of AdminUser, HubUser or one of ClusterOptions.Users.
func (c *Cluster) Token(user string) string { return c.secret + "-" + user }

// ServiceAccountToken mints a token for a ServiceAccount, which it creates if need be. The account's requests are
// audited, and deleting it revokes its tokens.
func (c *Cluster) ServiceAccountToken(ctx context.Context, namespace, name string) (string, error) {
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	if err := c.Client.Create(ctx, account); client.IgnoreAlreadyExists(err) != nil {
		return "", err
	}
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(24 * 60 * 60))}}
	err := c.Client.SubResource("token").Create(ctx, account, request)
	return request.Status.Token, err
}
