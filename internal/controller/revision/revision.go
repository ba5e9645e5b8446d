// Package revision stores the versions of a policy's spec as ControllerRevisions, and compiles each once for the fleet.
package revision

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"weak"

	"golang.org/x/sync/singleflight"
	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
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

// Name returns that of a spec's revision, without compiling it.
func Name(policy v1.PolicyReference, spec *v1.PolicySpec) string {
	_, name := identify(policy, spec)
	return name
}

func identify(policy v1.PolicyReference, spec *v1.PolicySpec) (*v1.PolicySpec, string) {
	spec = spec.DeepCopy()
	spec.ClusterSelector, spec.Rollout, spec.Suspend = nil, nil, false
	for _, entry := range spec.Generate {
		if entry.Object != nil {
			entry.Object.Raw = canonical(entry.Object.Raw)
		}
	}
	return spec, digest.Suffixed(policy.Name, 63, policy.String(), string(encode(spec)))
}

// canonical gives the same JSON for a value however that was written, so that its revision keeps its name.
func canonical(raw []byte) []byte {
	var value any
	if utiljson.Unmarshal(raw, &value) != nil {
		return raw // The compiler says what is wrong with it.
	}
	encoded, _ := json.Marshal(value) // It was decoded from JSON.
	return encoded
}

func encode(spec *v1.PolicySpec) []byte {
	encoded, _ := json.Marshal(spec) // API types always encode
	return encoded
}

// Store keeps revisions in the hub's namespace.
type Store struct {
	// Client reads from a cache.
	Client client.Client
	// Live reads from the API server. Only Save needs it.
	Live      client.Reader
	Namespace string
	Limits    engine.Limits

	// compiled holds a weak.Pointer[access.Revision] by name, so that a revision lives as long as some member runs it.
	compiled sync.Map
	// compiling keeps members that start together from each compiling the same revision.
	compiling singleflight.Group
}

// Compile returns the revision of a spec, without storing it.
func (s *Store) Compile(policy v1.PolicyReference, spec *v1.PolicySpec) (*access.Revision, error) {
	return s.compile(Name(policy, spec), policy, spec)
}

func (s *Store) compile(name string, policy v1.PolicyReference, spec *v1.PolicySpec) (*access.Revision, error) {
	shared, err, _ := s.compiling.Do(name, func() (any, error) {
		if revision := s.cached(name); revision != nil {
			return revision, nil
		}
		revision, err := Compile(policy, spec, s.Limits)
		if err == nil {
			s.compiled.Store(name, weak.Make(revision))
		}
		return revision, err
	})
	return shared.(*access.Revision), err
}

func (s *Store) cached(name string) *access.Revision {
	if pointer, ok := s.compiled.Load(name); ok {
		return pointer.(weak.Pointer[access.Revision]).Value()
	}
	return nil
}

// Has reports whether the cache shows a revision as it was stored.
func (s *Store) Has(ctx context.Context, policy v1.PolicyReference, name string) bool {
	var stored appsv1.ControllerRevision
	return s.Client.Get(ctx, client.ObjectKey{Namespace: s.Namespace, Name: name}, &stored) == nil && intact(policy, &stored)
}

// Save stores a revision, in place of an altered one if need be.
func (s *Store) Save(ctx context.Context, policy v1.PolicyReference, revision *access.Revision, generation int64) error {
	err := s.create(ctx, policy, revision, generation)
	if !apierrors.IsAlreadyExists(err) {
		return err
	}
	// The cache lacks one that is new, or has lost its label. The hub may list revisions, but not get them.
	var existing appsv1.ControllerRevisionList
	if err := s.Live.List(ctx, &existing, client.InNamespace(s.Namespace), client.MatchingFields{"metadata.name": revision.Name}); err != nil {
		return err
	}
	for _, stored := range existing.Items {
		if intact(policy, &stored) {
			return nil
		}
		if err := s.Client.Delete(ctx, &stored, client.Preconditions{UID: &stored.UID}); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return s.create(ctx, policy, revision, generation)
}

func (s *Store) create(ctx context.Context, policy v1.PolicyReference, revision *access.Revision, generation int64) error {
	reference, _ := json.Marshal(policy) // API types always encode
	stored := &appsv1.ControllerRevision{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: s.Namespace, Name: revision.Name,
			Labels:      map[string]string{v1.LabelManagedBy: v1.ManagedBy, v1.LabelPolicyKey: PolicyKey(policy)},
			Annotations: map[string]string{v1.AnnotationPolicy: string(reference)},
		},
		Revision: generation,
		Data:     runtime.RawExtension{Raw: encode(revision.Spec)},
	}
	if err := s.Client.Create(ctx, stored); err != nil {
		return err
	}
	if !intact(policy, stored) {
		return errors.New("admission changes its data, labels or annotations; exempt the hub's namespace from that")
	}
	return nil
}

