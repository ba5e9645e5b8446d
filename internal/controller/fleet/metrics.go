package fleet

import (
	"context"
	"maps"
	"strconv"

	"github.com/prometheus/client_golang/prometheus"
	clientmetrics "k8s.io/client-go/tools/metrics"

	"github.com/fleetgen/fleetgen/internal/member"
)

var (
	shards      = prometheus.NewDesc("fleetgen_shards", "The number of shards, as told by the leader of each.", []string{"shard"}, nil)
	memberReady = prometheus.NewDesc("fleetgen_member_ready", "Whether the hub is connected to the member.", []string{"member"}, nil)
	watchers    = prometheus.NewDesc("fleetgen_watchers", "Watchers running for the member.", []string{"member"}, nil)
	queueDepth  = prometheus.NewDesc("fleetgen_queue_depth", "Tasks waiting in the member's queue.", []string{"member"}, nil)
	queueLag    = prometheus.NewDesc("fleetgen_queue_lag_seconds", "How long the oldest work in the member has been due.", []string{"member"}, nil)
)

// client-go counts requests by host, which would leave series behind for every member that there ever was.
func init() { clientmetrics.RequestResult = anyHost{clientmetrics.RequestResult} }

type anyHost struct{ clientmetrics.ResultMetric }

func (m anyHost) Increment(ctx context.Context, code, method, _ string) {
	m.ResultMetric.Increment(ctx, code, method, "")
}

// Describe implements prometheus.Collector.
func (f *Fleet) Describe(descriptions chan<- *prometheus.Desc) {
	descriptions <- shards
	descriptions <- memberReady
	descriptions <- watchers
	descriptions <- queueDepth
	descriptions <- queueLag
}

// Collect reads the members that there are, so that a member's series go when it does.
func (f *Fleet) Collect(metrics chan<- prometheus.Metric) {
	metrics <- prometheus.MustNewConstMetric(shards, prometheus.GaugeValue, float64(f.Shard.Count), strconv.Itoa(f.Shard.Index))
	f.mu.Lock()
	runners := maps.Clone(f.runners)
	f.mu.Unlock()
	for name, r := range runners {
		var ready float64
		var load member.Load
		if r.ready.Load() {
			ready = 1
		}
		if loop := r.loop.Load(); loop != nil {
			load = loop.Load()
		}
		for description, value := range map[*prometheus.Desc]float64{
			memberReady: ready, watchers: float64(load.Watchers), queueDepth: float64(load.Queued), queueLag: load.Lag.Seconds(),
		} {
			metrics <- prometheus.MustNewConstMetric(description, prometheus.GaugeValue, value, name)
		}
	}
}
