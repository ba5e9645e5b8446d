package faults

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

// fromSource gives each output the data of the Secret "source" in the trigger's namespace.
var fromSource = generating("ConfigMap", `"data": resource.get("v1", "secrets", object.metadata.namespace, "source").data`)

func TestSourceThatCanNoLongerBeWatchedIsReportedUntilItCan(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	putSecret(m.Driver, s.id, "source", "first")
	s.enforce(fromSource)
	m.put("a", "first")
	m.Await(m.output("a"), hasValue(encoded("first")))

	secrets := func(r *http.Request) bool { return strings.Contains(r.URL.Path, "/secrets") }
	heal := m.proxy.Inject(secrets, testbed.Fail(http.StatusForbidden))
	m.proxy.ExpireWatches()
	s.await(testbed.NotReady("", "member east", "secrets"))
	putSecret(m.Driver, s.id, "source", "second")

	heal()
	s.await(testbed.Ready)
	m.Verify(m.output("a"), hasValue(encoded("second")))
}

func TestDeletionThatOnlyARelistFindsIsNamedInAnEvent(t *testing.T) {
	s := begin(t)
	m := s.join(east, "east")
	s.enforce(func(spec *v1.PolicySpec) {
		spec.MatchConstraints.ResourceRules[0].Operations = []admissionv1.OperationType{admissionv1.Create, admissionv1.Delete}
	})
	m.serve("missed")
	m.awaitWatches()

	m.proxy.SilenceWatches()
	m.Delete(m.trigger("missed"))
	m.proxy.ExpireWatches()
	testbed.Eventually(t, func() error {
		var events corev1.EventList
		if err := s.HubCluster.Client.List(t.Context(), &events); err != nil {
			return err
		}
		for _, event := range events.Items {
			if event.Reason == v1.ReasonDeletionMissed && strings.Contains(event.Message, s.id+"/missed") {
				return nil
			}
		}
		return fmt.Errorf("none of %d Events names the deletion", len(events.Items))
	})
}
