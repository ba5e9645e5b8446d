package main

import (
	"context"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"

	"github.com/fleetgen/fleetgen/test/testbed"
)

const (
	samples = 500
	// breather lets what one sample set off end before the next begins.
	breather = 5 * time.Millisecond
)

// single is a hub with one real member. The bare client acts as the hub's user, so that both are audited.
type single struct {
	*testbed.Fleet
	ctx    context.Context
	member *testbed.Member
	client dynamic.Interface
	count  int
}

func benchReal(ctx context.Context) {
	small := newSingle(ctx, 1000)
	perDownstream := small.bulk(nil)
	small.latency()
	small.quiet()
	check(small.Stop())

	large := newSingle(ctx, 10_000)
	defer func() { check(large.Stop()) }()
	large.bulk(perDownstream)
	large.repairDuringBackfill()
}

func newSingle(ctx context.Context, count int) *single {
	heading(fmt.Sprintf("One real member, %d namespaces, 1 KiB ConfigMaps", count))
	fleet := must(testbed.StartFleet(ctx, testbed.FleetOptions{Members: 1, Metrics: true, Flags: []string{"--pprof-bind-address=" + *profile}}))
	s := &single{Fleet: fleet, ctx: ctx, member: fleet.Members[0], count: count}
	s.client = must(dynamic.NewForConfig(s.member.Config(s.member.Token(testbed.HubUser))))
	each(count, func(i int) error { return s.member.Client.Create(ctx, namespace(team(i), matching)) })
	return s
}

func (s *single) requests() testbed.Requests {
	return must(s.member.Audit.Requests()).Where(func(r testbed.Request) bool { return r.Name != metav1.NamespaceSystem && r.Resource != "" })
}

func (s *single) written() float64 {
	metrics := must(s.Hub.Metrics(s.ctx))
	return metrics[`fleetgen_writes_total{operation="create"}`] + metrics[`fleetgen_writes_total{operation="update"}`]
}

// timeHub times from an apply on the hub to the last write that follows in the member, and counts the requests.
func (s *single) timeHub(document string) (time.Duration, int) {
	earlier, target := len(s.requests()), s.written()+float64(s.count)
	began := time.Now()
	check(s.HubCluster.Apply(s.ctx, document))
	until(s.ctx, func() bool { return s.written() >= target })
	settle(s.ctx, s.Hub, 1)
	requests := s.requests()[earlier:]
	writes := requests.Resource("configmaps").Writes()
	if len(writes) != s.count {
		panic(fmt.Sprintf("%d writes for %d downstreams", len(writes), s.count))
	}
	return writes[len(writes)-1].Time.Sub(began), len(requests)
}

// bulk returns the hub's time per downstream for each job, and compares that with an earlier run's.
func (s *single) bulk(earlier map[string]float64) map[string]float64 {
	perDownstream, versions := map[string]float64{}, make([]string, s.count)
	for version, job := range []string{"backfill", "policy edit", "source rotation"} {
		document := dataPolicy("data", version)
		if job == "source rotation" {
			check(s.HubCluster.Apply(s.ctx, source("ConfigMap", 0)))
			s.timeHub(clonePolicy(configMaps))
			document = source("ConfigMap", version)
		}
		hub, requests := s.timeHub(document)
		if job == "backfill" && earlier == nil {
			defer row("peak resident memory after the backfill", "%.0f MiB %s", peakMemory(s.Hub), against(peakMemory(s.Hub), 100))
		}
		twin, value := s.twin(), payload(version)
		compare(job, hub, each(s.count, func(i int) (err error) {
			versions[i], err = twin.write(s.ctx, s.client, team(i), versions[i], value)
			return err
		}), 2)
		share := float64(requests) / float64(s.count)
		row("  requests per downstream", "%.3f %s", share, against(share, 1.1))
		perDownstream[job] = hub.Seconds() / float64(s.count)
		if earlier != nil {
			growth := perDownstream[job] / earlier[job]
			row("  time per downstream, against that at 1,000", "%.2f x %s", growth, against(growth, 1.2))
		}
	}
	return perDownstream
}

