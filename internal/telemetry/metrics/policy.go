package metrics

import (
	"sync"

	"github.com/prometheus/client_golang/prometheus"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

var (
	policyWrites = register.NewCounterVec(prometheus.CounterOpts{
		Name: "fleetgen_policy_writes_total", Help: "Changes that a policy has made in members.",
	}, []string{"group", "policy"})
	policyRepairs = register.NewCounterVec(prometheus.CounterOpts{
		Name: "fleetgen_policy_repairs_total", Help: "Those that undid someone's edit or deletion.",
	}, []string{"group", "policy"})

	users   = map[v1.PolicyReference]int{}
	usersMu sync.Mutex
)

// Policy has the counters of one policy, over all members.
type Policy struct{ Writes, Repairs prometheus.Counter }

// ForPolicy returns a policy's counters. Their series go once each caller has called done.
func ForPolicy(policy v1.PolicyReference) (counters Policy, done func()) {
	usersMu.Lock()
	defer usersMu.Unlock()
	users[policy]++
	labels := []string{policy.Group, words.PolicyName(policy)}
	return Policy{policyWrites.WithLabelValues(labels...), policyRepairs.WithLabelValues(labels...)}, func() {
		usersMu.Lock()
		defer usersMu.Unlock()
		users[policy]--
		if users[policy] == 0 {
			delete(users, policy)
			policyWrites.DeleteLabelValues(labels...)
			policyRepairs.DeleteLabelValues(labels...)
		}
	}
}
