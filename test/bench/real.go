package main

import (
	"context"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"

	"github.com/fleetgen/fleetgen/test/testbed"
)

// single is a hub with one real member. The bare client acts as the hub's user, so that both are audited.
type single struct {
	*testbed.Fleet
	ctx    context.Context
	member *testbed.Member
	client dynamic.Interface
	count  int
	// twins are those of the ConfigMap "data".
	twins *twins
}

func benchSmall(ctx context.Context) {
	s := newSingle(ctx, 1000)
	defer s.stop()
	s.fill()
	row("peak resident memory after one backfill", "%.0f MiB %s", peakMemory(s.Hub), against(peakMemory(s.Hub), 100))
	s.quiet()
	s.bulk()
}

func benchLarge(ctx context.Context) {
	s := newSingle(ctx, 10_000)
	defer s.stop()
	s.fill()
	s.bulk()
}

func newSingle(ctx context.Context, count int, flags ...string) *single {
	heading(fmt.Sprintf("One real member, %d namespaces, 1 KiB ConfigMaps", count))
	fleet := startFleet(ctx, testbed.FleetOptions{Members: 1, Flags: flags})
	s := &single{Fleet: fleet, ctx: ctx, member: fleet.Members[0], count: count}
	s.client = must(dynamic.NewForConfig(s.member.Config(s.member.Token(testbed.HubUser))))
	each(count, func(i int) error { return s.member.Client.Create(ctx, namespace(team(i), matching)) })
	return s
}

func (s *single) stop() { check(s.Stop()) }

func (s *single) requests() testbed.Requests {
	return must(s.member.Audit.Requests()).Where(func(r testbed.Request) bool { return r.Name != metav1.NamespaceSystem && r.Resource != "" })
}

func (s *single) written() float64 {
	metrics := must(s.Hub.Metrics(s.ctx))
	return metrics[`fleetgen_writes_total{operation="create"}`] + metrics[`fleetgen_writes_total{operation="update"}`]
}

// job is what one apply on the hub has led to.
type job struct {
	// took runs from the apply to the last write in the member.
	took, cpu time.Duration
	requests  int
}

// apply waits for one write in each namespace.
func (s *single) apply(document string) job {
	earlier, target, cpu := len(s.requests()), s.written()+float64(s.count), cpuTime(s.Hub)
	began := time.Now()
	check(s.HubCluster.Apply(s.ctx, document))
	until(s.ctx, func() bool { return s.written() >= target })
	settle(s.ctx, s.Hub, 1)
	requests := s.requests()[earlier:]
	writes := requests.Resource("configmaps").Writes()
	if len(writes) != s.count {
		panic(fmt.Sprintf("%d writes for %d downstreams", len(writes), s.count))
	}
	return job{writes[len(writes)-1].Time.Sub(began), cpuTime(s.Hub) - cpu, len(requests)}
}

// fill gives each namespace the ConfigMap "data", and its twin.
func (s *single) fill() {
	s.apply(dataPolicy("data", 0))
	s.twins = s.newTwins("twin")
	s.twins.writeNext()
}

func (s *single) newTwins(name string) *twins {
	model := twinOf(configMaps, must(s.member.Get(s.ctx, testbed.ConfigMap(team(0), "data"))), name)
	return newTwins(s.ctx, model, []dynamic.Interface{s.client}, s.count)
}

func (s *single) bulk() {
	s.compare("policy edit", func(run int) (string, *twins) { return dataPolicy("data", run), s.twins })
	s.apply(source("ConfigMap", 0) + "\n---" + clonePolicy(configMaps))
	s.compare("source rotation", func(run int) (string, *twins) { return source("ConfigMap", run), s.twins })
	s.compare("backfill", func(run int) (string, *twins) {
		return dataPolicy(fmt.Sprint("data-", run), run), s.newTwins(fmt.Sprint("twin-", run))
	})
}

// compare races the hub, applying a document, against the bare client, writing twins.
func (s *single) compare(what string, prepare func(run int) (string, *twins)) {
	var r race
	var cpu times
	requests := 0
	for run := 1; run <= *runs; run++ {
		document, twins := prepare(run)
		r.run(func() time.Duration {
			var j job
			profile(s.ctx, what, 1+s.count/1000, func() { j = s.apply(document) })
			cpu, requests = append(cpu, j.cpu/time.Duration(s.count)), max(requests, j.requests)
			return j.took
		}, twins.writeNext)
	}
	r.report(what, 0.9)
	share := float64(requests) / float64(s.count)
	row("  for each downstream: hub CPU; most requests", "%s; %.3f %s", rounded(cpu.median()), share, against(share, 1.1))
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
	restart(s.Hub)
	settle(s.ctx, s.Hub, 1)
}
