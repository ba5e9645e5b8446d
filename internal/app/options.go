package app

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/labels"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/controller/shard"
	"github.com/fleetgen/fleetgen/internal/login"
	"github.com/fleetgen/fleetgen/internal/telemetry/audit"
)

// Options are the flags of `hub run`.
type Options struct {
	Settings
	login                login.Options
	discoverSelector     string
	argoCDProjects       []string
	cacheSize            resource.QuantityValue
	outputSize           resource.QuantityValue
	resync               time.Duration
	shard                shard.Shard
	leaderElect          bool
	metricsAddress       string
	probeAddress         string
	pprofAddress         string
	webhookAddress       string
	webhookConfiguration string
	auditLog             string
	openReports          bool
}

// NewOptions returns Options that the flags fill in.
func NewOptions(flags *pflag.FlagSet) *Options {
	o := &Options{Settings: DefaultSettings()}
	o.cacheSize.Quantity = resource.MustParse("128Mi")
	o.outputSize.Quantity = *resource.NewQuantity(o.Limits.Bytes, resource.BinarySI)

	flags.StringVar(&o.HubName, "hub-name", o.HubName, "name that marks this hub's downstreams; under another name it does not know them")
	flags.StringSliceVar(&o.SourceNamespaces, "source-namespaces", o.SourceNamespaces, "hub namespaces that policies may read, and take triggers from")
	flags.StringSliceVar(&o.SourceKinds, "source-kinds", nil, "cluster-scoped kinds of the hub for the same, each as PLURAL.GROUP")
	flags.StringSliceVar(&o.ExceptionNamespaces, "exception-namespaces", nil, "hub namespaces whose PolicyExceptions count, or * (default the hub's own)")
	flags.StringSliceVar(&o.ExcludedNamespaces, "excluded-namespaces", o.ExcludedNamespaces, "member namespaces that hold no triggers, beside the hub's own")

	flags.StringSliceVar(&o.ClusterAPINamespaces, "discover-cluster-api", nil, "namespaces whose Cluster API Clusters become members")
	flags.StringSliceVar(&o.ProfileNamespaces, "discover-cluster-profiles", nil, "namespaces whose ClusterProfiles become members")
	flags.StringVar(&o.ArgoCDNamespace, "discover-argocd", "", "namespace whose Argo CD cluster Secrets become members")
	flags.StringSliceVar(&o.argoCDProjects, "discover-argocd-projects", nil, "Argo CD projects whose own clusters become members too, or *")
	flags.StringVar(&o.discoverSelector, "discover-selector", "", "label selector that a discovered Cluster, ClusterProfile or Secret must match")
	o.login.AddFlags(flags)

	flags.BoolVar(&o.Prune.BrakePolicyDeletion, "brake-policy-deletion", o.Prune.BrakePolicyDeletion,
		"count and hold what deleting a policy deletes, unless its prune.onPolicyDelete says otherwise")
	flags.Int32Var(&o.Prune.FleetLimit, "prune-fleet-limit", o.Prune.FleetLimit,
		"most deletions that a policy may make over all members in any 10 minutes without approval, unless its prune.fleetLimit says otherwise; 0 for any")

	flags.Var(&o.cacheSize, "cache-size", "memory for object bodies, over all members")
	flags.DurationVar(&o.resync, "resync-period", 30*time.Minute, "about how often each watcher checks that it has missed nothing")
	flags.Uint64Var(&o.Limits.Cost, "max-cel-cost", o.Limits.Cost, "CEL cost of one evaluation")
	flags.DurationVar(&o.Limits.Timeout, "evaluation-timeout", o.Limits.Timeout, "time for one evaluation")
	flags.IntVar(&o.Limits.Objects, "max-objects", o.Limits.Objects, "objects that one evaluation may generate")
	flags.Var(&o.outputSize, "max-output-size", "size of all that one evaluation generates")
	flags.IntVar(&o.MaxTriggerKinds, "max-trigger-kinds", o.MaxTriggerKinds, "kinds that one policy's rules may match in a member")

	flags.StringVar(&o.auditLog, "audit-log", "", "file that gets a line of JSON for each change made in a member, or - for standard output")
	flags.BoolVar(&o.openReports, "openreports", false, "keep a report of openreports.io for each policy")

	flags.IntVar(&o.shard.Count, "shards", 1, "number of shards that the members are spread over")
	flags.IntVar(&o.shard.Index, "shard", 0, "which shard this process is, from 0; shard 0 also runs the policies' controllers")
	flags.BoolVar(&o.leaderElect, "leader-elect", true, "act only while holding the shard's Lease")
	flags.StringVar(&o.metricsAddress, "metrics-bind-address", ":8080", "address for /metrics, or 0 for none")
	flags.StringVar(&o.probeAddress, "health-probe-bind-address", ":8081", "address for /healthz and /readyz, or 0 for none")
	flags.StringVar(&o.pprofAddress, "pprof-bind-address", "0", "address for /debug/pprof, or 0 for none")
	flags.StringVar(&o.webhookAddress, "webhook-bind-address", "0", "address for the validating webhook, or 0 for none")
	flags.StringVar(&o.webhookConfiguration, "webhook-configuration", "fleetgen", "ValidatingWebhookConfiguration whose caBundle the hub keeps")
	return o
}