// intact reports whether a stored revision holds the spec that it is named for, and has the marks by which it is found.
func intact(policy v1.PolicyReference, stored *appsv1.ControllerRevision) bool {
	owner, _ := PolicyOf(stored) // the zero reference is no policy's
	marked := owner == policy && stored.Labels[v1.LabelManagedBy] == v1.ManagedBy && stored.Labels[v1.LabelPolicyKey] == PolicyKey(policy)
	_, err := specOf(policy, stored)
	return marked && err == nil
}

func specOf(policy v1.PolicyReference, stored *appsv1.ControllerRevision) (*v1.PolicySpec, error) {
	var spec v1.PolicySpec
	if err := json.Unmarshal(stored.Data.Raw, &spec); err != nil {
		return nil, err
	}
	if Name(policy, &spec) != stored.Name {
		return nil, errors.New("it was altered, and no longer holds the spec that it is named for")
	}
	return &spec, nil
}

// Load returns a stored revision.
func (s *Store) Load(ctx context.Context, policy v1.PolicyReference, name string) (*access.Revision, error) {
	if revision := s.cached(name); revision != nil {
		return revision, nil
	}
	var stored appsv1.ControllerRevision
	if err := s.Client.Get(ctx, client.ObjectKey{Namespace: s.Namespace, Name: name}, &stored); err != nil {
		return nil, fmt.Errorf("load revision %s: %w", name, err)
	}
	spec, err := specOf(policy, &stored)
	if err != nil {
		return nil, fmt.Errorf("load revision %s: %w", name, err)
	}
	return s.compile(name, policy, spec)
}

// Replaced returns the spec.replaces of a revision. It returns none if name is empty or the revision is lost or damaged,
// since that must not keep out the next. It fails if the revision cannot be read now.
func (s *Store) Replaced(ctx context.Context, policy v1.PolicyReference, name string) (replaces []string, err error) {
	if name == "" {
		return nil, nil
	}
	if revision := s.cached(name); revision != nil {
		return revision.Spec.Replaces, nil
	}
	var stored appsv1.ControllerRevision
	if err := s.Client.Get(ctx, client.ObjectKey{Namespace: s.Namespace, Name: name}, &stored); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	if spec, damage := specOf(policy, &stored); damage == nil {
		replaces = spec.Replaces
	}
	return replaces, nil
}

// Unused names a policy's stored revisions but for those in use.
func (s *Store) Unused(ctx context.Context, policy v1.PolicyReference, inUse sets.Set[string]) (sets.Set[string], error) {
	var stored appsv1.ControllerRevisionList
	if err := s.Client.List(ctx, &stored, client.InNamespace(s.Namespace), client.MatchingLabels{v1.LabelPolicyKey: PolicyKey(policy)}); err != nil {
		return nil, err
	}
	unused := sets.New[string]()
	for _, revision := range stored.Items {
		if !inUse.Has(revision.Name) && revision.DeletionTimestamp == nil {
			unused.Insert(revision.Name)
		}
	}
	return unused, nil
}

// Delete deletes revisions.
func (s *Store) Delete(ctx context.Context, names sets.Set[string]) error {
	for name := range names {
		s.compiled.Delete(name)
		stored := &appsv1.ControllerRevision{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: name}}
		if err := s.Client.Delete(ctx, stored); client.IgnoreNotFound(err) != nil {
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
