package app

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/decide"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// DefaultNamespace is where the hub is installed unless told otherwise.
const DefaultNamespace = "fleetgen-system"

// Settings are the options on which a policy's results depend. Commands that preview results need the same ones.
type Settings struct {
	Namespace            string               `json:"-"`
	HubName              string               `json:"hubName"`
	SourceNamespaces     []string             `json:"sourceNamespaces"`
	SourceKinds          []string             `json:"sourceKinds,omitempty"`
	ExceptionNamespaces  []string             `json:"exceptionNamespaces"`
	ExcludedNamespaces   []string             `json:"excludedNamespaces"`
	ClusterAPINamespaces []string             `json:"clusterAPINamespaces"`
	ProfileNamespaces    []string             `json:"clusterProfileNamespaces,omitempty"`
	ArgoCDNamespace      string               `json:"argoCDNamespace"`
	MaxTriggerKinds      int                  `json:"maxTriggerKinds"`
	Limits               engine.Limits        `json:"limits"`
	Prune                decide.PruneDefaults `json:"prune,omitzero"`
	// Installation is the one setting that a hub reads back. It has an entry of its own, which an operator may set.
	Installation string `json:"-"`
}

// DefaultSettings returns the settings of a hub with no flags.
func DefaultSettings() Settings {
	return Settings{
		Namespace: DefaultNamespace, HubName: "hub", SourceNamespaces: []string{"fleetgen-sources"},
		ExcludedNamespaces: []string{"kube-system", "kube-public", "kube-node-lease", "kyverno"},
		MaxTriggerKinds:    64, Limits: engine.DefaultLimits(),
		Prune: decide.PruneDefaults{BrakePolicyDeletion: true, FleetLimit: 100},
	}
}

// Trust returns the reach of policies on the hub with that identity.
func (s *Settings) Trust(hubID types.UID) *access.Trust {
	return &access.Trust{
		HubName: s.HubName, HubNamespace: s.Namespace, HubID: hubID, Installation: cmp.Or(s.Installation, string(hubID)),
		CredentialNamespaces: s.discoveryNamespaces(), Prune: s.Prune, SourceKinds: s.SourceKinds,
		SourceNamespaces: s.SourceNamespaces, ExcludedNamespaces: s.ExcludedNamespaces, MaxTriggerKinds: s.MaxTriggerKinds,
	}
}

// Exceptions returns the namespaces whose exceptions count.
func (s *Settings) Exceptions() []string {
	if len(s.ExceptionNamespaces) == 0 {
		return []string{s.Namespace}
	}
	return s.ExceptionNamespaces
}

func (s *Settings) discoveryNamespaces() []string {
	return slices.Concat(s.ClusterAPINamespaces, s.ProfileNamespaces, strings.Fields(s.ArgoCDNamespace))
}

// A running hub publishes its Settings in this ConfigMap of its namespace.
const (
	settingsConfigMap = "fleetgen-settings"
	settingsEntry     = "settings.json"
	installationEntry = "installation"
)

// IdentityEntry returns the entry by which an object of the hub's namespace tells one installation from another, if it has one.
func IdentityEntry(kind, name string) (entry string, has bool) {
	switch {
	case kind == "ConfigMap" && name == settingsConfigMap:
		return installationEntry, true
	case kind == "Secret" && name == RandomKeySecret:
		return randomKeyEntry, true
	}
	return "", false
}

// identify keeps the identity that an earlier process published, which a backup restores. A new installation has that
// of its cluster.
func (s *Settings) identify(ctx context.Context, live client.Reader, hubID types.UID) error {
	var published corev1.ConfigMap
	err := live.Get(ctx, client.ObjectKey{Namespace: s.Namespace, Name: settingsConfigMap}, &published)
	if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("read the installation's identity: %w", err)
	}
	s.Installation = cmp.Or(published.Data[installationEntry], string(hubID))
	return nil
}

func (s *Settings) publish(ctx context.Context, live client.Client) error {
	encoded, err := json.Marshal(s)
	if err != nil {
		return err
	}
	published := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: settingsConfigMap}}
	_, err = controllerutil.CreateOrUpdate(ctx, live, published, func() error {
		installation := published.Data[installationEntry]
		published.Data = map[string]string{settingsEntry: string(encoded), installationEntry: cmp.Or(installation, s.Installation)}
		return nil
	})
	return err
}

// ReadSettings returns the settings of the hub that runs, or last ran, in a namespace.
func ReadSettings(ctx context.Context, hub client.Reader, namespace string) (*Settings, error) {
	settings := DefaultSettings()
	settings.Namespace = namespace
	// A hub leaves out the brakes that it has off, so the defaults must not show through.
	settings.Prune = decide.PruneDefaults{}
	var published corev1.ConfigMap
	err := hub.Get(ctx, client.ObjectKey{Namespace: namespace, Name: settingsConfigMap}, &published)
	if err == nil {
		err = json.Unmarshal([]byte(published.Data[settingsEntry]), &settings)
	}
	if err != nil {
		return nil, fmt.Errorf("has a hub run in namespace %s? Cannot read its settings: %w", namespace, err)
	}
	settings.Installation = published.Data[installationEntry]
	return &settings, nil
}
