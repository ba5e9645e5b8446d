package main

import (
	"context"
	"fmt"
	"net/url"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fleetgen/fleetgen/test/testbed"
)

func startMany(ctx context.Context, count int) *many {
	heading(fmt.Sprintf("%d SIMULATED members with %d namespaces each, and a real hub API server", count, teams))
	return startSimulated(ctx, count)
}

func benchThousand(ctx context.Context) {
	m := startMany(ctx, *members)
	defer m.stop()
	empty := peakMemory(m.Hub)
	m.register()
	connected := peakMemory(m.Hub)
	m.fill(true)
	m.rotate()
	m.idleCPU()
	m.hang()
	m.relabel()

	running := peakMemory(m.Hub)
	_, restarted := m.restarts(*runs)
	peak := max(running, restarted)
	row("peak resident memory", "%.0f MiB running, %.0f MiB on restart %s", running, restarted, against(peak, 600))
	row("  for each member; for each downstream", "%.0f KiB; %.1f KiB, the cache included",
		(connected-empty)*1024/float64(m.size()), (peak-connected)*1024/float64(2*teams*m.size()))
	m.smallCache()
}

// benchHuge compares a fleet with one of five times the members.
func benchHuge(ctx context.Context) {
	few, many := underLimit(ctx, *members, 1<<30, "128Mi", true), underLimit(ctx, 5**members, *limit<<30, "512Mi", true)
	backfill, restart := many.backfill.Seconds()/few.backfill.Seconds()/5, many.restart.Seconds()/few.restart.Seconds()/5
	row("for each downstream, against a fifth: backfill", "%.2f x %s", backfill, against(backfill, 1.2))
	row("for each downstream, against a fifth: restart", "%.2f x %s", restart, against(restart, 1.2))
}

func benchVast(ctx context.Context) { underLimit(ctx, 10**members, *limit<<30, "512Mi", false) }

type startup struct{ backfill, restart time.Duration }

// underLimit runs each job once, with the hub set as the chart sets it for a memory limit in bytes.
func underLimit(ctx context.Context, members, limit int, cacheSize string, clones bool) (took startup) {
	m := startMany(ctx, members)
	defer m.stop()
	m.Hub.Env, cacheSize = []string{fmt.Sprint("GOMEMLIMIT=", limit*9/10)}, "--cache-size="+cacheSize
	restart(m.Hub, cacheSize)
	m.register()
	took.backfill = m.fill(clones)
	if limit > 1<<30 {
		var cores float64
		profile(ctx, "idle", 120, func() { cores, _ = m.idle(2 * time.Minute) })
		row("idle CPU", "%.3f cores %s", cores, against(cores, 0.15))
	}
	running := peakMemory(m.Hub)
	restarts, restarted := m.restarts(1, cacheSize)
	took.restart = restarts.median()
	row("peak resident memory", "%.0f MiB running, %.0f MiB on restart %s", running, restarted, against(max(running, restarted), float64(limit>>20)))
	return took
}

// restarts times from killing the hub until the next has checked every member. It also returns their peak memory, in MiB.
func (m *many) restarts(count int, flags ...string) (took times, peak float64) {
	before := m.counts()
	for range count {
		began := time.Now()
		restart(m.Hub, flags...)
		profile(m.ctx, "restart", m.size()/60+1, func() {
			settle(m.ctx, m.Hub, m.size())
			took = append(took, time.Since(began))
		})
		peak = max(peak, peakMemory(m.Hub))
	}
	after := m.counts()
	row("restart", "%s, %d writes, %d requests for single objects", took, after.Writes-before.Writes, after.Gets-before.Gets)
	return took, peak
}

// relabel gives ten members a label that no policy reads.
func (m *many) relabel() {
	const count = 10
	evaluations := func() float64 { return must(m.Hub.Metrics(m.ctx))["fleetgen_evaluations_total"] }
	before := evaluations()
	each(count, func(i int) error {
		name := fmt.Sprint("member-", i)
		check(m.Register(m.ctx, name, m.kubeconfigs[i], map[string]string{"unread": "yes"}))
		_, err := m.HubCluster.Await(m.ctx, testbed.MemberCluster(name), testbed.Has(`metadata: {labels: {unread: "yes"}}`))
		return err
	})
	settle(m.ctx, m.Hub, m.size())
	made := evaluations() - before
	row("evaluations for a label that no policy reads", "%.0f %s", made, against(made, 0))
}

// idleCPU watches for as long as the longest watch lasts, which is also how often Go collects an idle heap.
// A resync is too rare for that, and is measured in smallCache.
func (m *many) idleCPU() {
	profile(m.ctx, "idle", 120, func() { m.idleCores, _ = m.idle(2 * time.Minute) })
	row("idle CPU between resyncs", "%.3f cores", m.idleCores)
}

// hang compares repairs in the last members before and while a tenth of the fleet hangs with work in hand.
func (m *many) hang() {
	hanging, probed := m.size()/10, max(1, m.size()/50)
	repairs := func(first int) (took times) {
		for _, client := range m.clients[m.size()-probed:] {
			observer := observe(m.ctx, client, "data")
			for i := range 40 {
				time.Sleep(20 * time.Millisecond)
				took = append(took, observer.repair(m.ctx, team(first+i)))
			}
			observer.events.Stop()
		}
		return took
	}
	healthy := repairs(0).median()
	m.control(fmt.Sprint("/hang/", hanging), nil)
	each(hanging*inFlight, func(i int) error {
		at := m.clients[i/inFlight].Resource(configMaps).Namespace(team(i % inFlight))
		object := must(at.Get(m.ctx, "data", metav1.GetOptions{}))
		object.Object["data"] = map[string]any{"value": edited}
		_, err := at.Update(m.ctx, object, metav1.UpdateOptions{})
		return err
	})
	meanwhile := repairs(40).median()
	ratio := meanwhile.Seconds() / healthy.Seconds()
	row(fmt.Sprintf("median repair while %d members hang", hanging), "%s, against %s: %.2f x %s",
		rounded(meanwhile), rounded(healthy), ratio, against(ratio, 1.5))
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
	before, version := m.counts(), *runs+2 // the twins hold the one before
	check(m.HubCluster.Apply(m.ctx, source("Secret", version)))
	until(m.ctx, func() bool { return m.counts().Writes >= before.Writes+teams*m.size() })
	stop()
	share := <-highest / float64(budget)
	row(fmt.Sprintf("a cache of %d MiB: the most that it held", budget>>20), "%.4f of that %s", share, against(share, 1))
	row("  clones rotated; writes", "%d of %d; %d", m.holding(payload(version)), teams*m.size(), m.counts().Writes-before.Writes)

	cores, lists := m.idle(period)
	const watchers, defaultPeriod = 3, 30 * time.Minute
	total := m.idleCores + (cores-m.idleCores)/lists*float64(watchers*m.size())/defaultPeriod.Seconds()
	row("idle CPU, with a resync every 30 minutes added", "%.3f cores %s", total, against(total, 0.1))
}
