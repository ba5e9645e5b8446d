package world

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/require"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/fleetgen/fleetgen/internal/app"
	"github.com/fleetgen/fleetgen/pkg/clusters"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

// The libraries keep some state for the whole program, which many hubs share here.
func init() {
	metrics.Registry = noMetrics{prometheus.NewRegistry()}
	ctrl.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	// One of the default handlers sleeps until a time that it took from the real clock.
	utilruntime.ErrorHandlers = nil //nolint:reassign // apimachinery offers no other way.
}

// noMetrics accepts any collector, any number of times, and keeps none.
type noMetrics struct{ *prometheus.Registry }

func (noMetrics) Register(prometheus.Collector) error  { return nil }
func (noMetrics) MustRegister(...prometheus.Collector) {}

var errCrashed = errors.New("the process has crashed")

// process is the hub's program for one shard. It can be started and ended any number of times.
type process struct {
	world *World
	shard int

	// mu guards current, which is nil while the process is down.
	mu      sync.Mutex
	current *life
}

// life is one time that a process runs.
type life struct {
	network *network
	cancel  context.CancelFunc
	ended   chan struct{}
	// managing is closed once the manager's caches have synced, which its first request for a Lease shows. A manager that is
	// cancelled before then never returns, and spins.
	managing chan struct{}
	// crashed is true once its requests no longer count.
	crashed atomic.Bool
}

// end cancels the process as soon as that is possible.
func (l *life) end() {
	select {
	case <-l.managing:
	case <-l.ended:
	}
	if l.crashed.Load() {
		l.network.close()
	}
	l.cancel()
}

// Start starts every shard that is down.
func (w *World) Start() {
	for _, p := range w.processes {
		p.start()
	}
}

// Crash ends one shard at once: none of its writes is carried out from now on.
func (w *World) Crash(shard int) {
	if l := w.processes[shard].take(); l != nil {
		l.crashed.Store(true)
		select {
		case <-l.managing:
			l.end()
		default:
			go l.end()
		}
	}
}

// Stop ends one shard in good order, as a signal does, and waits for that.
func (w *World) Stop(shard int) {
	if l := w.processes[shard].take(); l != nil {
		select {
		case <-l.managing:
		default: // One that is still starting has nothing to finish.
			l.crashed.Store(true)
		}
		l.end()
		<-l.ended
		l.network.close()
	}
}

// end leaves no goroutine behind, since synctest would take that for a deadlock.
func (w *World) end() {
	w.ended.Store(true)
	for shard := range w.processes {
		w.Crash(shard)
	}
	w.running.Wait()
	time.Sleep(time.Hour)
}

func (p *process) take() *life {
	p.mu.Lock()
	defer p.mu.Unlock()
	l := p.current
	p.current = nil
	return l
}

func (p *process) start() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.current != nil || p.world.ended.Load() {
		return
	}
	w := p.world
	flags := pflag.NewFlagSet("run", pflag.ContinueOnError)
	options := app.NewOptions(flags)
	require.NoError(w.t, flags.Parse(append([]string{
		"--leader-elect=false", "--metrics-bind-address=0", "--health-probe-bind-address=0",
		fmt.Sprint("--shard=", p.shard), fmt.Sprint("--shards=", w.options.Shards),
	}, w.options.Flags...)))

	l := &life{ended: make(chan struct{}), managing: make(chan struct{})}
	manages := sync.OnceFunc(func() { close(l.managing) })
	l.network = w.connect(func(cluster string, request memory.Request) memory.Treatment {
		if request.Resource == Leases.GroupVersionResource {
			manages()
		}
		switch {
		case l.crashed.Load() && request.Writes():
			return memory.Treatment{Refusal: errCrashed}
		case cluster == HubName && request.Resource.Resource == "":
			// controller-runtime holds a mutex during discovery, and client-go may pause before it tries again.
			return memory.Treatment{}
		case l.crashed.Load() || w.options.Treat == nil:
			return memory.Treatment{}
		}
		return w.options.Treat(Call{Request: request, Shard: p.shard, Cluster: cluster})
	})
	ctx := clusters.WithNetwork(logr.NewContext(context.Background(), w.options.Log), l.network)
	ctx, l.cancel = context.WithCancel(ctx)
	config := &rest.Config{
		Host: "https://" + HubName + domain, QPS: -1, UserAgent: "hub", Transport: l.network,
		ContentConfig: rest.ContentConfig{ContentType: "application/json"},
	}
	p.current = l
	w.running.Go(func() {
		defer close(l.ended)
		for ctx.Err() == nil && !l.crashed.Load() { // A process that fails is started again, as its pod would be.
			attempt, exit := context.WithCancel(ctx)
			err := app.Run(attempt, config, options)
			exit()
			if ctx.Err() == nil {
				w.options.Log.Error(err, "The process has exited")
				time.Sleep(time.Second)
			}
		}
	})
}
