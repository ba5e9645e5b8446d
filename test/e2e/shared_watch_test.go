package e2e

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/kubernetes"

	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestPoliciesShareOneWatchThatEndsWithTheLast(t *testing.T) {
	testbed.Long(t)
	const resource = "podtemplates" // which no other test has the hub watch
	s := begin(t)
	other, earlier := s.other(), len(s.one.Requests())
	s.enforce(rule(resource, "CREATE"))
	other.enforce(rule(resource, "CREATE"))
	s.deletePolicy()
	s.one.settle()
	assert.Len(t, s.one.Requests()[earlier:].Resource(resource).Verb("watch"), 1)

	open := s.one.openWatches(resource)
	other.deletePolicy()
	require.Eventually(t, func() bool { return s.one.openWatches(resource) < open }, testbed.Patience, time.Second)
}

// openWatches returns the API server's own count for a resource, over all clients.
func (c site) openWatches(resource string) int {
	server := kubernetes.NewForConfigOrDie(c.Cluster.Config(c.Cluster.Token(testbed.AdminUser)))
	metrics, err := server.RESTClient().Get().AbsPath("/metrics").DoRaw(c.t.Context())
	require.NoError(c.t, err)
	var open int
	for line := range strings.Lines(string(metrics)) {
		if strings.HasPrefix(line, "apiserver_longrunning_requests{") && strings.Contains(line, `resource="`+resource+`"`) {
			count, err := strconv.Atoi(strings.Fields(line)[1])
			require.NoError(c.t, err)
			open += count
		}
	}
	return open
}
