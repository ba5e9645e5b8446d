// Package revision stores the versions of a policy's spec as ControllerRevisions, and compiles each once for the fleet.
package revision

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"weak"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// Compile makes the revision of a spec.
func Compile(policy v1.PolicyReference, spec *v1.PolicySpec, limits engine.Limits) (*access.Revision, error) {
	spec, name := identify(policy, spec)
	compiled, err := engine.Compile(spec, engine.Options{Namespace: policy.Namespace, Limits: limits})
	if err != nil {
		return nil, err
	}
	return &access.Revision{Name: name, Spec: spec, Policy: compiled}, nil
}

func identify(policy v1.PolicyReference, spec *v1.PolicySpec) (*v1.PolicySpec, string) {
	spec = spec.DeepCopy()
	spec.ClusterSelector, spec.Rollout, spec.Suspend = nil, nil, false
	return spec, digest.Suffixed(policy.Name, 63, policy.String(), string(encode(spec)))
}

func encode(spec *v1.PolicySpec) []byte {
	encoded, _ := json.Marshal(spec) // API types always encode
	return encoded
}

// Store keeps revisions in the hub's namespace.
type Store struct {
	// Client reads from a cache.
	Client    client.Client
	Namespace string
	Limits    engine.Limits

	// compiled holds a weak.Pointer[access.Revision] by name, so that a revision lives as long as some member runs it.
	compiled sync.Map
	// compiling keeps members that start together from each compiling the same revision.
	compiling sync.Mutex
}

// Compile returns the revision of a spec, without storing it.
func (s *Store) Compile(policy v1.PolicyReference, spec *v1.PolicySpec) (*access.Revision, error) {
	_, name := identify(policy, spec)
	return s.compile(name, policy, spec)
}

func (s *Store) compile(name string, policy v1.PolicyReference, spec *v1.PolicySpec) (*access.Revision, error) {
	s.compiling.Lock()
	defer s.compiling.Unlock()
	if revision := s.cached(name); revision != nil {
		return revision, nil
	}
	revision, err := Compile(policy, spec, s.Limits)
	if err != nil {
		return nil, err
	}
	revision.Name = name
	s.compiled.Store(name, weak.Make(revision))
	return revision, nil
}

func (s *Store) cached(name string) *access.Revision {
	if pointer, ok := s.compiled.Load(name); ok {
		return pointer.(weak.Pointer[access.Revision]).Value()
	}
	return nil
}

// Save stores a revision unless it is there.
func (s *Store) Save(ctx context.Context, policy v1.PolicyReference, revision *access.Revision, generation int64) error {
	stored := &appsv1.ControllerRevision{}
	if s.Client.Get(ctx, client.ObjectKey{Namespace: s.Namespace, Name: revision.Name}, stored) == nil {
		return nil
	}
	reference, _ := json.Marshal(policy)
	return client.IgnoreAlreadyExists(s.Client.Create(ctx, &appsv1.ControllerRevision{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: s.Namespace, Name: revision.Name,
			Labels:      map[string]string{v1.LabelManagedBy: v1.ManagedBy, v1.LabelPolicyKey: PolicyKey(policy)},
			Annotations: map[string]string{v1.AnnotationPolicy: string(reference)},
		},
		Revision: generation,
		Data:     runtime.RawExtension{Raw: encode(revision.Spec)},
	}))
}

// Load returns a stored revision.
func (s *Store) Load(ctx context.Context, policy v1.PolicyReference, name string) (*access.Revision, error) {
	if revision := s.cached(name); revision != nil {
		return revision, nil
	}
	var stored appsv1.ControllerRevision
	var spec v1.PolicySpec
	err := s.Client.Get(ctx, client.ObjectKey{Namespace: s.Namespace, Name: name}, &stored)
	if err == nil {
		err = json.Unmarshal(stored.Data.Raw, &spec)
	}
	if err != nil {
		return nil, fmt.Errorf("load revision %s: %w", name, err)
	}
	return s.compile(name, policy, &spec)
}

// Collect deletes a policy's revisions but for those in use.
func (s *Store) Collect(ctx context.Context, policy v1.PolicyReference, inUse sets.Set[string]) error {
	var stored appsv1.ControllerRevisionList
	if err := s.Client.List(ctx, &stored, client.InNamespace(s.Namespace), client.MatchingLabels{v1.LabelPolicyKey: PolicyKey(policy)}); err != nil {
		return err
	}
	for _, revision := range stored.Items {
		if inUse.Has(revision.Name) {
			continue
		}
		s.compiled.Delete(revision.Name)
		if err := client.IgnoreNotFound(s.Client.Delete(ctx, &revision)); err != nil {
			return err
		}
	}
	return nil
}

// PolicyOf returns the policy that a stored revision belongs to.
func PolicyOf(stored client.Object) (v1.PolicyReference, error) {
	var policy v1.PolicyReference
	err := json.Unmarshal([]byte(stored.GetAnnotations()[v1.AnnotationPolicy]), &policy)
	return policy, err
}

// PolicyKey is the value of v1.LabelPolicyKey.
func PolicyKey(policy v1.PolicyReference) string { return digest.Stable(20, policy.String()) }
