package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/fleetgen/fleetgen/test/testbed"
)

func hubTriggerPolicy(version int) string {
	return fmt.Sprintf(`
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata: {name: from-hub}
spec:
  triggerSource: Hub
  evaluation: {synchronize: {enabled: true}, generateExisting: {enabled: true}}
  matchConstraints:
    resourceRules: [{apiGroups: [example.com], apiVersions: [v1], resources: [tenants], operations: [CREATE]}]
  generate:
    - expression: 'generator.apply(object.metadata.name, [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "from-hub"}, "data": {"value": %q}}])'
`, payload(version))
}

// patchPolicy keeps a value in ConfigMaps that are nobody's downstreams.
func patchPolicy(version int) string {
	object := fmt.Sprintf(`{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "theirs"}, "data": {"value": %q}}`, payload(version))
	return strings.Replace(policy("patch", object), "generator.apply", "generator.patch", 1)
}

func legacyPolicy(version int) string {
	return fmt.Sprintf(`
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: legacy}
spec:
  rules:
    - name: data
      match: {any: [{resources: {kinds: [Namespace], selector: {matchLabels: {bench: "yes"}}}}]}
      generate:
        generateExisting: true
        synchronize: true
        apiVersion: v1
        kind: ConfigMap
        name: legacy
        namespace: "{{request.object.metadata.name}}"
        data: {data: {value: %q}}
`, payload(version))
}

// benchKinds races an edit of each other kind of policy against the same edit of a plain one.
func benchKinds(ctx context.Context) {
	s := newSingle(ctx, 1000, "--source-kinds=tenants.example.com")
	defer s.stop()
	applyTenants(ctx, s.HubCluster, s.count, func(i int) string { return tenant(team(i), "first", 1) })
	each(s.count, func(i int) error { return s.member.Client.Create(ctx, testbed.ConfigMap(team(i), "theirs").Object()) })
	s.apply(dataPolicy("data", 0))
	version := 0
	for _, kind := range []struct {
		name   string
		policy func(version int) string
	}{{"hub triggers", hubTriggerPolicy}, {"patches", patchPolicy}, {"a legacy rule", legacyPolicy}} {
		s.apply(kind.policy(version))
		var took, cpu race
		edit := func(document string, spent *times) func() time.Duration {
			return func() time.Duration {
				j := s.apply(document)
				*spent = append(*spent, j.cpu/time.Duration(s.count))
				return j.took
			}
		}
		for range *runs {
			version++
			took.run(edit(kind.policy(version), &cpu.ours), edit(dataPolicy("data", version), &cpu.rival))
		}
		took.report(kind.name+", against a plain policy", 1.3)
		row("  hub CPU for each write", "%s against %s", rounded(cpu.ours.median()), rounded(cpu.rival.median()))
	}
}
