package main

import (
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/fleetgen/fleetgen/test/testbed"
)

const namespace = "shop"

var (
	policies = []string{"default-deny", "quota", "pull-secret"}

	networkPolicy = testbed.Ref{APIVersion: "networking.k8s.io/v1", Kind: "NetworkPolicy", Namespace: namespace, Name: "default-deny"}
	quota         = testbed.Ref{APIVersion: "v1", Kind: "ResourceQuota", Namespace: namespace, Name: "team"}
	pullSecret    = testbed.Secret(namespace, "regcred")
)

// tour is what the demo shows. Each step acts, waits for the result, and then says what it saw.
type tour struct{ *testbed.Fleet }

func (t tour) give(ctx context.Context) error {
	for _, step := range []func(context.Context) (string, error){
		t.showMembers, t.applyPolicies, t.createNamespaces, t.edit, t.delete, t.rotate, t.showStatus, t.onboard,
	} {
		began := time.Now()
		seen, err := step(ctx)
		if err != nil {
			return err
		}
		fmt.Printf("ok %5.2fs  %s\n", time.Since(began).Seconds(), strings.ReplaceAll(seen, "\n", "\n             "))
	}
	return nil
}

func (t tour) showMembers(ctx context.Context) (string, error) {
	var names []string
	for _, m := range t.Members {
		member, err := t.HubCluster.Await(ctx, testbed.MemberCluster(m.Name), testbed.Ready)
		if err != nil {
			return "", err
		}
		names = append(names, fmt.Sprintf("%s (%s)", m.Name, testbed.Text(member, "status", "kubernetesVersion")))
	}
	return "Registered by a kubeconfig Secret each: " + strings.Join(names, " and "), nil
}

func (t tour) applyPolicies(ctx context.Context) (string, error) {
	if err := t.setPassword(ctx, "first"); err != nil {
		return "", err
	}
	for _, name := range policies {
		if err := t.applyExample(ctx, name); err != nil {
			return "", err
		}
	}
	for _, name := range policies {
		if _, err := t.HubCluster.Await(ctx, testbed.Policy(name), testbed.Ready); err != nil {
			return "", err
		}
	}
	return "Applied once, on the hub: examples/{" + strings.Join(policies, ",") + "}.yaml", nil
}

func (t tour) applyExample(ctx context.Context, name string) error {
	root, err := testbed.Root()
	if err != nil {
		return err
	}
	documents, err := os.ReadFile(filepath.Join(root, "examples", name+".yaml"))
	if err != nil {
		return err
	}
	return t.HubCluster.Apply(ctx, string(documents))
}

// account is made by the tour itself, since the demo runs no controller manager.
func account(namespace string) testbed.Ref {
	return testbed.Ref{APIVersion: "v1", Kind: "ServiceAccount", Namespace: namespace, Name: "default"}
}

func (t tour) onboard(ctx context.Context) (string, error) {
	home, other := t.Members[1], t.Members[0]
	for _, name := range []string{"tenant/crd", "tenant/policies"} {
		if err := t.applyExample(ctx, name); err != nil {
			return "", err
		}
	}
	tenant := `{apiVersion: example.com/v1, kind: Tenant, metadata: {name: mail}, spec: {group: post, clusters: [` + home.Name + `]}}`
	if err := t.HubCluster.Apply(ctx, tenant); err != nil {
		return "", err
	}
	for _, ref := range []testbed.Ref{
		testbed.Secret("mail", pullSecret.Name),
		{APIVersion: "v1", Kind: "ResourceQuota", Namespace: "mail", Name: "tenant"},
		{APIVersion: "rbac.authorization.k8s.io/v1", Kind: "RoleBinding", Namespace: "mail", Name: "tenant"},
		{APIVersion: "networking.k8s.io/v1", Kind: "NetworkPolicy", Namespace: "mail", Name: "tenant-default-deny"},
	} {
		if _, err := home.Await(ctx, ref); err != nil {
			return "", err
		}
	}
	if err := home.ApplyObjects(ctx, account("mail").Object()); err != nil {
		return "", err
	}
	if _, err := home.Await(ctx, account("mail"), testbed.Has(`imagePullSecrets: [{name: regcred}]`)); err != nil {
		return "", err
	}
	return "One Tenant on the hub (examples/tenant) became a namespace with a quota, a binding, a NetworkPolicy and the\npull Secret, only in " +
		home.Name + ", which it names", other.VerifyAbsent(ctx, testbed.Namespace("mail"))
}

