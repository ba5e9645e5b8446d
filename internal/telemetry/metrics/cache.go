package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	runtimemetrics "sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/fleetgen/fleetgen/pkg/watch"
)

// Cache publishes the figures of the process's cache. A registry accepts them once.
func Cache(cache *watch.Cache, budget int64) {
	register := promauto.With(runtimemetrics.Registry)
	counter := func(name, help string, read func(watch.CacheStats) int64) {
		register.NewCounterFunc(prometheus.CounterOpts{Name: name, Help: help}, func() float64 { return float64(read(cache.Stats())) })
	}
	counter("fleetgen_cache_hits_total", "Object bodies found in the cache.", func(s watch.CacheStats) int64 { return s.Hits })
	counter("fleetgen_cache_misses_total", "Object bodies that had to be requested.", func(s watch.CacheStats) int64 { return s.Misses })
	counter("fleetgen_cache_evictions_total", "Object bodies dropped for room.", func(s watch.CacheStats) int64 { return s.Evictions })
	register.NewGaugeFunc(prometheus.GaugeOpts{Name: "fleetgen_cache_bytes", Help: "Size of the cached object bodies."},
		func() float64 { return float64(cache.Stats().Bytes) })
	register.NewGauge(prometheus.GaugeOpts{Name: "fleetgen_cache_limit_bytes", Help: "The value of --cache-size."}).Set(float64(budget))
}
