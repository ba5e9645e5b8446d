package simulation

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
)

// feature is something that must meet every other.
type feature string

const (
	replacing     feature = "renames with replaces"
	plainRenames  feature = "plain renames"
	splits        feature = "splits"
	exceptions    feature = "exceptions"
	stagedWaves   feature = "waves"
	stagedSources feature = "staged sources"
	lists         feature = "lists"
	patches       feature = "patches"
	ownersEdits   feature = "owners' edits"
	sharedObjects feature = "shared objects"
	hubTriggers   feature = "hub triggers"
	legacyRules   feature = "legacy rules"
	oneShots      feature = "one-shot policies"
	tampering     feature = "tampering"

	observing  feature = "Observe"
	protecting feature = "Protect"
	repairing  feature = "Repair"
	// These concern the whole fleet.
	severalShards   feature = "shards"
	absentMembers   feature = "members that are away"
	failingRequests feature = "slow or failing requests"
	brokenWatches   feature = "silent or expiring watches"
	crashes         feature = "crashes"
)

var allFeatures = []feature{
	replacing, plainRenames, splits, exceptions, stagedWaves, stagedSources, lists, patches, ownersEdits, sharedObjects, hubTriggers, legacyRules,
	oneShots, tampering, observing, protecting, severalShards, absentMembers, failingRequests, brokenWatches, crashes,
}

// apart has the pairs that no one family of this simulation can have. They meet if two families have them in one round.
// Any other pair meets only in one family.
var apart = map[feature][]feature{
	legacyRules:   {splits, stagedWaves, stagedSources, lists, patches, ownersEdits, sharedObjects, hubTriggers, oneShots},
	oneShots:      {plainRenames, splits, stagedSources, lists, patches, ownersEdits, sharedObjects, observing, protecting},
	lists:         {splits, patches, ownersEdits, sharedObjects, hubTriggers},
	stagedSources: {splits, patches, ownersEdits, sharedObjects},
	tampering:     {patches, ownersEdits},
}

// tally counts what has happened, over all seeds.
type tally map[string]int

func pairName(a, b feature) string { return "pair: " + string(min(a, b)) + " + " + string(max(a, b)) }

// meet notes a feature of the round.
func (r *run) meet(f *family, met feature) {
	r.locked(func() { r.addFeature(f, met) })
}

func (r *run) addFeature(f *family, met feature) {
	if r.features[f] == nil {
		r.features[f] = sets.Set[feature]{}
	}
	r.features[f].Insert(met)
}

// featuresOf returns all that a family has had in the round.
func (r *run) featuresOf(f *family) sets.Set[feature] {
	had := r.features[f].Union(r.features[nil])
	exempts := slices.ContainsFunc(r.exceptions, func(e *exception) bool {
		return slices.ContainsFunc(r.policiesOf(f), func(p *policy) bool { return e.covers(p, e.trigger) })
	})
	for lasting, has := range map[feature]bool{
		exceptions: exempts, stagedWaves: f.waves, stagedSources: f.stagesSources, lists: f.shape == listClones, patches: f.shape.patches(),
		sharedObjects: f.shape == sharedObject || f.shape == registryPatch, hubTriggers: f.triggersOnHub(), legacyRules: f.legacy, oneShots: f.oneShot,
		severalShards: r.shards > 1, absentMembers: r.anyAway(),
	} {
		if has {
			had.Insert(lasting)
		}
	}
	for _, p := range r.policiesOf(f) {
		had.Insert(featureOf(p.latest.mode))
	}
	return had
}

// countPairs counts the pairs of a round that has passed.
func (r *run) countPairs() {
	met, anywhere := sets.Set[string]{}, sets.Set[feature]{}
	for _, f := range r.families {
		if len(r.policiesOf(f)) == 0 {
			continue
		}
		had := r.featuresOf(f)
		anywhere = anywhere.Union(had)
		for a := range had {
			for b := range had {
				if a < b {
					met.Insert(pairName(a, b))
				}
			}
		}
	}
	for a, others := range apart {
		for _, b := range others {
			if anywhere.HasAll(a, b) {
				met.Insert(pairName(a, b))
			}
		}
	}
	for pair := range met {
		r.tally[pair]++
	}
	clear(r.features)
}

func (t tally) unmetPairs() (unmet []string) {
	for i, a := range allFeatures {
		for _, b := range allFeatures[:i] {
			if t[pairName(a, b)] == 0 {
				unmet = append(unmet, pairName(a, b))
			}
		}
	}
	return unmet
}
