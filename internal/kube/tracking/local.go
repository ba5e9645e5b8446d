package tracking

import (
	"regexp"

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