func (t tour) createNamespaces(ctx context.Context) (string, error) {
	for _, m := range t.Members {
		if err := m.Apply(ctx, `{apiVersion: v1, kind: Namespace, metadata: {name: `+namespace+`, labels: {team: retail}}}
			---
			{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: `+namespace+`}}`); err != nil {
			return "", err
		}
	}
	for ref, check := range map[testbed.Ref]testbed.Check{
		networkPolicy:      testbed.Has(`spec: {policyTypes: [Ingress], ingress: null}`),
		quota:              testbed.Has(`spec: {hard: {pods: "50"}}`),
		pullSecret:         hasPassword("first"),
		account(namespace): testbed.Has(`imagePullSecrets: [{name: regcred}]`),
	} {
		if err := t.awaitEverywhere(ctx, ref, check); err != nil {
			return "", err
		}
	}
	return "A new namespace in each member got a default-deny NetworkPolicy, a quota and the hub's pull Secret,\nwhich was added to its default ServiceAccount", nil
}

func (t tour) edit(ctx context.Context) (string, error) {
	m := t.Members[0]
	edited, err := m.Patch(ctx, networkPolicy, `spec: {ingress: [{}]}`)
	if err != nil {
		return "", err
	}
	_, err = m.Await(ctx, networkPolicy, testbed.Has(`spec: {ingress: null}`), testbed.SameAs(edited))
	return "Someone in " + m.Name + " opened the NetworkPolicy to all traffic: the edit was reverted", err
}

func (t tour) delete(ctx context.Context) (string, error) {
	m := t.Members[1]
	if err := m.Delete(ctx, quota); err != nil {
		return "", err
	}
	_, err := m.Await(ctx, quota)
	return "Someone in " + m.Name + " deleted the quota: it is back", err
}

func (t tour) rotate(ctx context.Context) (string, error) {
	if err := t.setPassword(ctx, "second"); err != nil {
		return "", err
	}
	return "The pull Secret was rotated on the hub: both members have the new one", t.awaitEverywhere(ctx, pullSecret, hasPassword("second"))
}

func (t tour) showStatus(ctx context.Context) (string, error) {
	table := "The policies' status, on the hub:"
	for _, name := range policies {
		policy, err := t.HubCluster.Await(ctx, testbed.Policy(name), testbed.Ready, testbed.Has(`status: {readyMembers: 2, downstreams: 2}`))
		if err != nil {
			return "", err
		}
		status, err := testbed.StatusOf(policy)
		if err != nil {
			return "", err
		}
		table += fmt.Sprintf("\n%-13s Ready in %d of %d members, %d downstreams", name, status.ReadyMembers, status.Members, status.Downstreams)
	}
	return table, nil
}

func (t tour) awaitEverywhere(ctx context.Context, ref testbed.Ref, check testbed.Check) error {
	for _, m := range t.Members {
		if _, err := m.Await(ctx, ref, check); err != nil {
			return fmt.Errorf("%s: %w", m.Name, err)
		}
	}
	return nil
}

func (t tour) setPassword(ctx context.Context, password string) error {
	return t.HubCluster.Apply(ctx, fmt.Sprintf(`
		apiVersion: v1
		kind: Secret
		metadata: {namespace: %s, name: %s}
		type: kubernetes.io/dockerconfigjson
		%s`, testbed.SourceNamespace, pullSecret.Name, login(password)))
}

func hasPassword(password string) testbed.Check { return testbed.Has(login(password)) }

// login is a pull Secret's data, in YAML.
func login(password string) string {
	config := fmt.Appendf(nil, `{"auths": {"registry.example.com": {"username": "demo", "password": %q}}}`, password)
	return "data: {.dockerconfigjson: " + base64.StdEncoding.EncodeToString(config) + "}"
}
