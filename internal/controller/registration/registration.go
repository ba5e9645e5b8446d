// Package registration turns labelled Secrets, Cluster API Clusters, ClusterProfiles and Argo CD cluster Secrets into MemberClusters.
package registration

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	k8slabels "k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	corev1 "k8s.io/api/core/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/internal/kube/edits"
	"github.com/fleetgen/fleetgen/internal/kube/tracking"
)

// The kinds of source. The names of discovered members begin with theirs and a dot.
const (
	fromSecret     = "secret"
	fromClusterAPI = "capi"
	fromArgoCD     = "argocd"
	fromProfile    = "profile"
)

// Source is the object that a member is registered by.
type Source struct {
	From      string `json:"from"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

// String names the source for people.
func (s Source) String() string {
	kind := cmp.Or(map[string]string{fromClusterAPI: clusterKind.Kind, fromProfile: profileKind.Kind}[s.From], "Secret")
	return kind + " " + s.Namespace + "/" + s.Name
}

// witness returns the kind whose CRD the record has.
func (s Source) witness() schema.GroupVersionKind {
	switch s.From {
	case fromClusterAPI:
		return clusterKind
	case fromProfile:
		return profileKind
	}
	return v1.GroupVersion.WithKind("MemberCluster")
}

// memberName cannot be that of another source: a namespace has no dot, and there is one Argo CD namespace.
func (s Source) memberName() string {
	name := s.Name
	switch s.From {
	case fromClusterAPI, fromProfile:
		name = s.From + "." + s.Namespace + "." + s.Name
	case fromArgoCD:
		name = fromArgoCD + "." + s.Name
	}
	return digest.Shorten(name, validation.DNS1123SubdomainMaxLength)
}

// Reserved reports whether a name is kept for discovered members. Those of ClusterProfiles are not, as members may have them already.
func Reserved(name string) bool {
	return strings.HasPrefix(name, fromClusterAPI+".") || strings.HasPrefix(name, fromArgoCD+".")
}

// record is the content of v1.AnnotationRegistration.
type record struct {
	Source
	// CRD is the UID of the CRD under which the source was last seen: that of its kind or, for a Secret, that of MemberClusters.
	// Under any other the source may be absent only because it has gone with its CRD, or has yet to be restored.
	CRD types.UID `json:"crd,omitempty"`
	// Values are the source's labels. Policies go by these, whatever the MemberCluster has under the same keys; users may add
	// others there. Those by which a deployer would claim the MemberCluster, and prune it, are only here.
	Values map[string]string `json:"values,omitempty"`
	// Labels and Tracking are only read. Earlier releases stored the keys of Values in one, and the deployers' labels in the other.
	Labels   []string          `json:"labels,omitempty"`
	Tracking map[string]string `json:"tracking,omitempty"`
	// Requester is true if the source has set spec.requester. Users may set that on the MemberCluster too.
	Requester bool `json:"requester,omitempty"`
	// Withheld is true while the member is paused for its Argo CD project.
	Withheld bool `json:"withheld,omitempty"`
	// Since is when the member was registered or its source was last relabelled.
	Since metav1.Time `json:"since"`
	// Digest covers all the member's labels as they were then.
	Digest string `json:"digest"`
}

func recordOf(member *v1.MemberCluster) (r record, ok bool) {
	err := json.Unmarshal([]byte(member.Annotations[v1.AnnotationRegistration]), &r)
	return r, err == nil
}

// BySecret reports whether a member was registered by a labelled Secret.
func BySecret(member *v1.MemberCluster) bool {
	r, _ := recordOf(member)
	return r.From == fromSecret
}

// Since returns when a member was registered or last relabelled, as far as can be told after the fact.
func Since(member *v1.MemberCluster) time.Time {
	if r, ok := recordOf(member); ok && r.Digest == labelsDigest(Labels(member)) {
		return r.Since.Time
	}
	return edits.LastChange(member)
}

func labelsDigest(labels map[string]string) string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		parts = append(parts, key, labels[key])
	}
	return digest.Stable(10, parts...)
}

// wanted is what a source says of its member.
type wanted struct {
	labels                      map[string]string
	secretRef                   v1.SecretReference
	access                      []v1.AccessProvider
	paused, withheld, requester bool
	// source is for Events, and warning is one that is due when the member changes.
	source  *corev1.ObjectReference
	warning string
	// changed is when the source last changed. The hub may have been down then.
	changed time.Time
	// crd is for the record. It is empty while that CRD is being deleted.
	crd types.UID
}

// update brings a new or existing member in line with its source.
func update(member *v1.MemberCluster, source Source, want wanted, now time.Time) {
	r, existed := recordOf(member)
	before := Labels(member)
	labels := map[string]string{}
	maps.Copy(labels, before)
	maps.DeleteFunc(labels, func(key, _ string) bool { return slices.Contains(r.Labels, key) || k8slabels.Set(r.Values).Has(key) })
	maps.Copy(labels, want.labels)

	if !existed || !maps.Equal(before, labels) {
		// A removal leaves no time behind, and a discovered source may be far older than its discovery.
		since, removed := want.changed, len(labels) < len(before)
		discovered := !existed && source.From != fromSecret
		if removed || discovered {
			since = now
		}
		r.Since, r.Digest = metav1.NewTime(since), labelsDigest(labels)
	}
	r.Source, r.Values, r.Labels, r.Tracking = source, want.labels, nil, nil
	r.CRD, r.Withheld = cmp.Or(want.crd, r.CRD), want.withheld
	member.Spec.Requester = want.requester || member.Spec.Requester && !r.Requester
	r.Requester = want.requester
	maps.DeleteFunc(labels, func(key, _ string) bool { return tracking.Is(key) && k8slabels.Set(want.labels).Has(key) })
	encoded, _ := json.Marshal(r) // it holds only strings and a time
	metav1.SetMetaDataAnnotation(&member.ObjectMeta, v1.AnnotationRegistration, string(encoded))
	member.Labels, member.Spec.SecretRef, member.Spec.Paused = labels, want.secretRef, want.paused || want.withheld
	member.Spec.AccessProviders = want.access
}
