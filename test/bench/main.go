// Command bench measures the real hub process beside a bare client that sends the same writes, and prints ratios.
// docs/performance.md describes the method. It reads /proc, and so runs on Linux.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fleetgen/fleetgen/test/testbed"
)

// inFlight is how many requests the bare client has under way.
const inFlight = 16

var (
	parts   = flag.String("run", "real,simulated,tenants,check", "which parts to run")
	members = flag.Int("members", 1000, "simulated members")
	profile = flag.String("pprof", "0", "address at which the hub serves profiles")
)

func main() {
	flag.Parse()
	log.SetFlags(0)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, time.Hour)
	defer cancel()
	fmt.Printf("%d cores, %s/%s, %s\n", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
	for name := range strings.SplitSeq(*parts, ",") {
		part := map[string]func(context.Context){"real": benchReal, "simulated": benchSimulated, "tenants": benchTenants, "check": benchCheck}[name]
		if part == nil {
			panic("there is no part " + name)
		}
		part(ctx)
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

func heading(text string) { fmt.Printf("\n%s\n", text) }

func row(what, format string, args ...any) {
	fmt.Printf("  %-50s %s\n", what, fmt.Sprintf(format, args...))
}

// against says how a figure stands to the most that it should be.
func against(figure, target float64) string {
	if figure <= target {
		return fmt.Sprintf("(target %g)", target)
	}
	return fmt.Sprintf("(target %g: MISSED)", target)
}

func compare(what string, hub, bare time.Duration, target float64) {
	ratio, unit := hub.Seconds()/bare.Seconds(), 10*time.Microsecond
	if hub > 100*time.Millisecond {
		unit = time.Millisecond
	}
	row(what, "hub %s, bare %s: %.2f x %s", hub.Round(unit), bare.Round(unit), ratio, against(ratio, target))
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

func percentile(times []time.Duration, p int) time.Duration {
	return slices.Sorted(slices.Values(times))[(len(times)-1)*p/100]
}

// peakMemory returns the most that the hub has had resident, in MiB.
func peakMemory(hub *testbed.Hub) float64 {
	_, after, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", hub.PID())))), "VmHWM:")
	return must(strconv.ParseFloat(strings.Fields(after)[0], 64)) / 1024
}

func cpuTime(hub *testbed.Hub) time.Duration {
	_, after, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/stat", hub.PID())))), ")")
	fields := strings.Fields(after)
	return time.Duration(must(strconv.Atoi(fields[11]))+must(strconv.Atoi(fields[12]))) * 10 * time.Millisecond
}

// settle waits until the hub has nothing queued, and uses little CPU.
func settle(ctx context.Context, hub *testbed.Hub, members int) {
	until(ctx, func() bool {
		before := cpuTime(hub)
		time.Sleep(time.Second)
		if cpuTime(hub)-before > 300*time.Millisecond {
			return false
		}
		metrics, err := hub.Metrics(ctx)
		watching := 0
		for series, value := range metrics {
			if strings.HasPrefix(series, "fleetgen_queue_depth") && value > 0 {
				return false
			} else if strings.HasPrefix(series, "fleetgen_watchers") && value > 1 {
				watching++
			}
		}
		return err == nil && watching == members
	})
}

func restart(hub *testbed.Hub, flags ...string) {
	hub.Kill()
	hub.Flags = append(flags, "--pprof-bind-address="+*profile)
	check(hub.Start())
}
