package simulation

import (
	"cmp"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
	"github.com/fleetgen/fleetgen/test/simulation/process"
)

// history is what has happened in a run. A step is put into words only if the run fails.
type history struct {
	mu    sync.Mutex
	steps []step
}

type step struct {
	at   time.Time
	text func() string
}

func (h *history) add(text func() string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.steps = append(h.steps, step{time.Now(), text})
}

// note adds a step whose arguments are not modified later.
func (h *history) note(format string, args ...any) {
	h.add(func() string { return fmt.Sprintf(format, args...) })
}

func (h *history) wrote(write memory.Write) {
	h.add(func() string {
		verb, object := "updates", cmp.Or(write.After, write.Before)
		switch {
		case write.Before == nil:
			verb = "creates"
		case write.After == nil:
			verb = "deletes"
		}
		return fmt.Sprintf("    the hub %s %s %s/%s %v for %s", verb, object.GetKind(), object.GetNamespace(), object.GetName(),
			object.Object["data"], describeMarks(downstream.MarksOf(object)))
	})
}

func describeMarks(marks *downstream.Marks) string {
	switch {
	case marks == nil:
		return "nobody"
	case marks.Shared:
		return marks.Trigger.Key().String() + " and others"
	}
	return marks.Trigger.Key().String()
}

func (h *history) stored(policy string, record *process.Record) {
	h.add(func() string {
		if record == nil {
			return "    " + policy + " has left"
		}
		text := fmt.Sprintf("    %s, generation %d:", policy, record.Generation)
		for _, ready := range record.Status.Conditions {
			text += fmt.Sprintf(" %s at %d: %.160s", ready.Reason, ready.ObservedGeneration, ready.Message)
		}
		if held := record.Status.Held; held != nil {
			text += fmt.Sprintf("; held %q, counting: %t", held.Objects, held.Counting)
		}
		for _, permit := range record.Budget.Permits {
			text += fmt.Sprintf("; %s for %d", permit.Type, permit.Count)
		}
		return text
	})
}

func (h *history) logger() logr.Logger {
	if !*hubLog {
		return logr.Discard()
	}
	return funcr.New(func(_, line string) { h.note("        %s", line) }, funcr.Options{})
}

func (h *history) tail(count int) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	var text strings.Builder
	for _, step := range h.steps[max(0, len(h.steps)-count):] {
		fmt.Fprintln(&text, step.at.UTC().Format("15:04:05.000"), step.text())
	}
	return text.String()
}
