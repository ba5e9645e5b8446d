package e2e

import (
	"testing"

	"github.com/fleetgen/fleetgen/test/testbed"
)

// origin is where the content of a scenario's downstreams comes from.
type origin struct {
	name     string
	generate string
	// sources is the namespace of the sources, or empty if the downstreams are no clones.
	sources string
}

var (
	fromData = origin{name: "data", generate: template(`
		apiVersion: v1
		kind: ConfigMap
		metadata: {namespace: $ID, name: (( variables.name ))}
		data: {value: (( object.data.value ))}`)}
	fromMember = origin{"member clone", cloning("resource", memberSources), memberSources}
	fromHub    = origin{"hub clone", cloning("hub", testbed.SourceNamespace), testbed.SourceNamespace}

	clones      = []origin{fromMember, fromHub}
	everyOrigin = []origin{fromData, fromMember, fromHub}
)

func cloning(library, namespace string) string {
	return expression(`generator.apply("$ID", [` + library + `.get("v1", "configmaps", "` + namespace + `", variables.name)])`)
}

// forEach runs a test once for each origin, in parallel. Where the origin only must make no difference, one is enough
// here: test/simulation/scripted has the case with clones.
func forEach(t *testing.T, origins []origin, test func(*testing.T, *scenario)) {
	t.Parallel()
	for _, origin := range origins {
		t.Run(origin.name, func(t *testing.T) {
			s := begin(t)
			s.origin = origin
			test(t, s)
		})
	}
}

// oneOfEachOrigin starts a scenario for each origin, which together have the fleet to themselves.
func oneOfEachOrigin(t *testing.T) []*scenario {
	var scenarios []*scenario
	for _, origin := range everyOrigin {
		s := beginAlone(t)
		s.origin = origin
		scenarios = append(scenarios, s)
	}
	return scenarios
}

// sources returns the cluster that holds the scenario's sources.
func (s *scenario) sources() site {
	if s.origin == fromHub {
		return s.hub
	}
	return s.one
}

func (s *scenario) source(name string) testbed.Ref {
	return testbed.ConfigMap(s.origin.sources, s.output(name).Name)
}

// addSource creates the source of an output, with the value "first", if the policy clones.
func (s *scenario) addSource(name string) {
	s.t.Helper()
	if s.origin != fromData {
		s.sources().put(s.source(name), value("first"))
	}
}
