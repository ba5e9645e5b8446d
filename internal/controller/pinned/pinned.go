// Package pinned keeps the values of a policy's staged hub sources, each version in a Secret of the hub's namespace. No
// policy can read one, and whoever can could read every source through the members' credentials anyway.
package pinned

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"weak"

	lru "github.com/hashicorp/golang-lru/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/controller/revision"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/internal/kube/packed"
)

// Entry is the Secret's one key. It holds a content as JSON, compressed with gzip.
const Entry = "sources.json.gz"

const secretType corev1.SecretType = "fleetgen.io/sources"

// content is a stored format: fields may only be added.
type content struct {
	Scopes  []v1.SourceScope `json:"scopes"`
	Objects []access.Pinned  `json:"objects"`
}

// Name returns that of a policy's version with this number. Numbers only grow.
func Name(policy v1.PolicyReference, number int) string {
	return fmt.Sprintf("%s-%d", digest.Suffixed("fleetgen-sources-"+policy.Name, 63, policy.String()), number)
}

// Number is the reverse of Name. It returns 0 for the empty name.
func Number(name string) int {
	number, _ := strconv.Atoi(name[strings.LastIndexByte(name, '-')+1:])
	return number
}

// Version is one stored set of values.
type Version struct {
	*access.Pins
	// secret is nil until it is stored.
	secret *corev1.Secret
}

// Store keeps versions in the hub's namespace. It is safe for concurrent use.
type Store struct {
	client    client.Client
	namespace string
	// decoded lets all members that see a version share one copy, for as long as any does.
	decoded *lru.Cache[string, weak.Pointer[access.Pins]]
}

// NewStore returns a Store.
func NewStore(c client.Client, namespace string) *Store {
	decoded, _ := lru.New[string, weak.Pointer[access.Pins]](1024) // fails only on a size below 1
	return &Store{client: c, namespace: namespace, decoded: decoded}
}

// Load returns one version.
func (s *Store) Load(ctx context.Context, name string) (*access.Pins, error) {
	var secret corev1.Secret
	if err := s.client.Get(ctx, client.ObjectKey{Namespace: s.namespace, Name: name}, &secret, client.UnsafeDisableDeepCopy); err != nil {
		return nil, fmt.Errorf("cannot load the staged sources, so nothing is written here: %w", err)
	}
	return s.decode(&secret)
}

// List returns those of a policy's versions that can be read, the oldest first, and the names of all.
func (s *Store) List(ctx context.Context, from client.Reader, policy v1.PolicyReference) (readable []Version, all []string, err error) {
	var secrets corev1.SecretList
	err = from.List(ctx, &secrets, client.InNamespace(s.namespace), client.MatchingLabels{v1.LabelPolicyKey: revision.PolicyKey(policy)})
	if err != nil {
		return nil, nil, err
	}
	for i := range secrets.Items {
		secret := &secrets.Items[i]
		if secret.Type != secretType {
			continue
		}
		all = append(all, secret.Name)
		if pins, err := s.decode(secret); err == nil { // its members report one that is damaged
			readable = append(readable, Version{Pins: pins, secret: secret})
		}
	}
	slices.SortFunc(readable, func(a, b Version) int { return cmp.Compare(Number(a.Name()), Number(b.Name())) })
	return readable, all, nil
}

func (s *Store) decode(secret *corev1.Secret) (*access.Pins, error) {
	version := digest.Stable(16, string(secret.Data[Entry]))
	if known, found := s.decoded.Get(secret.Name + version); found {
		if pins := known.Value(); pins != nil {
			return pins, nil
		}
	}
	var stored content
	text, err := packed.Unpack(secret.Data[Entry])
	if err == nil {
		err = json.Unmarshal(text, &stored)
	}
	if err != nil || slices.ContainsFunc(stored.Objects, func(p access.Pinned) bool { return p.Object == nil }) {
		return nil, fmt.Errorf("the staged sources in Secret %s were altered, and cannot be read", secret.Name) // err may quote them
	}
	pins := access.NewPins(secret.Name, version, stored.Scopes, stored.Objects)
	s.decoded.Add(secret.Name+version, weak.Make(pins))
	return pins, nil
}

var errTooLarge = errors.New("the sources take more than 1 MiB when compressed; read fewer, or take Sources out of rollout.stage")

// Save creates a version, or updates one that List returned if that is still current.
func (s *Store) Save(ctx context.Context, policy v1.PolicyReference, version Version) error {
	text, err := json.Marshal(content{version.Scopes(), version.Objects()})
	if err != nil {
		return err
	}
	data := packed.Pack(text)
	if len(data) > corev1.MaxSecretSize {
		return errTooLarge
	}
	secret := &corev1.Secret{
		Type: secretType, Data: map[string][]byte{Entry: data},
		ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, Name: version.Name(), Labels: map[string]string{
			v1.LabelManagedBy: v1.ManagedBy, v1.LabelPolicyKey: revision.PolicyKey(policy),
		}},
	}
	if version.secret == nil {
		return s.client.Create(ctx, secret)
	}
	secret.ResourceVersion = version.secret.ResourceVersion
	return s.client.Update(ctx, secret)
}

// Restore stores again a version that List once returned, in place of whatever has become of its Secret.
func (s *Store) Restore(ctx context.Context, policy v1.PolicyReference, version Version) error {
	if err := s.Delete(ctx, []string{version.Name()}); err != nil {
		return err
	}
	return s.Save(ctx, policy, Version{Pins: version.Pins})
}

// Delete deletes versions.
func (s *Store) Delete(ctx context.Context, names []string) error {
	for _, name := range names {
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, Name: name}}
		if err := s.client.Delete(ctx, secret); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return nil
}