func (s *single) twin() bare {
	return twinOf(configMaps, must(s.member.Get(s.ctx, testbed.ConfigMap(team(0), "data"))), "twin")
}

// latency alternates between the hub and the bare client. The hub's time ends when a watch shows its write, the bare
// client's already when its second write is answered.
func (s *single) latency() {
	check(s.HubCluster.Delete(s.ctx, testbed.Policy("clone"))) // so that a new namespace calls for one write
	check(s.HubCluster.AwaitGone(s.ctx, testbed.Policy("clone")))
	observer, twin := observe(s.ctx, s.client, "data"), s.twin()
	defer observer.events.Stop()
	report := func(what string, hub, bare func(i int) time.Duration) {
		var hubTimes, bareTimes []time.Duration
		for i := range samples {
			time.Sleep(breather)
			hubTimes = append(hubTimes, hub(i))
			time.Sleep(breather)
			bareTimes = append(bareTimes, bare(i))
		}
		compare(what+", median", percentile(hubTimes, 50), percentile(bareTimes, 50), 1.5)
		compare(what+", p99", percentile(hubTimes, 99), percentile(bareTimes, 99), 5)
	}
	report("edit to repair", func(i int) time.Duration { return observer.repair(s.ctx, team(i)) }, func(i int) time.Duration {
		version := must(s.member.Get(s.ctx, testbed.ConfigMap(team(i), "twin"))).GetResourceVersion()
		began := time.Now()
		must(twin.write(s.ctx, s.client, team(i), must(twin.write(s.ctx, s.client, team(i), version, edited)), payload(1)))
		return time.Since(began)
	})
	report("new trigger to downstream", func(i int) time.Duration {
		name, began := fmt.Sprint("new-", i), time.Now()
		must(s.client.Resource(namespaces).Create(s.ctx, namespace(name, matching), metav1.CreateOptions{}))
		observer.await(name)
		return time.Since(began)
	}, func(i int) time.Duration {
		name, began := fmt.Sprint("bare-", i), time.Now()
		must(s.client.Resource(namespaces).Create(s.ctx, namespace(name, nil), metav1.CreateOptions{}))
		must(twin.write(s.ctx, s.client, name, "", payload(1)))
		return time.Since(began)
	})
}

func (s *single) quiet() {
	settle(s.ctx, s.Hub, 1)
	for _, phase := range []struct {
		name  string
		begin func()
	}{
		{"idle for 10 s", func() {}},
		{"restart", func() { restart(s.Hub) }},
		{"restart, and resync every 2 s for 10 s", func() { restart(s.Hub, "--resync-period=2s") }},
	} {
		inMember, onHub := len(s.requests()), len(must(s.HubCluster.Audit.Requests()).Writes().ButHeartbeats())
		phase.begin()
		time.Sleep(10 * time.Second)
		requests := s.requests()[inMember:]
		writes := len(requests.Writes()) + len(must(s.HubCluster.Audit.Requests()).Writes().ButHeartbeats()) - onHub
		single := len(requests) - len(requests.Verb("list", "watch"))
		row(phase.name, "%d stored writes, %d requests for single objects %s", writes, single, against(float64(writes+single), 0))
	}
}

func (s *single) repairDuringBackfill() {
	observer, target := observe(s.ctx, s.client, "data"), s.written()+float64(s.count)
	defer observer.events.Stop()
	began := time.Now()
	check(s.HubCluster.Apply(s.ctx, dataPolicy("more", 0)))
	var times []time.Duration
	for i := 0; i < s.count && s.written() < target+float64(i); {
		for range 10 {
			time.Sleep(breather)
			times, i = append(times, observer.repair(s.ctx, team(i))), i+1
		}
	}
	row("edit to repair during a backfill", "median %s, p99 %s of %d; the backfill took %s", percentile(times, 50).Round(100*time.Microsecond),
		percentile(times, 99).Round(100*time.Microsecond), len(times), time.Since(began).Round(100*time.Millisecond))
}
