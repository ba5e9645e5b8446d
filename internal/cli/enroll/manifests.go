package enroll

import (
	"embed"
	"strconv"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/fleetgen/fleetgen/internal/manifest"
)

//go:embed manifests
var manifests embed.FS

// These objects are among the manifests.
const (
	tokenSecret       = "fleetgen-hub-token"
	roleBinding       = "fleetgen-hub-role"
	requesterRole     = "fleetgen-hub-requester"
	overrideRole      = "fleetgen-override"
	protectionBinding = "fleetgen-protection"
)

// ownRole holds the rules that were given in a file.
const ownRole = "fleetgen-hub-role"

// Grant says what a member gives the hub.
type Grant struct {
	// Role names a ClusterRole in the member that stands in for the usual rights. With Rules, that is made of those.
	Role  string
	Rules []rbacv1.PolicyRule
	// Rotate is for short-lived tokens, Requester for the right to record creators, and Protect for the admission policy that
	// refuses changes of protected objects.
	Rotate, Requester, Protect bool
}

// Manifests returns all that joining puts in the member.
func (g Grant) Manifests() string {
	read := func(name string) string {
		text, _ := manifests.ReadFile("manifests/" + name + ".yaml") // it is embedded
		return string(text)
	}
	documents := []string{read("account")}
	if g.Rules != nil {
		role := &rbacv1.ClusterRole{Rules: g.Rules}
		role.APIVersion, role.Kind, role.Name = rbacv1.SchemeGroupVersion.String(), "ClusterRole", ownRole
		text, _ := yaml.Marshal(role) // it holds only text
		documents, g.Role = append(documents, string(text)), ownRole
	}
	for _, part := range []struct {
		wanted bool
		text   string
	}{
		{g.Role == "", read("base")}, {g.Role != "", strings.Replace(read("role"), `"ROLE"`, strconv.Quote(g.Role), 1)},
		{!g.Rotate, read("token")}, {g.Rotate, read("rotation")}, {g.Requester, read("requester")}, {g.Protect, read("protection")},
	} {
		if part.wanted {
			documents = append(documents, part.text)
		}
	}
	return strings.Join(documents, "---\n")
}

func (g Grant) objects() (objects []*unstructured.Unstructured, err error) {
	documents, err := manifest.Read([]string{"-"}, strings.NewReader(g.Manifests()))
	for _, document := range documents {
		objects = append(objects, document.Object)
	}
	return objects, err
}

// everything returns each object that some Grant makes.
func everything() ([]*unstructured.Unstructured, error) {
	usual, err := Grant{}.objects()
	if err != nil {
		return nil, err
	}
	others, err := Grant{Rules: []rbacv1.PolicyRule{}, Rotate: true, Requester: true, Protect: true}.objects()
	return append(usual, others...), err
}
