package inspect

import (
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// noteConflict records that someone else's object or field is in the policy's way.
func (d *MemberDiff) noteConflict(conflict error) {
	d.Conflicts++
	d.Notes = append(d.Notes, fmt.Sprintf("conflict: %s", conflict))
}

// noteWait records that a trigger lacks something, so that nobody can tell yet all that it will lead to.
func (d *MemberDiff) noteWait(trigger downstream.Key, format string, args ...any) {
	d.Waiting++
	d.Notes = append(d.Notes, fmt.Sprintf("trigger %s would wait for %s", trigger, fmt.Sprintf(format, args...)))
}

// complete reports whether the preview saw all that it needed in this member.
func (d *MemberDiff) complete() bool { return !d.unreached && len(d.Errors)+len(d.Unseen) == 0 }

// assumedTriggers names the assumed sources that may be a revision's triggers. A preview takes triggers as they are stored.
func (h *Hub) assumedTriggers(policyName string, r *access.Revision) (unseen []string) {
	if !r.HubTriggers() {
		return nil
	}
	for _, source := range h.sources {
		resource := engine.Resource{GroupVersionResource: schema.GroupVersionResource(source.Resource), Kind: source.Object.GetKind(), Namespaced: true}
		if r.Policy.Operations(resource, source.Object.GetName()) != (engine.Operations{}) {
			name := request.Describe(resource.GroupResource(), downstream.NameOf(source.Object))
			unseen = append(unseen, fmt.Sprintf("%s may also be a trigger of policy %s", name, policyName))
		}
	}
	return unseen
}
