package simulation

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// memberDiff is what the simulation reads of `hub diff -o json`.
type memberDiff struct {
	Member  string
	Changes []struct{ Action, Object, Note string }
}

// checkPreview asks `hub diff` about an edit or a deletion, and then makes it. Once all is promoted and approved, the
// family's objects must have changed just as was shown.
func (r *run) checkPreview(f *family) {
	r.awaitDepartures()
	r.answerAll()
	p := r.somePolicy(f)
	if p == nil || r.failed() != nil || r.anyAway() || f.shape == clockPatch || !r.isAtRest(f) {
		return
	}
	v := r.edited(p)
	if !f.legacy && r.chance(4) {
		v.tier = pick(r, "", "gold", "silver")
	}
	deletes, applied := !f.legacy && r.chance(4), r.proposal(p, v)
	if deletes {
		applied = nil
	}
	diff := r.diffAsAdmin
	if r.tally["previews asked for"]++; r.seed%2 == 1 {
		diff = r.diffAsPreviewer
	}
	out, complete, err := diff(applied, p.name)
	var diffs []memberDiff
	if json.Unmarshal([]byte(out), &diffs) != nil {
		r.locked(func() { r.violate(preview, p, "hub diff fails: %v", err) })
		return
	}
	r.say("hub diff shows %+v", diffs)
	if !complete {
		return
	}
	before, told := r.snapshot(), r.readStatuses()
	if deletes {
		r.deleteOne(p, false)
	} else {
		r.setVersion(p, v)
		r.store(p, "the edit that was previewed")
	}
	r.endRound(1)
	r.awaitDepartures()
	r.answerAll()
	after := r.snapshot()
	r.locked(func() { r.comparePreview(p, diffs, told, before, after) })
}

// diffAsAdmin previews applying a policy or, if that is nil, deleting the one of some name. It returns the diffs in JSON.
func (r *run) diffAsAdmin(applied *unstructured.Unstructured, name string) (out string, complete bool, err error) {
	input, what := []byte{}, "--delete="+name
	if applied != nil {
		what = "--filename=-"
		input, err = applied.MarshalJSON()
		require.NoError(r.t, err)
	}
	out, err = r.world.Command(string(input), "diff", "--output=json", what)
	return out, err == nil || !strings.Contains(err.Error(), "incomplete"), err
}

// diffAsPreviewer sees no Secret's value. Unless it calls something unknown, it must be as right as an admin's.
func (r *run) diffAsPreviewer(applied *unstructured.Unstructured, name string) (out string, complete bool, err error) {
	if out, complete, err = r.world.RedactedDiff(applied, name); complete {
		r.tally["complete previews without Secrets' values"]++
	}
	return out, complete, err
}

// isAtRest reports whether no rollout, departure or suspension of a family's is under way, and none of its patches waits
// for another policy's.
func (r *run) isAtRest(f *family) bool {
	told := r.readStatuses()
	return !slices.ContainsFunc(r.policiesOf(f), func(p *policy) bool {
		return p.deleted || !told.rolloutFinished(p) || slices.ContainsFunc(r.members, func(m *member) bool { return r.patchesClash(m, p, told) })
	})
}

func (r *run) proposal(p *policy, v *version) *unstructured.Unstructured {
	if !p.family.legacy {
		return p.manifest(v)
	}
	rules := r.rulesOf(p.family)
	proposed := *p
	proposed.latest = v
	rules[slices.Index(rules, p)] = &proposed
	return legacyManifest(p.family.legacyPolicy, rules)
}

// snapshot returns the objects of each member, by its name.
func (r *run) snapshot() map[string]map[key]*object {
	objects := map[string]map[key]*object{}
	r.locked(func() {
		for _, m := range r.members {
			objects[m.name] = maps.Clone(m.live)
		}
	})
	return objects
}

// The effects that a change can have on an object.
const (
	created  = "created"
	deleted  = "deleted"
	changed  = "changed"
	released = "released"
	// reprotected is an object that only gets its protection, or loses that.
	reprotected = "protected otherwise"
	// handedOver is an object that gets another owner. A preview of its former policy need not show that.
	handedOver = "handed over"
	untouched  = "left as it is"
	// takenIn is an object that was handed to a policy while that observed, and gets its first write. It may need no change.
	takenIn = "taken in"
)

