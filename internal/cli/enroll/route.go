package enroll

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"slices"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apiserver/pkg/authentication/serviceaccount"
	authenticationclient "k8s.io/client-go/kubernetes/typed/authentication/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgen/fleetgen/internal/login/rotation"
)

// Route is how the hub reaches a member, where that is not as the admin does.
type Route struct {
	Server, ProxyURL string
	// CA, unless it is empty, is the only one that is tried.
	CA []byte
}

const trialTimeout = 10 * time.Second

// kubeconfig returns one that has been tried, with the CA that the server turns out to have: the admin's, the cluster's own, or
// a public one. A Route that cannot be followed from here is left to the hub, with the first two.
func (j *Joining) kubeconfig(ctx context.Context, member client.Reader, token string) (kubeconfig []byte, tried bool, err error) {
	admin := rest.CopyConfig(j.Admin)
	if err := rest.LoadTLSFiles(admin); err != nil {
		return nil, false, err
	}
	var published corev1.ConfigMap
	_ = member.Get(ctx, client.ObjectKey{Namespace: metav1.NamespacePublic, Name: "kube-root-ca.crt"}, &published) // without it there is one CA less to try
	own := []byte(published.Data["ca.crt"])
	candidates := [][]byte{admin.CAData, own, nil}
	if len(j.CA) > 0 {
		candidates = [][]byte{j.CA}
	}
	cluster := &clientcmdapi.Cluster{Server: cmp.Or(j.Server, admin.Host), ProxyURL: j.ProxyURL}
	if cluster.Server == admin.Host {
		cluster.TLSServerName = admin.ServerName
	}
	config := clientcmdapi.Config{
		CurrentContext: j.Name,
		Contexts:       map[string]*clientcmdapi.Context{j.Name: {Cluster: j.Name, AuthInfo: rotation.Account.Name}},
		Clusters:       map[string]*clientcmdapi.Cluster{j.Name: cluster},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{rotation.Account.Name: {Token: token}},
	}
	for _, cluster.CertificateAuthorityData = range candidates {
		err = j.try(ctx, config)
		if !errors.As(err, new(*tls.CertificateVerificationError)) {
			break
		}
	}
	unreachable := errors.As(err, new(*net.OpError)) || errors.Is(err, context.DeadlineExceeded)
	switch {
	case unreachable && j.Server+j.ProxyURL != "":
		if len(j.CA) == 0 {
			cluster.CertificateAuthorityData = slices.Concat(admin.CAData, []byte("\n"), own)
		}
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return nil, false, fmt.Errorf("nothing was stored on the hub: no known CA vouches for %s (%w); give its CA with --server-ca", cluster.Server, err)
	case err != nil:
		return nil, false, fmt.Errorf("nothing was stored on the hub: the member's token does not work at %s (%w); "+
			"if that is a proxy with its own login, name the API server itself with --server", cluster.Server, err)
	}
	tried = err == nil
	kubeconfig, err = clientcmd.Write(config)
	return kubeconfig, tried, err
}

// try asks who the server takes the token's bearer for. A proxy may put its own user in that one's place.
func (j *Joining) try(ctx context.Context, kubeconfig clientcmdapi.Config) error {
	config, err := clientcmd.NewDefaultClientConfig(kubeconfig, nil).ClientConfig()
	if err != nil {
		return err
	}
	if j.Server+j.ProxyURL == "" { // the admin's proxy is how this machine gets there
		config.Proxy = j.Admin.Proxy
	}
	reviews, err := authenticationclient.NewForConfig(config)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, trialTimeout)
	defer cancel()
	review, err := reviews.SelfSubjectReviews().Create(ctx, &authenticationv1.SelfSubjectReview{}, metav1.CreateOptions{})
	if err == nil && review.Status.UserInfo.Username != serviceaccount.MakeUsername(rotation.Account.Namespace, rotation.Account.Name) {
		return fmt.Errorf("it is taken for %s", review.Status.UserInfo.Username)
	}
	return err
}
