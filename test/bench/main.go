// Command bench measures the real hub process beside a bare client that sends the same writes, and prints ratios.
// docs/performance.md describes the method. It reads /proc, and so runs on Linux.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

// inFlight is how many requests the bare client has under way.
const inFlight = 16

var (
	names    = flag.String("run", "small,large,far,inventory,latency,busy,kinds,thousand,policies,tenants,check,huge,vast", "which parts to run")
	runs     = flag.Int("runs", 5, "how often each job is timed")
	members  = flag.Int("members", 1000, "simulated members; the part huge has five times as many, and vast ten times")
	limit    = flag.Int("limit", 4, "memory limit of the parts huge and vast, in GiB")
	program  = flag.String("program", "", "another build of hub to measure on real members, such as an earlier release")
	profiles = flag.String("profiles", "", "directory that gets the hub's profiles of each job")
)

var parts = map[string]func(context.Context){
	"small": benchSmall, "large": benchLarge, "far": benchFar, "inventory": benchInventory,
	"latency": benchLatency, "busy": benchBusy, "kinds": benchKinds, "thousand": benchThousand,
	"policies": benchPolicies, "tenants": benchTenants, "check": benchCheck, "huge": benchHuge, "vast": benchVast,
}

func main() {
	flag.Parse()
	log.SetFlags(0)
	if *runs < 1 || *members < 10 {
		log.Fatal("-runs must be at least 1, and -members at least 10")
	}
	for name := range strings.SplitSeq(*names, ",") {
		if parts[name] == nil {
			log.Fatalf("-run: there is no part %q; there are %s", name, slices.Sorted(maps.Keys(parts)))
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, 3*time.Hour)
	defer cancel()
	fmt.Printf("%d cores, %s/%s, %s; medians of %d runs, with the least and the most\n", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version(), *runs)
	for name := range strings.SplitSeq(*names, ",") {
		parts[name](ctx)
	}
}

// check ends the benchmark on an error. It panics, so that deferred calls stop the servers.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// each calls do for 0 to count-1, inFlight at a time, and returns how long that took.
func each(count int, do func(i int) error) time.Duration {
	began := time.Now()
	var group errgroup.Group
	for worker := range inFlight {
		group.Go(func() (err error) {
			for i := worker; i < count && err == nil; i += inFlight {
				err = do(i)
			}
			return err
		})
	}
	check(group.Wait())
	return time.Since(began)
}

// until polls seldom, so as to take little from what it waits for. Times are read from the servers' own records.
func until(ctx context.Context, done func() bool) {
	for !done() {
		check(ctx.Err())
		time.Sleep(250 * time.Millisecond)
	}
}
