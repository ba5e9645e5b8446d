package main

import (
	"context"
	"fmt"
	"net/url"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func benchSimulated(ctx context.Context) {
	heading(fmt.Sprintf("%d SIMULATED members with %d namespaces each, and a real hub API server", *members, teams))
	m := startSimulated(ctx, *members)
	defer m.stop()
	empty := peakMemory(m.Hub)
	connected := m.fill()
	m.rotate()
	m.idleCPU()
	m.hang()

	running, before, began := peakMemory(m.Hub), m.counts(), time.Now()
	restart(m.Hub)
	settle(ctx, m.Hub, m.size())
	after, peak := m.counts(), max(running, peakMemory(m.Hub))
	row("restart", "%s, %d writes, %d requests for single objects", time.Since(began).Round(time.Second), after.Writes-before.Writes, after.Gets-before.Gets)
	row("peak resident memory", "%.0f MiB running, %.0f MiB on restart %s", running, peakMemory(m.Hub), against(peak, 1536))
	row("  for each member; for each downstream", "%.0f KiB; %.1f KiB, the cache included",
		(connected-empty)*1024/float64(m.size()), (peak-connected)*1024/float64(2*teams*m.size()))
	m.smallCache()
}

// idleCPU watches for as long as the longest watch lasts, which is also how often Go collects an idle heap.
// A resync is too rare for that, and is measured in smallCache.
func (m *many) idleCPU() {
	cores, _ := m.idle(2 * time.Minute)
	row("idle CPU between resyncs", "%.3f cores", cores)
	m.idleCores = cores
}

// hang compares repairs in the last members before and while a tenth of the fleet hangs with work in hand.
func (m *many) hang() {
	hanging, probed := m.size()/10, max(1, m.size()/50)
	repairs := func(first int) (times []time.Duration) {
		for _, client := range m.clients[m.size()-probed:] {
			observer := observe(m.ctx, client, "data")
			for i := range 40 {
				time.Sleep(20 * time.Millisecond)
				times = append(times, observer.repair(m.ctx, team(first+i)))
			}
			observer.events.Stop()
		}
		return times
	}
	healthy := percentile(repairs(0), 50)
	m.control(fmt.Sprint("/hang/", hanging), nil)
	each(hanging*inFlight, func(i int) error {
		at := m.clients[i/inFlight].Resource(configMaps).Namespace(team(i % inFlight))
		object := must(at.Get(m.ctx, "data", metav1.GetOptions{}))
		object.Object["data"] = map[string]any{"value": edited}
		_, err := at.Update(m.ctx, object, metav1.UpdateOptions{})
		return err
	})
	meanwhile := percentile(repairs(40), 50)
	ratio := meanwhile.Seconds() / healthy.Seconds()
	row(fmt.Sprintf("median repair while %d members hang", hanging), "%s, against %s: %.2f x %s",
		meanwhile.Round(10*time.Microsecond), healthy.Round(10*time.Microsecond), ratio, against(ratio, 1.5))
	m.control("/hang/0", nil)
	until(m.ctx, func() bool {
		time.Sleep(2 * time.Second)
		return m.holding(edited) == 0
	})
	settle(m.ctx, m.Hub, m.size())
}

func (m *many) holding(payload string) (objects int) {
	m.control("/holding/"+url.PathEscape(payload[:64]), &objects)
	return objects
}

// smallCache rotates the Secret with a cache of less than a tenth of the bodies, each of which is over 2 KiB. The same
// process resyncs often, which tells what a resync costs.
func (m *many) smallCache() {
	const period = time.Minute
	budget := 2 * teams * m.size() * 2048 / 10
	restart(m.Hub, fmt.Sprint("--cache-size=", budget), fmt.Sprint("--resync-period=", period))
	settle(m.ctx, m.Hub, m.size())

	ctx, stop := context.WithCancel(m.ctx)
	highest := make(chan float64)
	go func() {
		var bytes float64
		for ; ctx.Err() == nil; time.Sleep(time.Second) {
			metrics, _ := m.Hub.Metrics(ctx) // the last scrape is cut short
			bytes = max(bytes, metrics["fleetgen_cache_bytes"])
		}
		highest <- bytes
	}()
	before := m.counts()
	check(m.HubCluster.Apply(m.ctx, source("Secret", 2)))
	until(m.ctx, func() bool { return m.counts().Writes >= before.Writes+teams*m.size() })
	stop()
	share := <-highest / float64(budget)
	row(fmt.Sprintf("a cache of %d MiB: the most that it held", budget>>20), "%.4f of that %s", share, against(share, 1))
	row("  clones rotated; writes", "%d of %d; %d", m.holding(payload(2)), teams*m.size(), m.counts().Writes-before.Writes)

	cores, lists := m.idle(period)
	const watchers, defaultPeriod = 3, 10 * time.Minute
	total := m.idleCores + (cores-m.idleCores)/lists*float64(watchers*m.size())/defaultPeriod.Seconds()
	row("idle CPU, with a resync every 10 minutes added", "%.3f cores %s", total, against(total, 0.1))
}
