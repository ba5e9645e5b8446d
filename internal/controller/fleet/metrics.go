package fleet

import (
	"context"
	"maps"
	"strconv"

	"github.com/prometheus/client_golang/prometheus"
	clientmetrics "k8s.io/client-go/tools/metrics"
)

var (
	shards      = prometheus.NewDesc("fleetgen_shards", "The number of shards, as told by the leader of each.", []string{"shard"}, nil)
	memberReady = prometheus.NewDesc("fleetgen_member_ready", "Whether the hub is connected to the member.", []string{"member"}, nil)
	watchers    = prometheus.NewDesc("fleetgen_watchers", "Watchers running for the member.", []string{"member"}, nil)
	queueDepth  = prometheus.NewDesc("fleetgen_queue_depth", "Tasks waiting in the member's queue.", []string{"member"}, nil)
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
}

// Collect reads the members that there are, so that a member's series go when it does.
func (f *Fleet) Collect(metrics chan<- prometheus.Metric) {
	metrics <- prometheus.MustNewConstMetric(shards, prometheus.GaugeValue, float64(f.Shard.Count), strconv.Itoa(f.Shard.Index))
	f.mu.Lock()
	runners := maps.Clone(f.runners)
	f.mu.Unlock()
	for name, r := range runners {
		var ready, watching, queued int
		if r.ready.Load() {
			ready = 1
		}
		if loop := r.loop.Load(); loop != nil {
			watching, queued = loop.Load()
		}
		for description, value := range map[*prometheus.Desc]int{memberReady: ready, watchers: watching, queueDepth: queued} {
			metrics <- prometheus.MustNewConstMetric(description, prometheus.GaugeValue, float64(value), name)
		}
	}
}
