package policytest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgen/fleetgen/internal/app"
	"github.com/fleetgen/fleetgen/internal/cli/render"
	"github.com/fleetgen/fleetgen/internal/manifest"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Run runs the tests in some folders and files. With update it first writes the files of what is to be generated.
// It fails only if it cannot look for tests: a test that cannot be read is one that fails.
func Run(ctx context.Context, paths []string, update bool) (*Report, error) {
	tests, err := find(paths)
	if err != nil {
		return nil, err
	}
	report := &Report{Cases: []*Case{}}
	for _, path := range tests {
		s, err := load(path)
		if err != nil {
			report.Cases = append(report.Cases, &Case{Test: path, Name: "its files", Verdict: Failed, Message: err.Error()})
			continue
		}
		r := &runner{suite: s, report: report, expectations: map[string]*expectation{}}
		r.run(ctx, update)
	}
	return report, ctx.Err()
}

// runner runs one suite.
type runner struct {
	*suite
	report *Report
	// expectations are by their files.
	expectations map[string]*expectation
	// trial is that of the last case, and serves the next as far as that needs the same objects and the same policy.
	trial  *render.Trial
	loaded objectsKey
	chosen policyKey
}

// objectsKey has all that the objects of a case depend on. twin is its trigger, if that takes the place of another.
type objectsKey struct {
	cloneSource string
	twin        *unstructured.Unstructured
}

// policyKey has all that the policy of a case depends on. The variables are in JSON.
type policyKey struct {
	subject
	variables string
}

func (r *runner) add(name string, verdict Verdict, message string) *Case {
	c := &Case{Test: r.document.Origin, Name: name, Verdict: verdict, Message: message}
	r.report.Cases = append(r.report.Cases, c)
	return c
}

func (r *runner) run(ctx context.Context, update bool) {
	if len(r.Results)+len(r.Checks) == 0 {
		r.add("its results", Failed, r.document.Origin+": the test has no results")
	}
	for i, expected := range r.Results {
		name := strings.TrimSuffix(expected.Policy+"/"+expected.Rule, "/")
		switch err := r.runResult(ctx, name, expected); {
		case errors.Is(err, errNotRun):
			r.add(name, NotRun, err.Error())
		case err != nil:
			r.add(name, Failed, r.document.Fault(fmt.Errorf("results[%d].%w", i, err)).Error())
			r.expectationOf(expected).isIncomplete = true
		}
	}
	for i := range r.Checks {
		r.add(fmt.Sprintf("checks[%d]", i), NotRun, "checks are assertions on Kyverno's own responses")
	}
	for _, e := range r.expectations {
		if update && e.update(r.inputs) {
			r.report.Updated = append(r.report.Updated, e.path)
		}
		e.judge()
	}
	slices.Sort(r.report.Updated)
}

// expectationOf returns one that is never judged for a result that names no file.
func (r *runner) expectationOf(expected result) *expectation {
	if expected.GeneratedResource == "" {
		return &expectation{}
	}
	path := r.pathOf(expected.GeneratedResource)
	r.expectations[path] = cmp.Or(r.expectations[path], &expectation{path: path})
	return r.expectations[path]
}

// runResult adds a case for each of its triggers. Its error begins with one of the result's fields.
func (r *runner) runResult(ctx context.Context, name string, expected result) error {
	policy, err := r.subjectOf(expected)
	if err != nil {
		return err
	}
	wanted := cmp.Or(expected.Result, expected.Status)
	if !slices.Contains([]string{"pass", "skip", "fail", "error"}, wanted) {
		return fmt.Errorf("result: %q is not pass, skip, fail or error", wanted)
	}
	triggers, err := r.triggersOf(policy, expected)
	if err != nil {
		return err
	}
	for _, trigger := range triggers {
		outcome, err := r.serve(ctx, policy, expected, trigger)
		if err != nil {
			return fmt.Errorf("policy: %w", err)
		}
		c := r.add(name, Passed, "")
		if trigger != nil {
			c.Name += ", " + nameOf(trigger)
		}
		got, why := "pass", fmt.Sprintf("it generates %d objects", len(outcome.Objects))
		if len(outcome.Problems) > 0 {
			got, why = "error", errors.Join(outcome.Problems...).Error()
		} else if outcome.Skipped != "" {
			got, why = "skip", outcome.Skipped
		} else if len(outcome.Objects) == 0 && policy.rule >= 0 { // Preconditions that read the context are not part of the match.
			got, why = "skip", "the rule generates nothing"
		}
		// A policy that generates has only one way to go wrong.
		if got != strings.Replace(wanted, "fail", "error", 1) {
			c.fail(fmt.Sprintf("want %s, got %s: %s", wanted, got, why))
			r.expectationOf(expected).isIncomplete = true
		} else if got == "pass" {
			r.expectationOf(expected).add(c, outcome.Objects)
		}
	}
	return nil
}