var effectOfAction = map[string]string{
	"create": created, "delete": deleted, "release": released, "update": changed, "adopt": changed, "patch": changed, "withdraw": changed,
	"protect": reprotected, "unprotect": reprotected,
}

func effectOn(p *policy, before, after *object) string {
	switch {
	case before == nil && after == nil:
		return untouched
	case before == nil:
		return created
	case after == nil || before.uid != after.uid || after.terminating && !before.terminating:
		return deleted
	case after.Released && !before.Released:
		return released
	case before.Policy != after.Policy && after.Policy != p.name:
		return handedOver
	case len(before.fields.changed(after.fields)) > 0 || before.Policy != after.Policy || before.Released != after.Released:
		return changed
	case before.protected != after.protected:
		return reprotected
	}
	return untouched
}

// isBeyondPreview reports whether a preview of p need not show an object, which may be nil: it has lost its labels, so that
// only the running hub knows it, or another policy has yet to finish with it.
func (r *run) isBeyondPreview(p *policy, o *object, told *statuses) bool {
	if o == nil || o.Policy == "" {
		return false
	}
	if owner := r.policyNamed(o.Policy); owner != nil && o.Policy != p.name {
		ready, _ := told.ready(owner)
		return !ready || !o.labelled
	}
	return !o.labelled
}

// hasOnlyMarksOf reports whether the object of some name was handed to a policy that has yet to write it.
func hasOnlyMarksOf(p *policy, name string, objects map[key]*object) bool {
	for k, o := range objects {
		if k.String() == name {
			return o.Policy == p.name && o.ToReplace
		}
	}
	return false
}

func (r *run) comparePreview(p *policy, diffs []memberDiff, told *statuses, before, after map[string]map[key]*object) {
	r.tally["previews"]++
	hasPeer := slices.ContainsFunc(r.living(p.family), func(other *policy) bool { return other != p })
	for _, m := range r.members {
		shown := map[string]string{}
		for _, diff := range diffs {
			for _, change := range diff.Changes {
				switch {
				case diff.Member != m.name:
				case change.Action == "adopt" && hasOnlyMarksOf(p, change.Object, before[m.name]):
					shown[change.Object] = takenIn
				case change.Action == "release" && shown[change.Object] == changed: // Another patch of the object is withdrawn.
				case change.Action == "release" && strings.Contains(change.Note, "it passes to policy") && !p.family.shape.patches():
					shown[change.Object] = handedOver
				default:
					shown[change.Object] = effectOfAction[change.Action]
				}
			}
		}
		hasHeir := slices.Contains(slices.Collect(maps.Values(shown)), handedOver)
		all := maps.Clone(before[m.name])
		maps.Copy(all, after[m.name])
		for _, k := range sortedKeys(all) {
			effect, promised := effectOn(p, before[m.name][k], after[m.name][k]), shown[k.String()]
			delete(shown, k.String())
			r.tally["previewed objects that were "+effect]++
			switch {
			case effect == promised, promised == "" && (effect == untouched || effect == handedOver):
			case promised == takenIn && (effect == changed || effect == reprotected || effect == untouched):
			case promised == "" && r.isBeyondPreview(p, before[m.name][k], told):
			case promised == "" && hasHeir && after[m.name][k] != nil && after[m.name][k].Policy != p.name: // An heir may take up older triggers.
			case effect == handedOver && m.mayBePaused(p, before[m.name][k]): // Only the running hub knows what a failing trigger last wanted.
			case effect == handedOver && promised != deleted && promised != released:
			case effect == untouched && (promised == changed || promised == released) && p.family.shape.patches(): // Only the patch's record changes.
			case effect == changed && promised == released && p.family.shape.patches() && hasPeer: // Another patch gets its turn.
			default:
				r.violate(preview, p, "%s in %s was %s, and hub diff showed it as %q", k, m.name, effect, promised)
			}
		}
		for name, promised := range shown {
			r.violate(preview, p, "%s in %s never existed, and hub diff showed it as %q", name, m.name, promised)
		}
	}
}
