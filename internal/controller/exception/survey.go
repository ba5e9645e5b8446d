package exception

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/controller/optional"
	"github.com/fleetgen/fleetgen/internal/legacy"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// kinds is PolicyException in all groups.
var kinds = []schema.GroupVersionKind{
	v1.GroupVersion.WithKind(v1.KindPolicyException), {Group: v1.KyvernoGroup, Version: "v1", Kind: v1.KindPolicyException}, legacy.Exception,
}

// Survey is the exceptions that count at one time.
type Survey struct {
	// All are those that compile, in a fixed order.
	All []*Exception
	// lost are those of them that have gone with their CRD. Nobody has deleted them as such, so they stay in force.
	lost []*Exception
	// expired are those of them that had ended by then.
	expired []*Exception
}

// Read takes a Survey as the hub that runs in a namespace does, and stores nothing.
func Read(ctx context.Context, hub client.Reader, hubNamespace string, namespaces []string, limits engine.Limits) (Survey, error) {
	stored, err := readCopy(ctx, hub, hubNamespace)
	if err := cmp.Or(err, stored.damage); err != nil {
		return Survey{}, fmt.Errorf("cannot read the exceptions: %w", err)
	}
	found, err := list(ctx, hub, stored.exceptions, time.Now())
	if err != nil {
		return Survey{}, fmt.Errorf("cannot read the exceptions: %w", err)
	}
	survey, _ := surveyOf(found, time.Now(), func(object *unstructured.Unstructured) (*Exception, error) {
		return CompileStored(ctx, object, namespaces, limits)
	})
	return survey, nil
}

// Lost says which exceptions have gone with their CRD, and what to do. It is empty if none has.
func (s Survey) Lost(hubNamespace string) string {
	if len(s.lost) == 0 {
		return ""
	}
	var names []string
	for _, e := range s.lost {
		names = append(names, e.Name)
	}
	return "exceptions have gone with their CRD, and stay in force as they were: " + words.Few(names) +
		". Install the CRD and apply them again; or, to end all such exceptions and have what they cover reverted, run " + forgetCommand(hubNamespace)
}

func (s Survey) equals(other Survey) bool {
	same := func(a, b []*Exception) bool { return slices.EqualFunc(a, b, (*Exception).equals) }
	return same(s.All, other.All) && same(s.lost, other.lost) && same(s.expired, other.expired)
}

// doubts says why the exceptions of a policy may not be the ones that their authors mean, and what to do.
func (s Survey) doubts(policy v1.PolicyReference, replaces []string, hubNamespace string) (doubts []string) {
	others := func(e *Exception) bool { return !e.Covers(policy, replaces) }
	if lost := (Survey{lost: slices.DeleteFunc(slices.Clone(s.lost), others)}).Lost(hubNamespace); lost != "" {
		doubts = append(doubts, lost)
	}
	for _, e := range s.All {
		if e.widensFor(policy, replaces) && !slices.Contains(s.expired, e) {
			doubts = append(doubts, "exception "+e.Name+" names only some of the policies that this one replaces, so all objects of its triggers are "+
				"left as they are; "+e.firstStep()+"say which it covers in its spec.downstreams, or add "+policy.Name+" to its policyRefs if that is all")
		}
	}
	return doubts
}

// surveyOf compiles exceptions. It also returns those that are worth keeping: all but the ones that do not compile, and
// lost ones that have expired.
func surveyOf(found []kept, now time.Time, compile func(*unstructured.Unstructured) (*Exception, error)) (s Survey, worthKeeping []kept) {
	for _, k := range found {
		e, err := compile(k.Object)
		if err != nil {
			continue
		}
		e = e.alsoFor(k.Dropped)
		switch {
		case k.lost && e.hasExpired(now):
			continue
		case k.lost:
			s.lost = append(s.lost, e)
		case e.hasExpired(now):
			s.expired = append(s.expired, e)
		}
		s.All, worthKeeping = append(s.All, e), append(worthKeeping, k)
	}
	return s, worthKeeping
}

// list returns the exceptions that exist, and those of some earlier ones that are lost, in the order of their names. Of a
// kind that cannot be listed it returns the earlier ones, beside the error. Of two earlier ones of one name the last counts.
func list(ctx context.Context, hub client.Reader, earlier []kept, now time.Time) (all []kept, failures error) {
	byName := map[string]kept{}
	for _, kind := range kinds {
		l, err := listKind(ctx, hub, kind)
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", optional.CRDName(kind), err))
		}
		ofKind := map[string]kept{}
		for _, k := range earlier {
			if k.Object.GroupVersionKind().Group == kind.Group {
				ofKind[NameOf(k.Object)] = k
			}
		}
		if err == nil {
			ofKind = l.after(ofKind, now)
		}
		maps.Copy(byName, ofKind)
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		all = append(all, byName[name])
	}
	return all, failures
}

// listing is what the API server has of one kind.
type listing struct {
	exceptions []kept
	// standing is the UID of the CRD, unless that is absent or being deleted.
	standing types.UID
}

// listKind reads the CRD again after the list. A CRD is marked as being deleted before its objects go, so if it stands
// then, whatever the list lacks was deleted for its own sake.
func listKind(ctx context.Context, hub client.Reader, kind schema.GroupVersionKind) (l listing, err error) {
	crd, err := optional.Definition(ctx, hub, kind)
	if crd == nil {
		return l, err
	}
	objects := &unstructured.UnstructuredList{}
	objects.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
	if err := hub.List(ctx, objects); err != nil {
		return l, err
	}
	for i := range objects.Items {
		l.exceptions = append(l.exceptions, keep(&objects.Items[i], crd.UID))
	}
	standing, err := optional.Standing(ctx, hub, kind)
	if standing == crd.UID {
		l.standing = standing
	}
	return l, err
}

// after returns by name what is listed, and what is lost of some earlier exceptions. One that is absent has been deleted
// only if the CRD under which it was last listed still stands. So a CRD that is made anew, and empty, ends none.
func (l listing) after(earlier map[string]kept, now time.Time) map[string]kept {
	all := map[string]kept{}
	for name, k := range earlier {
		if k.CRD != l.standing {
			k.lost = true
			all[name] = k
		}
	}
	for _, k := range l.exceptions {
		if before, found := earlier[NameOf(k.Object)]; found {
			k.Dropped = k.droppedSince(before, now)
		}
		all[NameOf(k.Object)] = k
	}
	return all
}
