// Package metrics declares the hub's Prometheus metrics. No label takes its values from a member's objects.
package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	runtimemetrics "sigs.k8s.io/controller-runtime/pkg/metrics"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

var (
	register = promauto.With(runtimemetrics.Registry)

	writes = register.NewCounterVec(prometheus.CounterOpts{
		Name: "fleetgen_writes_total", Help: "Changes made to downstreams.",
	}, []string{"operation"})

	// Creates, Updates, Deletes and Releases count changes to downstreams.
	Creates, Updates, Deletes, Releases = writes.WithLabelValues("create"), writes.WithLabelValues("update"),
		writes.WithLabelValues("delete"), writes.WithLabelValues("release")

	// Repairs counts the creates and updates that undid drift.
	Repairs = register.NewCounter(prometheus.CounterOpts{
		Name: "fleetgen_repairs_total", Help: "Writes that undid someone's edit or deletion.",
	})

	// Evaluations counts the runs of triggers.
	Evaluations = register.NewCounter(prometheus.CounterOpts{
		Name: "fleetgen_evaluations_total", Help: "Times that a policy was evaluated for a trigger in a member.",
	})

	// Errors counts failures by their condition reason.
	Errors = register.NewCounterVec(prometheus.CounterOpts{
		Name: "fleetgen_errors_total", Help: "Failures to serve a trigger or to prune, by reason.",
	}, []string{"reason"})

	// Latency is observed for each trigger that needed a write.
	Latency = register.NewHistogram(prometheus.HistogramOpts{
		Name: "fleetgen_event_to_write_seconds", Help: "Time from an event to the end of the writes that it called for.",
		Buckets: prometheus.ExponentialBuckets(0.002, 3, 11),
	})
)

func init() {
	// A series that appears with its first error shows no increase.
	for _, reason := range []string{v1.ReasonEvaluationFailed, v1.ReasonRequestFailed, v1.ReasonForbidden, v1.ReasonConflict} {
		Errors.WithLabelValues(reason)
	}
}