// triggersOf returns one that is nil for a policy whose trigger is the member itself.
func (r *runner) triggersOf(policy subject, expected result) (triggers []*unstructured.Unstructured, err error) {
	spec, _ := policy.Object.Object["spec"].(map[string]any)
	candidates := r.triggersByName
	if spec["oncePerCluster"] == true {
		return []*unstructured.Unstructured{nil}, nil
	} else if spec["triggerSource"] == "Hub" {
		candidates = r.hubObjectsByName
	}
	for _, wanted := range expected.specs() {
		before := len(triggers)
		for _, candidate := range candidates[types.NamespacedName{Namespace: wanted.Namespace, Name: wanted.Name}] {
			if wanted.fitsKindOf(candidate) {
				triggers = append(triggers, candidate)
			}
		}
		if len(triggers) == before {
			return nil, fmt.Errorf("resources: the test's files have no %s %s", cmp.Or(wanted.Kind, "resource"), strings.TrimPrefix(wanted.Namespace+"/"+wanted.Name, "/"))
		}
	}
	return triggers, nil
}

// specs returns the resources that a result names, in whichever way.
func (r result) specs() []resourceSpec {
	specs, names := slices.Clone(r.ResourceSpecs), r.Resources
	if r.Resource != "" || len(specs)+len(names) == 0 {
		names = append(slices.Clone(names), r.Resource)
	}
	for _, name := range names {
		parts := append([]string{""}, strings.Split(name, "/")...)
		specs = append(specs, resourceSpec{Kind: r.Kind, Namespace: parts[len(parts)-2], Name: parts[len(parts)-1]})
	}
	return specs
}

// fitsKindOf goes by the fields that are set. The Kind may have its version before it.
func (s resourceSpec) fitsKindOf(object *unstructured.Unstructured) bool {
	actual, kind := object.GroupVersionKind(), s.Kind[strings.LastIndex(s.Kind, "/")+1:]
	return (s.Group == "" || s.Group == actual.Group) && (kind == "" || kind == actual.Kind)
}

func (r *runner) serve(ctx context.Context, policy subject, expected result, trigger *unstructured.Unstructured) (render.Outcome, error) {
	set, err := r.variablesFor(policy.Object.GetName(), expected.Rule, trigger)
	if err != nil {
		return render.Outcome{}, err
	}
	if err := r.loadObjects(ctx, expected.CloneSourceResource, trigger); err != nil {
		return render.Outcome{}, err
	}
	if err := r.choosePolicy(ctx, policy, set); err != nil {
		return render.Outcome{}, err
	}
	return r.trial.Serve(ctx, trigger)
}

func (r *runner) loadObjects(ctx context.Context, cloneSource string, trigger *unstructured.Unstructured) (err error) {
	key, twin := objectsKey{cloneSource: cloneSource}, r.twins[trigger]
	if twin != nil {
		key.twin = trigger
	}
	if r.trial != nil && r.loaded == key {
		return nil
	}
	var sources []manifest.Document
	if cloneSource != "" {
		if sources, err = r.read(r.pathOf(cloneSource)); err != nil {
			return err
		}
	}
	in := render.Input{
		Policies: r.companions(), Objects: firstOfEach(twin, r.triggers, sources, r.others), HubObjects: r.hubObjects,
		Namespace: defaultNamespace, Settings: app.DefaultSettings(),
		Cluster: engine.Cluster{
			Name: cmp.Or(r.Cluster.Name, "member"), Labels: r.Cluster.Labels, Annotations: r.Cluster.Annotations,
			KubernetesVersion: cmp.Or(r.Cluster.KubernetesVersion, render.DefaultVersion),
		},
	}
	if len(r.SourceNamespaces) > 0 {
		in.Settings.SourceNamespaces = r.SourceNamespaces
	}
	trial, err := render.NewTrial(ctx, in)
	if err == nil {
		r.trial, r.loaded, r.chosen = trial, key, policyKey{}
	}
	return err
}

func (r *runner) choosePolicy(ctx context.Context, policy subject, set variables) error {
	text, _ := json.Marshal(set) // It was decoded from JSON.
	key := policyKey{policy, string(text)}
	if r.chosen == key {
		return nil
	}
	tree, requester := set.tree(), r.requester
	operation, _, _ := unstructured.NestedString(tree, "request", "operation")
	username, _, _ := unstructured.NestedString(tree, "request", "userInfo", "username")
	requester.Username = cmp.Or(username, requester.Username)
	err := r.trial.Choose(ctx, append([]manifest.Document{policy.with(tree)}, r.companions()...), requester, operation == "DELETE")
	if r.chosen = key; err != nil {
		r.chosen = policyKey{}
	}
	return err
}
