package faults

import (
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestPolicyRecordsThatFailAreReportedAndStopOnlyADeletion(t *testing.T) {
	s := begin(t)
	proxy := s.proxyHubCluster()
	m := s.join(east, "east")
	refused := testbed.Fail(http.StatusForbidden)

	heal := proxy.Inject(asking(http.MethodPost, "/policyrecords"), refused)
	s.submit()
	s.await(testbed.NotReady(v1.ReasonRequestFailed, "store the policy's PolicyRecords"))
	m.serve("a")
	heal()
	s.await(testbed.Ready)

	crd := testbed.Ref{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition", Name: "policyrecords." + v1.Group}
	s.hub.Delete(crd)
	s.await(testbed.NotReady(v1.ReasonRequestFailed, crd.Name, "hub crds"))
	s.hub.AwaitGone(crd)
	m.serve("b")
	require.NoError(t, s.HubCluster.InstallHub(t.Context()))
	s.await(testbed.Ready)

	var reads atomic.Int32
	heal = proxy.Inject(asking(http.MethodGet, "/policyrecords/"), counted(&reads, refused))
	s.hub.Delete(s.policy)
	awaitTrue(t, "the hub has asked again", func() bool { return reads.Load() > 2 })
	m.Patch(m.output("a"), `data: {value: edited}`)
	m.Await(m.output("a"), hasValue("first"))
	heal()
	s.hub.AwaitGone(s.policy)
	m.awaitDownstreams("ConfigMap")
}
