package testbed

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"
	sigsyaml "sigs.k8s.io/yaml"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// Object is an object of any kind.
type Object = unstructured.Unstructured

// Ref names an object.
type Ref struct{ APIVersion, Kind, Namespace, Name string }

// Namespace names a Namespace.
func Namespace(name string) Ref { return Ref{"v1", "Namespace", "", name} }

// ConfigMap names a ConfigMap.
func ConfigMap(namespace, name string) Ref { return Ref{"v1", "ConfigMap", namespace, name} }

// Secret names a Secret.
func Secret(namespace, name string) Ref { return Ref{"v1", "Secret", namespace, name} }

// Policy names a GeneratingPolicy of fleetgen.io.
func Policy(name string) Ref { return Ref{v1.GroupVersion.String(), v1.KindGeneratingPolicy, "", name} }

// MemberCluster names a MemberCluster.
func MemberCluster(name string) Ref { return Ref{v1.GroupVersion.String(), "MemberCluster", "", name} }

// RefOf names an object.
func RefOf(object *Object) Ref {
	return Ref{object.GetAPIVersion(), object.GetKind(), object.GetNamespace(), object.GetName()}
}

func (r Ref) String() string { return r.Kind + " " + path.Join(r.Namespace, r.Name) }

// Object returns an object that has only its kind and name.
func (r Ref) Object() *Object {
	object := &Object{}
	object.SetAPIVersion(r.APIVersion)
	object.SetKind(r.Kind)
	object.SetNamespace(r.Namespace)
	object.SetName(r.Name)
	return object
}

// Decode parses YAML documents. Tabs that start a line are dropped, so YAML may be indented with the Go around it.
func Decode(documents string) ([]*Object, error) {
	var text strings.Builder
	for line := range strings.Lines(documents) {
		text.WriteString(strings.TrimLeft(line, "\t"))
	}
	var objects []*Object
	for decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(text.String())); ; {
		var object *Object
		switch err := decoder.Decode(&object); {
		case errors.Is(err, io.EOF):
			return objects, nil
		case err != nil:
			return nil, fmt.Errorf("%w in\n%s", err, &text)
		case object != nil:
			objects = append(objects, object)
		}
	}
}

// Apply applies YAML documents in order, on the server's side and by force.
func (c *Cluster) Apply(ctx context.Context, documents string) error {
	objects, err := Decode(documents)
	if err != nil {
		return err
	}
	return c.ApplyObjects(ctx, objects...)
}

// ApplyObjects is like Apply, and updates each object to what was stored. It waits for a CRD to be established.
func (c *Cluster) ApplyObjects(ctx context.Context, objects ...*Object) error {
	for _, object := range objects {
		err := c.Client.Apply(ctx, client.ApplyConfigurationFromUnstructured(object), client.FieldOwner("testbed"), client.ForceOwnership)
		if err == nil && object.GetKind() == "CustomResourceDefinition" {
			_, err = c.Await(ctx, RefOf(object), served(ctx, c))
		}
		if err != nil {
			return fmt.Errorf("apply %s: %w", RefOf(object), err)
		}
	}
	return nil
}

// served checks that a CRD's kind can be listed in its stored version, which comes a moment after the CRD is established.
// Discovery alone would not tell, since the client may remember the kind from an earlier CRD.
func served(ctx context.Context, c *Cluster) Check {
	return func(crd *Object) error {
		kind := schema.GroupKind{Group: Text(crd, "spec", "group"), Kind: Text(crd, "spec", "names", "kind")}
		stored, _, _ := unstructured.NestedStringSlice(crd.Object, "status", "storedVersions")
		if len(stored) == 0 {
			return errors.New("it has no stored version yet")
		}
		var list metav1.PartialObjectMetadataList
		list.SetGroupVersionKind(kind.WithVersion(stored[len(stored)-1]))
		return c.Client.List(ctx, &list, client.Limit(1))
	}
}

// Get reads an object.
func (c *Cluster) Get(ctx context.Context, ref Ref) (*Object, error) {
	object := ref.Object()
	return object, c.Client.Get(ctx, client.ObjectKeyFromObject(object), object)
}

// Patch edits an object as a person would, with a merge patch written in YAML or JSON.
func (c *Cluster) Patch(ctx context.Context, ref Ref, patch string) (*Object, error) {
	body, err := mergePatch(patch)
	if err != nil {
		return nil, err
	}
	object := ref.Object()
	return object, c.Client.Patch(ctx, object, body, client.FieldOwner("kubectl-edit"))
}

// PatchStatus is like Patch, on the status subresource.
func (c *Cluster) PatchStatus(ctx context.Context, ref Ref, patch string) error {
	body, err := mergePatch(patch)
	if err != nil {
		return err
	}
	return c.Client.Status().Patch(ctx, ref.Object(), body, client.FieldOwner("kubectl-edit"))
}

func mergePatch(text string) (client.Patch, error) {
	body, err := sigsyaml.YAMLToJSON([]byte(text))
	return client.RawPatch(types.MergePatchType, body), err
}

// Delete deletes an object, and does not wait for finalizers.
func (c *Cluster) Delete(ctx context.Context, ref Ref) error {
	return c.Client.Delete(ctx, ref.Object(), client.PropagationPolicy("Background"))
}

// Field returns the value at a path, or nil if there is none.
func Field(object *Object, path ...string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(object.Object, path...)
	return value
}

// Text returns the string at a path, or "" if there is none.
func Text(object *Object, path ...string) string {
	text, _ := Field(object, path...).(string)
	return text
}
