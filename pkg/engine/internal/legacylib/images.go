package legacylib

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/fleetgen/fleetgen/internal/legacy/jmes"
)

var inTemplate = []string{"spec", "template", "spec"}

// podSpecs says where each kind of workload describes its pods.
var podSpecs = map[string][]string{
	"Pod":       {"spec"},
	"CronJob":   {"spec", "jobTemplate", "spec", "template", "spec"},
	"DaemonSet": inTemplate, "Deployment": inTemplate, "Job": inTemplate, "ReplicaSet": inTemplate,
	"ReplicationController": inTemplate, "StatefulSet": inTemplate,
}

// costOfImage covers the regular expressions that parse one.
const costOfImage = 200

// images returns a workload's images, by the sort of container and then by its name.
func images(h host, args []any) (any, error) {
	object, _ := args[0].(map[string]any)
	kind, _ := object["kind"].(string)
	all := map[string]any{}
	if podSpecs[kind] == nil {
		return all, nil
	}
	found, _, _ := unstructured.NestedFieldNoCopy(object, podSpecs[kind]...)
	spec, _ := found.(map[string]any)
	for _, sort := range []string{"containers", "initContainers", "ephemeralContainers"} {
		containers, _ := spec[sort].([]any)
		byName, err := imagesOf(h, containers)
		if err != nil {
			return nil, err
		}
		if len(byName) > 0 {
			all[sort] = byName
		}
	}
	return all, nil
}

func imagesOf(h host, containers []any) (map[string]any, error) {
	byName := map[string]any{}
	for _, container := range containers {
		fields, _ := container.(map[string]any)
		name, _ := fields["name"].(string)
		text, _ := fields["image"].(string)
		if text == "" {
			continue
		}
		h.Spend(costOfImage + uint64(len(text)))
		image, err := jmes.ParseImage(text)
		if err != nil {
			return nil, fmt.Errorf("the image of container %s: %w", name, err)
		}
		byName[name], err = runtime.DefaultUnstructuredConverter.ToUnstructured(&image)
		if err != nil {
			return nil, err
		}
	}
	return byName, nil
}