func (o *Options) complete() (labels.Selector, error) {
	o.Limits.Bytes = o.outputSize.Value()
	var problems []error
	check := func(ok bool, format string, args ...any) {
		if !ok {
			problems = append(problems, fmt.Errorf(format, args...))
		}
	}
	check(o.HubName != "" && len(content.IsLabelValue(o.HubName)) == 0, "--hub-name %q must be a label value: up to 63 letters, digits, '-', '_' and '.'", o.HubName)
	for _, namespace := range slices.Concat([]string{o.Namespace}, o.SourceNamespaces, o.ExcludedNamespaces, o.discoveryNamespaces()) {
		check(len(content.IsDNS1123Label(namespace)) == 0, "%q is not the name of a namespace", namespace)
	}
	for _, kind := range o.SourceKinds {
		check(len(content.IsDNS1123Subdomain(kind)) == 0, "--source-kinds: %q is not a resource with its group, such as tenants.example.com", kind)
		check(!access.OwnKind(schema.ParseGroupResource(kind)), "--source-kinds: %s steer the hub, and are out of every policy's reach", kind)
	}
	check(o.shard.Index >= 0 && o.shard.Index < o.shard.Count, "--shard %d must be at least 0 and less than --shards %d", o.shard.Index, o.shard.Count)
	check(o.cacheSize.Sign() >= 0, "--cache-size must not be negative")
	check(o.Prune.FleetLimit >= 0, "--prune-fleet-limit must not be negative")
	check(o.resync >= time.Second, "--resync-period must be at least 1s")
	check(o.Limits.Cost > 0 && o.Limits.Timeout > 0 && o.Limits.Objects > 0 && o.Limits.Bytes > 0 && o.MaxTriggerKinds > 0,
		"--max-cel-cost, --evaluation-timeout, --max-objects, --max-output-size and --max-trigger-kinds must be above 0")
	selector, err := labels.Parse(o.discoverSelector)
	check(err == nil, "--discover-selector: %v", err)
	return selector, errors.Join(problems...)
}

// openAuditLog returns nil if there is to be none. The file stays open for as long as the process runs.
func (o *Options) openAuditLog() (*audit.Log, error) {
	switch o.auditLog {
	case "":
		return nil, nil
	case "-":
		return audit.New(os.Stdout), nil
	}
	file, err := os.OpenFile(o.auditLog, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, fmt.Errorf("--audit-log: %w", err)
	}
	return audit.New(file), nil
}
