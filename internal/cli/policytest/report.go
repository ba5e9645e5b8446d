package policytest

import (
	"encoding/xml"
	"errors"
	"fmt"
	"strings"

	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// Verdict says how a Case has ended.
type Verdict string

// The values of Verdict.
const (
	Passed Verdict = "passed"
	Failed Verdict = "failed"
	// NotRun is for a result of a rule that validates or mutates.
	NotRun Verdict = "not run"
)

// Case is one result of a test, for one trigger.
type Case struct {
	// Test is the path of its file.
	Test    string  `json:"test"`
	Name    string  `json:"name"`
	Verdict Verdict `json:"verdict"`
	// Message says why it has not passed. It may have diffs, which show the values of Secrets in the test's files.
	Message string `json:"message,omitempty"`
}

func (c *Case) fail(why string) {
	c.Verdict, c.Message = Failed, strings.TrimSpace(c.Message+"\n"+why)
}

// Report is what a run has found.
type Report struct {
	Cases []*Case `json:"cases"`
	// Updated are the files that were written.
	Updated []string `json:"updated,omitempty"`
}

func (r *Report) counts() map[Verdict]int {
	counts := map[Verdict]int{}
	for _, c := range r.Cases {
		counts[c.Verdict]++
	}
	return counts
}

// Err is nil only if some case has passed, and none has failed.
func (r *Report) Err() error {
	switch counts := r.counts(); {
	case counts[Failed] > 0:
		return fmt.Errorf("%d of %d cases have failed", counts[Failed], len(r.Cases))
	case len(r.Cases) == 0:
		return errors.New("no test was found: a test is a file named kyverno-test.yaml")
	case counts[Passed] == 0:
		return errors.New("no test was run: none has a result for a policy that generates")
	}
	return nil
}

// Text has a line for each case, with the reason for each failure. paint is as for a terminal's colours.
func (r *Report) Text(paint func(kind, text string) string) string {
	var out strings.Builder
	for i, c := range r.Cases {
		if i == 0 || r.Cases[i-1].Test != c.Test {
			fmt.Fprintln(&out, words.Printable(c.Test))
		}
		tone := map[Verdict]string{Passed: "good", Failed: "bad"}[c.Verdict]
		fmt.Fprintf(&out, "  %s  %s\n", paint(tone, fmt.Sprintf("%-7s", c.Verdict)), words.Printable(c.Name))
		for line := range strings.Lines(c.Message) {
			if c.Verdict == Failed {
				fmt.Fprintln(&out, "   ", words.Printable(strings.TrimSuffix(line, "\n")))
			}
		}
	}
	for _, path := range r.Updated {
		fmt.Fprintln(&out, "Updated", words.Printable(path))
	}
	counts := r.counts()
	fmt.Fprintf(&out, "%d passed, %d failed, %d not run\n", counts[Passed], counts[Failed], counts[NotRun])
	return out.String()
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string       `xml:"name,attr"`
	Class   string       `xml:"classname,attr"`
	Failure *junitReason `xml:"failure"`
	Skipped *junitReason `xml:"skipped"`
}

type junitReason struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit returns the report in that XML format, with a suite for each test.
func (r *Report) JUnit() (string, error) {
	var all struct {
		XMLName xml.Name      `xml:"testsuites"`
		Suites  []*junitSuite `xml:"testsuite"`
	}
	for i, c := range r.Cases {
		if i == 0 || r.Cases[i-1].Test != c.Test {
			all.Suites = append(all.Suites, &junitSuite{Name: c.Test})
		}
		first, _, _ := strings.Cut(c.Message, "\n")
		suite, one, reason := all.Suites[len(all.Suites)-1], junitCase{Name: c.Name, Class: c.Test}, &junitReason{first, c.Message}
		switch c.Verdict {
		case Failed:
			one.Failure, suite.Failures = reason, suite.Failures+1
		case NotRun:
			one.Skipped, suite.Skipped = reason, suite.Skipped+1
		}
		suite.Cases, suite.Tests = append(suite.Cases, one), suite.Tests+1
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	return xml.Header + string(text) + "\n", err
}
