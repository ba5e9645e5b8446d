package convergence

import (
	"net/http"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fleetgen/fleetgen/test/testbed"
)

// networkFault begins between the hub and one member, and lasts until heal is called.
type networkFault struct {
	name  string
	begin func(*testbed.Proxy) (heal func())
}

var networkFaults = []networkFault{
	{"cut", (*testbed.Proxy).Cut},
	{"hang", injected(testbed.Everything, testbed.Hang)},
	{"delay", injected(testbed.Sometimes(0.5), testbed.Delay(150*time.Millisecond))},
	{"500", injected(testbed.Sometimes(0.4), testbed.Fail(http.StatusInternalServerError))},
	{"429", injected(testbed.Sometimes(0.3), testbed.Throttle(1))},
	{"silence, then 410", func(p *testbed.Proxy) func() {
		p.SilenceWatches()
		return p.ExpireWatches
	}},
	{"dropped events", (*testbed.Proxy).DropWatchEvents},
}

func injected(match testbed.Match, fault testbed.Fault) func(*testbed.Proxy) func() {
	return func(p *testbed.Proxy) func() { return p.Inject(match, fault) }
}

// strike begins a network fault, an outage of the hub, or a network fault into which the hub is restarted.
func (r *run) strike() (heal func()) {
	r.faults++
	start := func() { require.NoError(r.t, r.Hub.Start()) }
	kind := r.random.IntN(4)
	if kind == 0 {
		r.note("FAULT: the hub is killed")
		r.Hub.Kill()
		return start
	}
	member, fault := pick(r, members...), pick(r, networkFaults...)
	r.note("FAULT in %s: %s", member, fault.name)
	heal = fault.begin(r.sites[member].proxy)
	if kind == 1 {
		r.note("FAULT: the hub is killed, and starts at once")
		r.faults++
		r.Hub.Kill()
		start()
	}
	return heal
}
