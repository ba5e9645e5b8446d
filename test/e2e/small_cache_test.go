package e2e

import (
	"path"
	"reflect"
	"runtime"
	"strings"
	"testing"
)

// Eviction changes cost, not behaviour: the tests of synchronizing also pass when no object fits the cache. What
// test/simulation covers is left to that: a third of its seeds have a tiny cache.
func TestWithACacheTooSmallForAnyObject(t *testing.T) {
	useFlags(t, "--cache-size=1")
	for _, test := range []func(*testing.T){
		TestAddedIngressRuleIsRemovedWhateverItsFieldManager,
		TestEditedDownstreamIsRevertedInPlace,
		TestDeletedDownstreamReturnsEveryTime,
		TestStrippedLabelsAreRestoredInPlace,
		TestServerSideApplyOwnsOnlyDeclaredFields,
		TestWhatControllersFillInIsNoDrift,
		TestOwnWriteOfTheTimeCausesNoLoop,
		TestWhatIsNoLongerProducedIsDeleted,
		TestDownstreamFollowsTheLabelsOfItsTriggersNamespace,
		TestCloneWaitsForItsSourceAndFollowsIt,
		TestDataFollowsWhatThePolicyRead,
		TestDeletedSourceTakesOnlyItsOwnClone,
		TestSomeoneElsesObjectIsNeverTouched,
		TestRenamedCopyOfADownstreamIsNeverPruned,
		TestDeleteRuleGeneratesOnceAndReleasesEarlierDownstreams,
	} {
		name := runtime.FuncForPC(reflect.ValueOf(test).Pointer()).Name()
		t.Run(strings.TrimPrefix(path.Ext(name), ".Test"), test)
	}
}
