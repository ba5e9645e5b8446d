package testbed

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// Check says what is wrong with an object, if anything.
type Check func(*Object) error

// Has checks an object against a pattern in YAML, such as `data: {color: red}`. A map in the pattern names only the
// keys that matter, null stands for a missing key, and a list must match element by element.
func Has(pattern string) Check {
	var want any
	err := yaml.Unmarshal([]byte(pattern), &want)
	return func(object *Object) error {
		if err != nil {
			return fmt.Errorf("bad pattern %q: %w", pattern, err)
		}
		return match("", want, object.Object)
	}
}

func match(path string, want, got any) error {
	switch want := want.(type) {
	case map[string]any:
		fields, _ := got.(map[string]any)
		for key, value := range want {
			if err := match(path+"."+key, value, fields[key]); err != nil {
				return err
			}
		}
		return nil
	case []any:
		if items, _ := got.([]any); len(items) == len(want) {
			for i, item := range items {
				if err := match(fmt.Sprintf("%s[%d]", path, i), want[i], item); err != nil {
					return err
				}
			}
			return nil
		}
	}
	if asJSON(want) != asJSON(got) {
		return fmt.Errorf("%s is %s, want %s", path, asJSON(got), asJSON(want))
	}
	return nil
}

func asJSON(value any) string {
	text, _ := json.Marshal(value) // what was decoded from JSON encodes again
	return string(text)
}

// SameAs checks that an object is an earlier one, perhaps updated, and not a replacement.
func SameAs(earlier *Object) Check { return Has(fmt.Sprintf("metadata: {uid: %q}", earlier.GetUID())) }

// Unchanged checks that an object has not been written since it was read.
func Unchanged(earlier *Object) Check {
	return Has(fmt.Sprintf("metadata: {resourceVersion: %q}", earlier.GetResourceVersion()))
}

// Ready checks that the Ready condition is true of the current generation.
func Ready(object *Object) error {
	return Condition(v1.ConditionReady, metav1.ConditionTrue, "")(object)
}

// NotReady checks that the Ready condition is false of the current generation, as Condition does.
func NotReady(reason string, mentions ...string) Check {
	return Condition(v1.ConditionReady, metav1.ConditionFalse, reason, mentions...)
}

// Condition checks a condition of the current generation: its status, its reason unless that is empty, and that its
// message has all the mentions.
func Condition(kind string, status metav1.ConditionStatus, reason string, mentions ...string) Check {
	return func(object *Object) error {
		current, err := StatusOf(object)
		if err != nil {
			return err
		}
		c := meta.FindStatusCondition(current.Conditions, kind)
		if c == nil || c.ObservedGeneration != object.GetGeneration() || c.Status != status ||
			reason != "" && c.Reason != reason || !mentionsAll(c.Message, mentions) {
			return fmt.Errorf("want %s=%s %s %q at generation %d, have %s",
				kind, status, reason, mentions, object.GetGeneration(), asJSON(current))
		}
		return nil
	}
}

// Problem checks that a policy or assignment is not Ready, and lists a problem with this reason and all the mentions.
func Problem(reason string, mentions ...string) Check {
	return func(object *Object) error {
		status, err := StatusOf(object)
		if err != nil {
			return err
		}
		wanted := func(p v1.Problem) bool { return p.Reason == reason && mentionsAll(p.String(), mentions) }
		if !slices.ContainsFunc(status.Problems, wanted) {
			return fmt.Errorf("want a problem %s %q, have %s", reason, mentions, asJSON(status))
		}
		return NotReady("")(object)
	}
}

// StatusOf decodes a policy's status, or those fields of it that another kind's status has too.
func StatusOf(object *Object) (status v1.PolicyStatus, err error) {
	fields, _ := Field(object, "status").(map[string]any)
	err = runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &status)
	return status, err
}

func mentionsAll(text string, mentions []string) bool {
	return !slices.ContainsFunc(mentions, func(mention string) bool { return !strings.Contains(text, mention) })
}
