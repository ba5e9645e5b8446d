package registration

import (
	"maps"
	"slices"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/kube/tracking"
)

// sourceLabels has the labels in the text of each record, since every pass of every policy asks for those of every member.
var sourceLabels, _ = lru.New[string, map[string]string](1 << 15) // fails only on a size below 1

// Labels returns all that a member is selected by. The result must not be modified.
//
// The source's labels win. So an edit of one on the MemberCluster takes no policy off the member, not even until it is put back.
func Labels(member *v1.MemberCluster) map[string]string {
	text := member.Annotations[v1.AnnotationRegistration]
	ofSource, parsed := sourceLabels.Get(text)
	if !parsed {
		r, _ := recordOf(member)
		ofSource = labels.Merge(r.Tracking, r.Values)
		sourceLabels.Add(text, ofSource)
	}
	for key, value := range ofSource {
		if has, set := member.Labels[key]; !set || has != value {
			return labels.Merge(member.Labels, ofSource)
		}
	}
	return member.Labels
}

// LabelWarning says which of its source's labels have been changed or removed on a MemberCluster, and where to change them
// instead. It is empty if none has.
func LabelWarning(member *v1.MemberCluster) string {
	r, _ := recordOf(member)
	var edited []string
	for _, key := range slices.Sorted(maps.Keys(r.Values)) {
		has, set := member.Labels[key]
		changed, removed := set && has != r.Values[key], !set && !tracking.Is(key)
		if changed || removed {
			edited = append(edited, key+"="+r.Values[key])
		}
	}
	if len(edited) == 0 {
		return ""
	}
	return "the member has " + strings.Join(edited, ", ") + " from the " + r.String() +
		", so an edit on the MemberCluster has no effect, and is reverted; change the label there"
}

// Relabel gives a member the labels of an object, if that is its source, and reports whether it is. It is for a preview.
func Relabel(member *v1.MemberCluster, source client.Object, now time.Time) bool {
	r, _ := recordOf(member)
	if r.String() != source.GetObjectKind().GroupVersionKind().Kind+" "+source.GetNamespace()+"/"+source.GetName() {
		return false
	}
	want := wantedBy(source, member.Spec.SecretRef)
	want.changed, want.requester, want.paused, want.access = now, r.Requester, member.Spec.Paused, member.Spec.AccessProviders
	update(member, r.Source, *want, now)
	return true
}
