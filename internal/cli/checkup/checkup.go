// Package checkup says whether an installation of the hub is sound. It changes nothing.
package checkup

import (
	"context"
	"fmt"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/app"
	"github.com/fleetgen/fleetgen/internal/cli/report"
	"github.com/fleetgen/fleetgen/internal/controller/shard"
	"github.com/fleetgen/fleetgen/internal/convert"
	"github.com/fleetgen/fleetgen/internal/manifest/crds"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// Result is how a check went.
type Result string

// The values of Result. Only Failed makes an installation unsound.
const (
	Passed  Result = "Passed"
	Warning Result = "Warning"
	Failed  Result = "Failed"
)

// Finding is the outcome of one check.
type Finding struct {
	Check   string `json:"check"`
	Result  Result `json:"result"`
	Message string `json:"message"`
}

// Checkup is of the hub in one namespace.
type Checkup struct {
	Hub       client.Client
	Server    discovery.ServerVersionInterface
	Leases    *shard.Leases
	Namespace string
	// Probe is as ask.Probe.
	Probe func(context.Context) error

	findings []Finding
}

func (c *Checkup) note(check string, result Result, format string, args ...any) {
	c.findings = append(c.findings, Finding{check, result, fmt.Sprintf(format, args...)})
}

// Run makes every check that the earlier ones leave room for. With pre it makes only those that must pass before installing.
func (c *Checkup) Run(ctx context.Context, pre bool) []Finding {
	if !c.checkServer() || pre || !c.checkDefinitions(ctx) {
		return c.findings
	}
	c.checkDeployments(ctx)
	c.checkShards(ctx)
	c.checkWebhook(ctx)
	c.checkQuestions(ctx)
	c.checkSettings(ctx)
	c.checkFleet(ctx)
	return c.findings
}

var oldestServer = version.MajorMinor(1, 30)

func (c *Checkup) checkServer() (reached bool) {
	info, err := c.Server.ServerVersion()
	if err != nil {
		c.note("kubernetes", Failed, "the cluster does not answer: %v", err)
		return false
	}
	if found, err := version.ParseGeneric(info.GitVersion); err != nil || !found.AtLeast(oldestServer) {
		c.note("kubernetes", Failed, "it is %s, and the hub needs %s or later", info.GitVersion, oldestServer)
	} else {
		c.note("kubernetes", Passed, "%s", info.GitVersion)
	}
	return true
}

func (c *Checkup) checkDefinitions(ctx context.Context) (present bool) {
	const remedy = "upgrade the chart, or run `hub crds | kubectl apply --server-side -f -`"
	wanted, err := crds.All(false)
	var other []string
	for i := 0; i < len(wanted) && err == nil; i++ {
		var stored apiextensionsv1.CustomResourceDefinition
		err = c.Hub.Get(ctx, client.ObjectKeyFromObject(wanted[i]), &stored)
		if !equality.Semantic.DeepEqual(stored.Spec.Versions, wanted[i].Spec.Versions) {
			other = append(other, wanted[i].Name)
		}
	}
	switch {
	case apierrors.IsNotFound(err):
		c.note("crds", Failed, "%v; %s", err, remedy)
	case err != nil:
		c.note("crds", Failed, "cannot read them: %v", err)
	case len(other) > 0:
		c.note("crds", Warning, "%s are of another version than this program; if it is the newer, %s", words.Few(other), remedy)
	default:
		c.note("crds", Passed, "all are installed, and of this version")
	}
	return err == nil
}

var ofChart = client.MatchingLabels{"app.kubernetes.io/name": "fleetgen"}

func (c *Checkup) checkDeployments(ctx context.Context) {
	var deployments appsv1.DeploymentList
	if err := c.Hub.List(ctx, &deployments, client.InNamespace(c.Namespace), ofChart); err != nil {
		c.note("deployments", Warning, "cannot read them: %v", err)
	}
	for _, d := range deployments.Items {
		result := Passed
		if d.Status.AvailableReplicas < *d.Spec.Replicas { // whether any process runs is told by its heartbeat
			result = Warning
		}
		c.note("deployments", result, "%s has %d of %d replicas available, of %s", d.Name, d.Status.AvailableReplicas, *d.Spec.Replicas, d.Spec.Template.Spec.Containers[0].Image)
	}
}

func (c *Checkup) checkShards(ctx context.Context) {
	roster, err := c.Leases.Read(ctx, c.Namespace)
	if err != nil {
		c.note("shards", Failed, "cannot read their heartbeats: %v", err)
	}
	for index, beat := range roster {
		if beat.Alive {
			c.note("shards", Passed, "shard %d is running", index)
		} else {
			c.note("shards", Failed, "%s", roster.Down(index))
		}
	}
}

// checkWebhook has the API server try a policy that does not compile.
func (c *Checkup) checkWebhook(ctx context.Context) {
	var configurations admissionv1.ValidatingWebhookConfigurationList
	if err := c.Hub.List(ctx, &configurations, ofChart); err == nil && len(configurations.Items) == 0 {
		c.note("webhook", Warning, "there is none, so a policy that does not compile is reported only in its status")
		return
	}
	broken := &v1.GeneratingPolicy{
		TypeMeta:   metav1.TypeMeta{APIVersion: v1.GroupVersion.String(), Kind: v1.KindGeneratingPolicy},
		ObjectMeta: metav1.ObjectMeta{GenerateName: "check-"}, Spec: v1.PolicySpec{OncePerCluster: true, Generate: []v1.Generation{{Expression: "("}}},
	}
	switch err := c.Hub.Create(ctx, convert.Unstructured(broken), client.DryRunAll); {
	case err != nil && strings.Contains(err.Error(), "spec.generate[0].expression"):
		c.note("webhook", Passed, "it refuses a policy that does not compile")
	case apierrors.IsForbidden(err):
		c.note("webhook", Warning, "cannot try it: %v", err)
	default:
		c.note("webhook", Failed, "the API server does not reach it; check the hub's pods, and that a firewall lets the control plane through to webhook.port")
	}
}

// checkQuestions says nothing of a server that is not registered, since that is optional.
func (c *Checkup) checkQuestions(ctx context.Context) {
	switch err := c.Probe(ctx); {
	case apierrors.IsNotFound(err):
	case err != nil:
		c.note("server", Failed, "the API server does not reach it (%v), and until then deletes no namespace of this cluster; "+
			"check its pods, and that a firewall lets the control plane through to server.port, or turn server.enabled off", err)
	default:
		c.note("server", Passed, "it answers questions")
	}
}

func (c *Checkup) checkSettings(ctx context.Context) {
	settings, err := app.ReadSettings(ctx, c.Hub, c.Namespace)
	if err != nil {
		c.note("settings", Failed, "%v", err)
		return
	}
	for _, namespace := range settings.SourceNamespaces {
		if err := c.Hub.Get(ctx, client.ObjectKey{Name: namespace}, &corev1.Namespace{}); err != nil {
			c.note("settings", Warning, "the source namespace %s: %v", namespace, err)
		}
	}
	if !settings.Prune.BrakePolicyDeletion {
		c.note("settings", Warning, "deleting a policy is not braked: the hub runs with prune.brakePolicyDeletion (--brake-policy-deletion) turned off")
	}
	if settings.Prune.FleetLimit == 0 {
		c.note("settings", Warning, "deleting a few objects in every member is not braked: the hub runs with prune.fleetLimit (--prune-fleet-limit) at 0")
	}
	if settings.Prune.BrakePolicyDeletion && settings.Prune.FleetLimit > 0 {
		c.note("settings", Passed, "mass deletions wait for approval")
	}
}

// checkFleet only warns: a member that is away is no fault of the installation.
func (c *Checkup) checkFleet(ctx context.Context) {
	snapshot, err := report.Read(ctx, c.Hub)
	if err != nil {
		c.note("fleet", Failed, "%v", err)
		return
	}
	status := snapshot.Status(nil)
	var unready []string
	for _, m := range status.Members {
		if !m.Ready {
			unready = append(unready, "member "+m.Name+" ("+m.Reason+")")
		}
	}
	for _, p := range status.Policies {
		if !p.Ready {
			unready = append(unready, "policy "+p.Name+" ("+p.Reason+")")
		}
	}
	if len(unready) > 0 {
		c.note("fleet", Warning, "not Ready: %s; `hub status` says why", words.Few(unready))
	} else {
		c.note("fleet", Passed, "%d members and %d policies are Ready", len(status.Members), len(status.Policies))
	}
	for _, p := range status.Policies {
		if p.Observed != nil && p.Compliant != metav1.ConditionTrue {
			c.note("fleet", Warning, "policy %s only observes, and counts %s; `hub inventory --policy %[1]s` lists them", p.Name, p.Observed)
		}
	}
	for _, m := range snapshot.Members {
		if project := m.Labels[v1.LabelArgoCDProject]; project != "" && m.Spec.Paused {
			c.note("fleet", Warning, "member %s is paused, since Argo CD keeps it for the project %s; add that to discovery.argoCDProjects, or delete the MemberCluster", m.Name, project)
		}
	}
}
