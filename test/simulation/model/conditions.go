package model

import "time"

// conditions are those under which the hub works.
type conditions struct {
	down bool
	// faults counts those that are in force, and blinds those of them under which the hub cannot keep Ready true to life.
	faults, blinds int
	// relists and delays count those that are Relisting and Delaying.
	relists, delays int
	// sighted is when the hub last started, or a blind ended.
	sighted time.Time
	refused []Watched
}

// LongestDelay is what a Delaying fault adds to a request.
const LongestDelay = 4 * time.Second

// lag is how long the hub may take to learn of a change, which it can do only from a list that is slow.
func (c conditions) lag() time.Duration {
	if c.relists > 0 && c.delays > 0 {
		return LongestDelay
	}
	return 0
}

// Watched is a part of a cluster that the hub may be refused the right to read.
type Watched struct {
	OnHub bool
	Kind  string
	// Sources picks the namespaces that hold sources. Otherwise it is the kind as triggers and downstreams.
	Sources bool
}

// Fault is what the model needs to know of one.
type Fault struct {
	// Blinding is true for the documented blind spots: a watch is silent, status cannot be stored, or the member's own
	// condition says that it is away.
	Blinding bool
	// Relisting faults have the hub list afresh, and Delaying ones make requests take up to LongestDelay.
	Relisting, Delaying bool
	// Refused, if set, has had its watches ended, and gets no new ones.
	Refused *Watched
}

// Begin is told of a fault, which lasts until end is called.
func (m *Model) Begin(fault Fault) (end func()) {
	m.change(func(c *conditions) {
		c.faults++
		if fault.Blinding {
			c.blinds++
		}
		if fault.Relisting {
			c.relists++
		}
		if fault.Delaying {
			c.delays++
		}
		if fault.Refused != nil {
			c.refused = append(c.refused, *fault.Refused)
		}
	})
	return func() { m.change(func(c *conditions) { c.end(fault) }) }
}

func (c *conditions) end(fault Fault) {
	c.faults--
	if fault.Blinding {
		c.blinds--
		c.sighted = time.Now()
	}
	if fault.Relisting {
		c.relists--
	}
	if fault.Delaying {
		c.delays--
	}
	for i, refused := range c.refused {
		if fault.Refused != nil && refused == *fault.Refused {
			c.refused = append(c.refused[:i], c.refused[i+1:]...)
			return
		}
	}
}

// Down is told that the hub's process is about to end.
func (m *Model) Down() {
	defer m.event()()
	m.conditions.down = true
	for _, a := range m.assignments {
		a.window.restarted = true
		clear(a.lastWanted)
		a.takeInput(m.conditions)
	}
}

// Up is told that the hub's process is about to start.
func (m *Model) Up() {
	defer m.event()()
	m.conditions.down, m.conditions.sighted = false, time.Now()
	m.tally["restarts"]++
}

func (m *Model) change(apply func(*conditions)) {
	defer m.event()()
	apply(&m.conditions)
	for _, a := range m.assignments {
		a.review(m.conditions)
	}
}
