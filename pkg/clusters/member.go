package clusters

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
)

const (
	// A healthy cluster is probed every probeInterval while it is in use, and every restingInterval while it is only watched.
	probeInterval   = 10 * time.Second
	restingInterval = 25 * time.Second
	probeTimeout    = 10 * time.Second
	// versionInterval is how soon an upgrade of the cluster is noticed.
	versionInterval = 5 * time.Minute
)

// reconnects never pause for more than 15 s.
var reconnects = wait.Backoff{Duration: 500 * time.Millisecond, Factor: 2, Jitter: 0.5, Steps: 10, Cap: 10 * time.Second}

// ErrConnecting is a Member's state until its first credentials have been tried.
var ErrConnecting = errors.New("connecting")

// State is what is known of a Member at one moment.
type State struct {
	// Connection is the latest that worked, or nil. The Member closes it.
	Connection *Connection
	// Version is the API server's.
	Version string
	// Err says why the cluster cannot be used now.
	Err error
	// CredentialsErr says why the latest credentials are not in use.
	CredentialsErr error
}

// Member keeps a connection to one registered cluster.
type Member struct {
	changed func()
	wake    chan struct{}

	mu    sync.Mutex
	state State
	// offered are the latest credentials, until they work.
	offered *rest.Config
}

// NewMember returns a Member that works in the background until ctx ends. It calls changed after each change of State.
func NewMember(ctx context.Context, changed func()) *Member {
	m := &Member{changed: changed, wake: make(chan struct{}, 1), state: State{Err: ErrConnecting}}
	go m.run(ctx)
	return m
}

// State returns the member's state.
func (m *Member) State() State {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.state
}

// Offer hands over new credentials, which are tried at once and until they work or others are offered. Nil withdraws an
// offer.
func (m *Member) Offer(config *rest.Config) {
	m.mu.Lock()
	m.offered = config
	m.mu.Unlock()
	select {
	case m.wake <- struct{}{}:
	default:
	}
}

func (m *Member) run(ctx context.Context) {
	p := prober{state: m.State()}
	defer p.close()
	backoff := reconnects
	// used is nil unless the cluster is healthy, and is not known to have been used since the last probe.
	var used chan struct{}
	for probed, pause := time.Now(), probeInterval; ; {
		select {
		case <-ctx.Done():
			return
		case <-m.wake:
			backoff = reconnects
		case <-used:
			used, pause = nil, untilWholeSecond(probed, probeInterval)
			continue
		case <-time.After(pause):
		}
		m.mu.Lock()
		offered := m.offered
		m.mu.Unlock()

		p.probe(ctx, offered)
		used, probed, pause = nil, time.Now(), backoff.Step()
		if p.state.Err == nil && p.state.CredentialsErr == nil && p.failures == 0 {
			used, backoff, pause = p.state.Connection.switchboard.used, reconnects, untilWholeSecond(probed, restingInterval)
			if len(used) > 0 { // That was the probe itself.
				<-used
			}
		}
		m.publish(p.state, offered)
	}
}

// untilWholeSecond has the probes of all members fall together, since waking costs more than a probe does.
func untilWholeSecond(last time.Time, interval time.Duration) time.Duration {
	return time.Until(last.Add(wait.Jitter(interval, 0.1)).Truncate(time.Second))
}

func (m *Member) publish(state State, tried *rest.Config) {
	m.mu.Lock()
	old := m.state
	m.state = state
	if m.offered == tried && state.CredentialsErr == nil {
		m.offered = nil
	}
	m.mu.Unlock()
	if old.Connection != state.Connection || old.Version != state.Version ||
		fmt.Sprint(old.Err, old.CredentialsErr) != fmt.Sprint(state.Err, state.CredentialsErr) {
		m.changed()
	}
}

// prober does a Member's I/O. One goroutine owns it.
type prober struct {
	state State
	// config is what the connection uses.
	config      *rest.Config
	failures    int
	versionRead time.Time
}

func (p *prober) probe(ctx context.Context, offered *rest.Config) {
	p.state.CredentialsErr = nil
	if offered != nil {
		p.state.CredentialsErr = p.use(ctx, offered)
	}
	var err error
	switch {
	case p.state.Connection == nil && offered == nil:
		return
	case p.state.Connection == nil:
		err = p.state.CredentialsErr
	case offered == nil || p.state.CredentialsErr != nil:
		err = within(ctx, p.state.Connection.Verify)
		if errors.Is(err, ErrOtherCluster) {
			err = p.use(ctx, p.config)
		}
	}
	if err == nil && (p.state.Err != nil || time.Since(p.versionRead) > versionInterval) {
		err = within(ctx, p.readVersion)
	}
	// One failed probe of a healthy member is not yet an outage.
	p.failures++
	if err == nil {
		p.failures = 0
	}
	if err == nil || p.state.Err != nil || p.failures > 1 {
		p.state.Err = err
	}
}

// use takes up credentials if they work: on the same Connection if they lead to the same cluster at the same address.
func (p *prober) use(ctx context.Context, config *rest.Config) error {
	return within(ctx, func(ctx context.Context) error {
		err := ErrOtherCluster
		if old := p.state.Connection; old != nil && old.host == config.Host {
			err = old.rotate(ctx, config)
		}
		if errors.Is(err, ErrOtherCluster) {
			var connection *Connection
			connection, err = Connect(ctx, config)
			if err == nil {
				p.close()
				p.state.Connection, p.state.Err = connection, ErrConnecting
			}
		}
		if err == nil {
			p.config = config
		}
		return err
	})
}

func (p *prober) readVersion(ctx context.Context) error {
	version, err := p.state.Connection.serverVersion(ctx)
	if err == nil {
		p.state.Version, p.versionRead = version, time.Now()
	}
	return err
}

func (p *prober) close() {
	if p.state.Connection != nil {
		p.state.Connection.Close()
	}
}

func within(ctx context.Context, try func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, probeTimeout, fmt.Errorf("no answer within %s", probeTimeout))
	defer cancel()
	return try(ctx)
}
