package tracking

import (
	"regexp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

var localNames = map[schema.GroupResource]*regexp.Regexp{
	{Resource: "configmaps"}: regexp.MustCompile(`^(kube-root-ca|openshift-service-ca)\.crt$`),
	{Resource: "secrets"}:    regexp.MustCompile(`^sh\.helm\.release\.v1\.|-dockercfg-[bcdfghjklmnpqrstvwxz2456789]{5}$`),
}

// Local reports whether a name is one that Kubernetes, Helm or OpenShift gives to a record of its own in a namespace: the
// cluster's CA, a release, or an account's pull secret. A copy would collide with the real one, or pass for it.
func Local(resource schema.GroupResource, name string) bool {
	pattern := localNames[resource]
	return pattern != nil && pattern.MatchString(name)
}

// PullSecretAnnotation names on a ServiceAccount the pull secret that OpenShift has made for it.
const PullSecretAnnotation = "openshift.io/internal-registry-pull-secret-ref"

// IsPullSecretOf reports whether a Secret's name is one that OpenShift gives to an account's pull secret. It shortens
// a long account's name.
func IsPullSecretOf(account metav1.Object, secret string) bool {
	owner, _, found := strings.Cut(secret, "-dockercfg-")
	return found && (owner == account.GetName() || secret == account.GetAnnotations()[PullSecretAnnotation])
}
