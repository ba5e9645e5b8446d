image:
  # A released chart has the repository and the digest of its image here.
  repository: localhost/fleetgen
  digest: ""
  # Replaces the digest. With neither, it is the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# Marks this hub's downstreams. Under another name the hub does not know them.
hubName: hub
# Each shard is a Deployment with its own Lease and its share of the members.
shards: 1
# For each shard. One leads, the others stand by.
replicas: 2

crds:
  install: true
  # Also serve policies.kyverno.io, so that Kyverno's manifests apply unchanged. Not where Kyverno itself runs.
  kyverno: false
  # Also serve kyverno.io, and run the generate rules of ClusterPolicy and Policy. Not where Kyverno itself runs.
  legacy: false

sources:
  # What policies may read on the hub, and take triggers from. A namespace that is absent is created, and outlives an uninstall.
  namespaces: [fleetgen-sources]
  resources:
    - {apiGroups: [""], resources: [secrets, configmaps]}

# Cluster-scoped kinds for the same, as PLURAL.GROUP, such as tenants.example.com. The hub is granted read access to them.
sourceKinds: []

# For policies that do not say otherwise.
prune:
  # Count and hold what deleting a policy deletes, like any other mass deletion.
  brakePolicyDeletion: false
  # Most deletions that one change may cause over all members without approval, or 0 for any.
  fleetLimit: 0

# Where PolicyExceptions count: the release's namespace if empty, or "*" for all.
exceptionNamespaces: []

# Whoever can write in these namespaces can register a member, and so receive every source.
discovery:
  clusterAPINamespaces: []
  clusterProfileNamespaces: []
  # For a ClusterProfile's access providers: [{name, execConfig}]. The programs come from loginPlugins.
  clusterProfileProviders: []
  argoCDNamespace: ""
  selector: ""

# The servers at which the hub logs in with its own workload identity, as HOST[:PORT] with * for any text.
# Whoever controls one of them receives the hub's token.
cloudLogin:
  eksServers: []
  # IAM roles that members' credentials may have the hub assume.
  eksRoles: []
  gkeServers: []
  aksServers: []

# Statically linked login programs that members' credentials may run. Each is copied from its image, which needs cp.
#  - {name: kubelogin, image: my-registry/kubelogin:1, path: /usr/local/bin/kubelogin}
loginPlugins: []

cacheSize: 128Mi
# A line of JSON on standard output for each change that is made in a member.
auditLog: false
# A report for each policy, which Policy Reporter shows. It needs the CRDs of openreports.io.
openReports: false
# Further flags of `hub run`.
extraArgs: []
extraEnv: []
extraVolumes: []
extraVolumeMounts: []

webhook:
  enabled: true
  # With Ignore, a policy that is applied while the hub is down is checked when it is back.
  failurePolicy: Ignore
  # 0 is 9443, but on GKE 10250, which is all that a private control plane can reach beside 443.
  port: 0
  # Replaces the Service, for a hub that runs outside the cluster: https://HOST:PORT/validate
  url: ""

metrics:
  port: 8080
  # These two need the Prometheus operator's CRDs.
  serviceMonitor: {enabled: false, labels: {}}
  alerts: {enabled: false, labels: {}}
  # A ConfigMap for Grafana's sidecar.
  dashboard: {enabled: false, labels: {grafana_dashboard: "1"}}

probePort: 8081

# docs/performance.md has a sizing table.
resources:
  requests: {cpu: 100m, memory: 256Mi}
  limits: {memory: 1Gi}

serviceAccount:
  annotations: {}
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
