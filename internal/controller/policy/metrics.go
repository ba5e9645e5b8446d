package policy

import (
	"context"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

var (
	policies = prometheus.NewDesc("fleetgen_policies", "Policies by whether they are Ready: true, false, or pending while they progress or are suspended.",
		[]string{"ready"}, nil)
	heldDeletions = prometheus.NewDesc("fleetgen_held_deletions", "Deletions that wait for approval.", nil, nil)

	policyReady       = describePolicy("status", "1 for a policy, with whether it is Ready: true, false or pending.", "ready")
	policyMembers     = describePolicy("members", "A policy's members: ready, failed or pending.", "state")
	policyTriggers    = describePolicy("triggers", "A policy's triggers: all that it has taken up, and the failed, waiting, exempt and skipped.", "state")
	policyDownstreams = describePolicy("downstreams", "A policy's downstreams.")
	policyPatches     = describePolicy("patches", "A policy's patches.")
	policyObserved    = describePolicy("observed_objects", "The objects and patches that a policy observes: compliant, missing, different or undecided.", "state")
	policyHeld        = describePolicy("held_deletions", "A policy's deletions that wait for approval.")
)

func describePolicy(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc("fleetgen_policy_"+name, help, append([]string{"group", "policy"}, labels...), nil)
}

// tally publishes the policies' latest status.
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
	for _, description := range []*prometheus.Desc{
		policies, heldDeletions, policyReady, policyMembers, policyTriggers, policyDownstreams, policyPatches, policyObserved, policyHeld,
	} {
		descriptions <- description
	}
}

func (t *tally) Collect(out chan<- prometheus.Metric) {
	counts, held := map[string]float64{"true": 0, "false": 0, "pending": 0}, 0.0
	for key, value := range t.statuses.Range {
		status := value.(*v1.PolicyStatus)
		held += float64(status.HeldDeletions)
		counts[readyLabel(status)]++
		collectPolicy(out, key.(v1.PolicyReference), status)
	}
	for ready, count := range counts {
		out <- prometheus.MustNewConstMetric(policies, prometheus.GaugeValue, count, ready)
	}
	out <- prometheus.MustNewConstMetric(heldDeletions, prometheus.GaugeValue, held)
}

func readyLabel(status *v1.PolicyStatus) string {
	reason := meta.FindStatusCondition(status.Conditions, v1.ConditionReady).Reason
	switch {
	case decide.IsReady(reason):
		return "true"
	case reason == v1.ReasonProgressing, reason == v1.ReasonSuspended:
		return "pending"
	}
	return "false"
}

func collectPolicy(out chan<- prometheus.Metric, policy v1.PolicyReference, s *v1.PolicyStatus) {
	gauge := func(description *prometheus.Desc, value int32, labels ...string) {
		out <- prometheus.MustNewConstMetric(description, prometheus.GaugeValue, float64(value), append([]string{policy.Group, words.PolicyName(policy)}, labels...)...)
	}
	gauge(policyReady, 1, readyLabel(s))
	gauge(policyMembers, s.ReadyMembers, "ready")
	gauge(policyMembers, s.FailedMembers, "failed")
	gauge(policyMembers, s.Members-s.ReadyMembers-s.FailedMembers, "pending")
	gauge(policyTriggers, s.Triggers, "all")
	gauge(policyTriggers, s.FailedTriggers, "failed")
	gauge(policyTriggers, s.WaitingTriggers, "waiting")
	gauge(policyTriggers, s.ExemptTriggers, "exempt")
	gauge(policyTriggers, s.SkippedTriggers, "skipped")
	gauge(policyDownstreams, s.Downstreams)
	gauge(policyPatches, s.Patches)
	gauge(policyHeld, s.HeldDeletions)
	if meta.FindStatusCondition(s.Conditions, v1.ConditionCompliant) != nil {
		gauge(policyObserved, s.Observed.Compliant, "compliant")
		gauge(policyObserved, s.Observed.Missing, "missing")
		gauge(policyObserved, s.Observed.Different, "different")
		gauge(policyObserved, s.Observed.Undecided, "undecided")
	}
}
