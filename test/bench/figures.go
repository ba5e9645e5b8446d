package main

import (
	"fmt"
	"slices"
	"time"
)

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

// times are those of several runs, or samples, of one job.
type times []time.Duration

func (t times) percentile(p int) time.Duration {
	return slices.Sorted(slices.Values(t))[(len(t)-1)*p/100]
}

func (t times) median() time.Duration { return t.percentile(50) }

func (t times) String() string {
	return fmt.Sprintf("%s (%s to %s)", rounded(t.median()), rounded(slices.Min(t)), rounded(slices.Max(t)))
}

// rounded keeps three digits.
func rounded(d time.Duration) time.Duration {
	unit := time.Duration(1)
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit)
}

// race holds the times of one job, run by run, and of what it is compared with.
type race struct{ ours, rival times }

// run times both once more. They take turns at going first, so that neither always meets the warmer or the fuller server.
func (r *race) run(ours, rival func() time.Duration) {
	if len(r.ours)%2 == 0 {
		r.ours = append(r.ours, ours())
		r.rival = append(r.rival, rival())
		return
	}
	r.rival = append(r.rival, rival())
	r.ours = append(r.ours, ours())
}

func (r *race) add(ours, rival time.Duration) {
	r.ours, r.rival = append(r.ours, ours), append(r.rival, rival)
}

// report takes a ratio within each run, since the machine's speed changes between them.
func (r *race) report(what string, target float64) {
	var ratios []float64
	for i := range r.ours {
		ratios = append(ratios, r.ours[i].Seconds()/r.rival[i].Seconds())
	}
	slices.Sort(ratios)
	median := ratios[(len(ratios)-1)/2]
	row(what, "%s against %s: %.2f x (%.2f to %.2f) %s",
		rounded(r.ours.median()), rounded(r.rival.median()), median, slices.Min(ratios), slices.Max(ratios), against(median, target))
}
