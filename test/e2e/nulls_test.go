package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fleetgen/fleetgen/test/testbed"
)

func TestNullInAMapKeepsItsKeyAndIsWrittenOnce(t *testing.T) {
	s := begin(t)
	s.one.put(ref("apiextensions.k8s.io/v1/CustomResourceDefinition", "", "gates."+s.id+".example.com"), `
		spec:
		  group: $ID.example.com
		  scope: Namespaced
		  names: {kind: Gate, plural: gates}
		  versions:
		  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {
		      note: {type: string},
		      budget: {type: object, additionalProperties: {x-kubernetes-int-or-string: true}},
		      peers: {type: array, items: {type: object, additionalProperties: {type: string}}}}}}}}}`)
	testbed.Eventually(t, func() error {
		if _, err := s.one.Cluster.Kubectl("get", "--raw", "/openapi/v3/apis/"+s.id+".example.com/v1"); err != nil {
			return fmt.Errorf("the kind is not yet described: %w", err)
		}
		return nil
	})
	s.enforce(template(`
		{apiVersion: v1, kind: ResourceQuota, metadata: {namespace: $ID, name: q, labels: {team: null}}, spec: {hard: {pods: (( null ))}}}
		---
		{apiVersion: $ID.example.com/v1, kind: Gate, metadata: {namespace: $ID, name: g}, spec: {note: null, budget: {cpu: null}, peers: [{team: null}]}}`))
	s.addTrigger("a")
	quota, gate := ref("v1/ResourceQuota", s.id, "q"), ref(s.id+".example.com/v1/Gate", s.id, "g")
	s.one.Await(quota, testbed.Has(`{metadata: {labels: {team: ""}}, spec: {hard: {pods: "0"}}}`))
	s.one.Await(gate, testbed.Has(`spec: {note: null, budget: {cpu: "0"}, peers: [{team: ""}]}`))
	s.awaitPolicy(testbed.Ready, testbed.Has(`status: {downstreams: 2}`))
	assert.Len(t, s.one.writes(quota), 1)
	assert.Len(t, s.one.writes(gate), 1)
}
