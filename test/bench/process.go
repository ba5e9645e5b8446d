package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/fleetgen/fleetgen/test/testbed"
)

// startFleet starts real members, and the hub that is to be measured.
func startFleet(ctx context.Context, options testbed.FleetOptions) *testbed.Fleet {
	options.Program, options.Metrics, options.Flags = *program, true, append(options.Flags, profileFlag())
	return must(testbed.StartFleet(ctx, options))
}

func restart(hub *testbed.Hub, flags ...string) {
	hub.Kill()
	hub.Flags = append(flags, profileFlag())
	check(hub.Start())
}

// peakMemory returns the most that the hub has had resident, in MiB.
func peakMemory(hub *testbed.Hub) float64 { return must(peakOf(hub.PID())) }

// peakOf fails for a process that has ended. The figure that wait4 gives would include its parent's memory.
func peakOf(pid int) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	var kib float64
	if err == nil {
		_, after, _ := strings.Cut(string(status), "VmHWM:")
		_, err = fmt.Sscan(after, &kib)
	}
	return kib / 1024, err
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

var profileAddress = sync.OnceValue(func() string { return must(testbed.FreeAddress()) })

func profileFlag() string {
	if *profiles == "" {
		return "--pprof-bind-address=0"
	}
	return "--pprof-bind-address=" + profileAddress()
}

// profile stores, if -profiles asks for it, the CPU profile of a job's first seconds, and those of the heap and the goroutines after it.
func profile(ctx context.Context, name string, seconds int, job func()) {
	if *profiles == "" {
		job()
		return
	}
	var fetching sync.WaitGroup
	fetching.Go(func() { fetchProfile(ctx, name+".cpu", fmt.Sprint("profile?seconds=", seconds)) })
	job()
	fetching.Wait()
	fetchProfile(ctx, name+".heap", "heap?gc=1")
	fetchProfile(ctx, name+".goroutines", "goroutine")
}

// fetchProfile tries for a while, since a hub that is starting does not listen yet.
func fetchProfile(ctx context.Context, file, path string) {
	request := must(http.NewRequestWithContext(ctx, http.MethodGet, "http://"+profileAddress()+"/debug/pprof/"+path, nil))
	until(ctx, func() bool {
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return false
		}
		defer response.Body.Close()
		check(os.WriteFile(filepath.Join(*profiles, file), must(io.ReadAll(response.Body)), 0o600))
		return true
	})
}
