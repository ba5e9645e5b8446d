package inspect

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/optional"
	"github.com/fleetgen/fleetgen/internal/kube/request"
)

// Repair is one kind of edit that the hub has undone, such as those of one field manager.
type Repair struct {
	What string `json:"what"`
	// Count is that of the Events, which are a minute apart at least.
	Count int       `json:"count"`
	Last  time.Time `json:"last"`
}

// repairsOf goes by the member's Events, so it sees only as far back as those are kept. The latest comes first.
func (m *member) repairsOf(ctx context.Context, about subject) ([]Repair, error) {
	selector := fields.Set{"reason": v1.ReasonRepaired, "involvedObject.kind": about.resource.Kind, "involvedObject.name": about.key.Name.Name}
	objects, err := request.List(ctx, m.connection.Dynamic(""), corev1.SchemeGroupVersion.WithResource("events"),
		cmp.Or(about.key.Name.Namespace, metav1.NamespaceDefault), metav1.ListOptions{FieldSelector: fields.SelectorFromSet(selector).String()})
	repairs := map[string]Repair{}
	for _, object := range objects {
		event, err := optional.Decode[corev1.Event](object)
		if err != nil {
			return nil, err
		}
		what, _, _ := strings.Cut(event.Message, ": ")
		repair := repairs[what]
		repair.What, repair.Count = what, repair.Count+1
		if event.LastTimestamp.After(repair.Last) {
			repair.Last = event.LastTimestamp.UTC()
		}
		repairs[what] = repair
	}
	return slices.SortedFunc(maps.Values(repairs), func(a, b Repair) int { return cmp.Or(b.Last.Compare(a.Last), cmp.Compare(a.What, b.What)) }), err
}
