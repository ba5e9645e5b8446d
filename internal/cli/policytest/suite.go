package policytest

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fleetgen/fleetgen/internal/manifest"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// find returns the tests in some folders, hidden ones too. Any other path is a test itself.
func find(paths []string) (tests []string, err error) {
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		if !info.IsDir() {
			tests = append(tests, filepath.Clean(path))
			continue
		}
		err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return fmt.Errorf("%s: %w", path, err)
			case entry.IsDir() && entry.Name() == ".git":
				return fs.SkipDir
			case !entry.IsDir() && slices.Contains(manifest.TestFiles, entry.Name()):
				tests = append(tests, filepath.Join(path, name))
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return sets.List(sets.New(tests...)), nil
}

// suite is one test, with what its files hold.
type suite struct {
	*testFile
	document manifest.Document
	// inputs are the files that have been read, but for those of what is to be generated.
	inputs sets.Set[string]

	// policies may have CRDs and exceptions among them. triggers are the resources, and others the rest of the member's objects.
	policies, triggers, others, hubObjects []manifest.Document
	// twins has each trigger that has the name of an earlier one. It is evaluated in that one's place.
	twins     map[*unstructured.Unstructured][]manifest.Document
	requester engine.User

	triggersByName, hubObjectsByName nameIndex
	// resourceValues has those of each entry in Values.Policies.
	resourceValues []map[string]variables
}

// nameIndex finds objects by their namespace and name, of which either or both may be left out.
type nameIndex map[types.NamespacedName][]*unstructured.Unstructured

func indexByName(documents []manifest.Document) nameIndex {
	index := nameIndex{}
	for _, d := range documents {
		id := identityOf(d.Object)
		for key := range sets.New(
			types.NamespacedName{}, types.NamespacedName{Namespace: id.namespace},
			types.NamespacedName{Name: id.name}, types.NamespacedName{Namespace: id.namespace, Name: id.name},
		) {
			index[key] = append(index[key], d.Object)
		}
	}
	return index
}

func load(path string) (*suite, error) {
	document, err := manifest.ReadMapping(path)
	if err != nil {
		return nil, err
	}
	file, err := manifest.Decode[testFile](document)
	if err != nil {
		return nil, err
	}
	s := &suite{testFile: file, document: document, inputs: sets.New(path)}
	for _, part := range []struct {
		field string
		files []string
		into  *[]manifest.Document
	}{
		{"policies", s.Policies, &s.policies}, {"exceptions", s.Exceptions, &s.policies}, {"resources", s.Resources, &s.triggers},
		{"targetResources", s.TargetResources, &s.others}, {"hubResources", s.HubResources, &s.hubObjects},
	} {
		for i, name := range part.files {
			documents, err := s.read(s.pathOf(name))
			if err != nil {
				return nil, s.fault(fmt.Sprintf("%s[%d]", part.field, i), err)
			}
			*part.into = append(*part.into, documents...)
		}
	}
	s.findTwins()
	s.triggersByName, s.hubObjectsByName = indexByName(s.triggers), indexByName(s.hubObjects)
	errs := []error{s.fault("context", s.loadResources(s.Context))}
	for i, name := range s.ClusterResources {
		errs = append(errs, s.fault(fmt.Sprintf("clusterResources[%d]", i), s.loadResources(name)))
	}
	return s, errors.Join(append(errs, s.fault("userinfo", s.loadUser()), s.fault("variables", s.loadValues()))...)
}

func (s *suite) findTwins() {
	seen := sets.New[identity]()
	s.twins = map[*unstructured.Unstructured][]manifest.Document{}
	for _, trigger := range s.triggers {
		if seen.Has(identityOf(trigger.Object)) {
			s.twins[trigger.Object] = []manifest.Document{trigger}
		}
		seen.Insert(identityOf(trigger.Object))
	}
}

// fault places an error, which may be nil, at a field of the test.
func (s *suite) fault(field string, err error) error {
	if err == nil {
		return nil
	}
	return s.document.Fault(fmt.Errorf("%s: %w", field, err))
}

// pathOf never returns what stands for standard input.
func (s *suite) pathOf(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	if path := filepath.Join(filepath.Dir(s.document.Origin), name); path != manifest.Stdin {
		return path
	}
	return "./" + manifest.Stdin
}

func (s *suite) read(path string) ([]manifest.Document, error) {
	s.inputs.Insert(path)
	documents, _, err := manifest.ReadRepository([]string{path}, nil)
	return documents, err
}

// readAs returns an empty value if there is no name.
func readAs[T any](s *suite, name string) (*T, error) {
	if name == "" {
		return new(T), nil
	}
	s.inputs.Insert(s.pathOf(name))
	document, err := manifest.ReadMapping(s.pathOf(name))
	if err != nil {
		return nil, err
	}
	return manifest.Decode[T](document)
}

func (s *suite) loadResources(name string) error {
	file, err := readAs[resourcesFile](s, name)
	if err != nil {
		return err
	}
	for i, fields := range file.Spec.Resources {
		s.addOther(fields, fmt.Sprintf("%s, resource %d", s.pathOf(name), i+1))
	}
	for _, crd := range file.Spec.CRDs {
		documents, err := s.read(s.pathOf(filepath.Join(filepath.Dir(name), crd)))
		if err != nil {
			return err
		}
		s.policies = append(s.policies, documents...)
	}
	return nil
}

func (s *suite) addOther(fields map[string]any, origin string) {
	s.others = append(s.others, manifest.Document{Object: &unstructured.Unstructured{Object: fields}, Origin: origin})
}

func (s *suite) loadUser() error {
	file, err := readAs[userFile](s, s.UserInfo)
	if err == nil {
		s.requester = file.UserInfo.User
	}
	return err
}

func (s *suite) loadValues() (err error) {
	if s.Values == nil {
		s.Values, err = readAs[values](s, s.Variables)
	} else if s.Variables != "" {
		err = errors.New("set either this or values")
	}
	if err != nil {
		return err
	}
	for _, policy := range s.Values.Policies {
		s.resourceValues = append(s.resourceValues, byResource(policy.Resources))
	}
	add := func(namespace *unstructured.Unstructured) {
		namespace.SetGroupVersionKind(schema.GroupVersionKind{Version: "v1", Kind: "Namespace"})
		s.addOther(namespace.Object, cmp.Or(s.Variables, s.document.Origin))
	}
	for _, fields := range s.Values.Namespaces {
		add(&unstructured.Unstructured{Object: fields})
	}
	for _, labelled := range s.Values.NamespaceSelector {
		namespace := &unstructured.Unstructured{}
		namespace.SetName(labelled.Name)
		namespace.SetLabels(labelled.Labels)
		add(namespace)
	}
	return nil
}

// identity says which object is meant. An object that names no namespace is in the default one, or in none.
type identity struct {
	kind            schema.GroupKind
	namespace, name string
}

const defaultNamespace = "default"

func identityOf(object *unstructured.Unstructured) identity {
	return identity{object.GroupVersionKind().GroupKind(), cmp.Or(object.GetNamespace(), defaultNamespace), object.GetName()}
}

func nameOf(object *unstructured.Unstructured) string {
	return object.GetKind() + " " + filepath.ToSlash(filepath.Join(object.GetNamespace(), object.GetName()))
}

// firstOfEach leaves out each object that an earlier document has too.
func firstOfEach(documents ...[]manifest.Document) []manifest.Document {
	seen := sets.New[identity]()
	return slices.DeleteFunc(slices.Concat(documents...), func(d manifest.Document) bool {
		defer seen.Insert(identityOf(d.Object))
		return seen.Has(identityOf(d.Object))
	})
}
