package policy

import (
	"context"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

var (
	policies = prometheus.NewDesc("fleetgen_policies", "Policies by whether they are Ready: true, false, or pending while they progress or are suspended.",
		[]string{"ready"}, nil)
	heldDeletions = prometheus.NewDesc("fleetgen_held_deletions", "Deletions that wait for approval.", nil, nil)
)

// tally publishes totals over the policies' latest status.
type tally struct{ statuses sync.Map }

// set takes a nil status for a policy that is gone.
func (t *tally) set(policy v1.PolicyReference, status *v1.PolicyStatus) {
	if status == nil {
		t.statuses.Delete(policy)
	} else {
		t.statuses.Store(policy, status)
	}
}

// Start is called on becoming the leader, so that a standby has no such series.
func (t *tally) Start(context.Context) error { return metrics.Registry.Register(t) }

func (t *tally) Describe(descriptions chan<- *prometheus.Desc) {
	descriptions <- policies
	descriptions <- heldDeletions
}

func (t *tally) Collect(out chan<- prometheus.Metric) {
	counts, held := map[string]float64{"true": 0, "false": 0, "pending": 0}, 0.0
	for _, value := range t.statuses.Range {
		status := value.(*v1.PolicyStatus)
		held += float64(status.HeldDeletions)
		switch meta.FindStatusCondition(status.Conditions, v1.ConditionReady).Reason {
		case v1.ReasonEnforced, v1.ReasonNoMembers:
			counts["true"]++
		case v1.ReasonProgressing, v1.ReasonSuspended:
			counts["pending"]++
		default:
			counts["false"]++
		}
	}
	for ready, count := range counts {
		out <- prometheus.MustNewConstMetric(policies, prometheus.GaugeValue, count, ready)
	}
	out <- prometheus.MustNewConstMetric(heldDeletions, prometheus.GaugeValue, held)
}
