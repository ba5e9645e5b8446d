package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/fleetgen/fleetgen/test/testbed"
)

// benchPolicies compares what a downstream costs under 100 policies, and under 2. Each backfill runs once.
func benchPolicies(ctx context.Context) {
	fewCPU, fewMemory := costOf(ctx, 2)
	manyCPU, manyMemory := costOf(ctx, 100)
	cpu, memory := manyCPU.Seconds()/fewCPU.Seconds(), manyMemory/fewMemory
	row("100 policies against 2: hub CPU", "%.2f x %s", cpu, against(cpu, 1.3))
	row("100 policies against 2: memory", "%.2f x %s", memory, against(memory, 1.3))
}

// costOf returns the hub's CPU time and KiB of memory for each downstream of so many policies.
func costOf(ctx context.Context, policies int) (cpu time.Duration, memory float64) {
	m := startMany(ctx, *members/10)
	defer m.stop()
	m.register()
	documents := make([]string, policies)
	for i := range documents {
		documents[i] = dataPolicy(fmt.Sprint("data-", i), 0)
	}
	downstreams, connected, before := policies*teams*m.size(), peakMemory(m.Hub), cpuTime(m.Hub)
	onHub := len(must(m.HubCluster.Audit.Requests()))
	var took time.Duration
	profile(ctx, fmt.Sprint("policies-", policies), downstreams/3000+1, func() { took, _ = m.timeHub(strings.Join(documents, "---"), downstreams) })
	for i := range policies {
		must(m.HubCluster.Await(ctx, testbed.Policy(fmt.Sprint("data-", i)), testbed.Ready))
	}
	cpu, memory = (cpuTime(m.Hub)-before)/time.Duration(downstreams), (peakMemory(m.Hub)-connected)*1024/float64(downstreams)
	row(fmt.Sprintf("%d policies: backfill of %d", policies, downstreams), "%s; peak resident memory %.0f MiB", rounded(took), peakMemory(m.Hub))
	row("  for each downstream: hub CPU; memory", "%s; %.1f KiB", rounded(cpu), memory)
	writes := must(m.HubCluster.Audit.Requests())[onHub:].Writes().ButHeartbeats()
	row("  writes on the hub for each assignment", "%.1f", float64(len(writes))/float64(policies*m.size()))
	return cpu, memory
}
