package main

import (
	"context"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fleetgen/fleetgen/test/testbed"
)

const (
	// samples is how many each run takes.
	samples = 200
	// breather lets what one sample set off end before the next begins.
	breather = 5 * time.Millisecond
)

// latency alternates between the hub and the bare client. The hub's time ends when a watch shows its write, the bare
// client's already when its second write is answered.
func (s *single) latency() {
	observer := observe(s.ctx, s.client, "data")
	defer observer.events.Stop()
	sample("edit to repair", func(i int) time.Duration { return observer.repair(s.ctx, team(i%s.count)) }, s.editAndUndo)
	sample("new trigger to downstream", func(i int) time.Duration {
		name, began := fmt.Sprint("new-", i), time.Now()
		must(s.client.Resource(namespaces).Create(s.ctx, namespace(name, matching), metav1.CreateOptions{}))
		observer.await(name)
		return time.Since(began)
	}, func(i int) time.Duration {
		name, began := fmt.Sprint("bare-", i), time.Now()
		must(s.client.Resource(namespaces).Create(s.ctx, namespace(name, nil), metav1.CreateOptions{}))
		must(s.twins.write(s.ctx, s.client, name, "", payload(1)))
		return time.Since(began)
	})
}

// editAndUndo is the bare client's part in a repair.
func (s *single) editAndUndo(i int) time.Duration {
	i %= s.count
	must(s.member.Get(s.ctx, testbed.ConfigMap(team(i), "twin"))) // as repair does first
	began := time.Now()
	check(s.twins.writeOne(i, edited))
	check(s.twins.writeOne(i, payload(0)))
	return time.Since(began)
}

func sample(what string, hub, bare func(i int) time.Duration) {
	var medians, tails race
	for run := range *runs {
		var one race
		for i := run * samples; i < (run+1)*samples; i++ {
			time.Sleep(breather)
			took := hub(i)
			time.Sleep(breather)
			one.add(took, bare(i))
		}
		medians.add(one.ours.median(), one.rival.median())
		tails.add(one.ours.percentile(99), one.rival.percentile(99))
	}
	medians.report(what+", median", 1.1)
	tails.report(what+", p99", 5)
}

// benchBusy times repairs while another policy fills 10,000 namespaces.
func benchBusy(ctx context.Context) {
	s := newSingle(ctx, 10_000)
	defer s.stop()
	s.fill()
	observer := observe(ctx, s.client, "data")
	defer observer.events.Stop()
	var medians, tails race
	var backfills times
	repaired := 0 // no object is edited twice, which the hub would take for a fight
	for run := range *runs {
		target, began := s.written()+float64(s.count), time.Now()
		check(s.HubCluster.Apply(ctx, dataPolicy(fmt.Sprint("more-", run), 0)))
		var one race
		for s.written() < target+float64(len(one.ours)) {
			for range 10 {
				time.Sleep(breather)
				one.add(observer.repair(ctx, team(repaired%s.count)), s.editAndUndo(repaired))
				repaired++
			}
		}
		backfills = append(backfills, time.Since(began))
		medians.add(one.ours.median(), one.rival.median())
		tails.add(one.ours.percentile(99), one.rival.percentile(99))
		settle(ctx, s.Hub, 1)
	}
	row("edit to repair during a backfill, median", "%s; two bare writes %s", medians.ours, medians.rival)
	row("edit to repair during a backfill, p99", "%s; two bare writes %s", tails.ours, tails.rival)
	row("  those backfills; repairs in all", "%s; %d", backfills, repaired)
}

func benchLatency(ctx context.Context) {
	s := newSingle(ctx, 1000)
	defer s.stop()
	s.fill()
	s.latency()
}
