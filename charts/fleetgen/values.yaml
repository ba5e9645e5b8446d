image:
  # A released chart has the repository of its image here.
  repository: localhost/fleetgen
  # A released chart has the digest of its image here.
  digest: ""
  # Replaces the digest. With neither, it is the chart's appVersion.
  tag: ""
  # The container's imagePullPolicy.
  pullPolicy: IfNotPresent
  # The pod's imagePullSecrets.
  pullSecrets: []

# Marks this hub's downstreams. Under another name the hub does not know them.
hubName: hub
# Each shard is a Deployment with its own Lease and its share of the members.
shards: 1
# For each shard. One leads, the others stand by.
replicas: 2

crds:
  # Install and upgrade the CRDs with the chart. They outlive an uninstall.
  install: true
  # Also serve policies.kyverno.io, so that Kyverno's manifests apply unchanged. Not where Kyverno itself runs.
  kyverno: false
  # Also serve kyverno.io, and run the generate rules of ClusterPolicy and Policy. Not where Kyverno itself runs.
  legacy: false

sources:
  # What policies may read on the hub, and take triggers from. Helm creates a namespace that is absent, and it outlives an uninstall.
  # Where the chart is rendered with no cluster, as under Argo CD, it creates only fleetgen-sources.
  namespaces: [fleetgen-sources]
  # The kinds in those namespaces that the hub may read.
  resources:
    - {apiGroups: [""], resources: [secrets, configmaps]}

# Cluster-scoped kinds that policies may read and take triggers from, as PLURAL.GROUP, such as tenants.example.com. The hub is granted read access to them.
sourceKinds: []

# For policies that do not say otherwise.
prune:
  # Count and hold what deleting a policy deletes, like any other mass deletion.
  brakePolicyDeletion: true
  # Most deletions that a policy may make over all members in any 10 minutes without approval, or 0 for any.
  fleetLimit: 100

# Where PolicyExceptions count: the release's namespace if empty, or "*" for all.
exceptionNamespaces: []

# Whoever can write in these namespaces can register a member, and so receive every source.
discovery:
  # Where Cluster API's Clusters become members.
  clusterAPINamespaces: []
  # Where ClusterProfiles become members.
  clusterProfileNamespaces: []
  # For a ClusterProfile's access providers: [{name, execConfig}]. The programs come from loginPlugins.
  clusterProfileProviders: []
  # Where Argo CD's cluster Secrets become members.
  argoCDNamespace: ""
  # The Argo CD projects whose own clusters become members too, or "*" for all. Such a project can then receive every source.
  argoCDProjects: []
  # A label selector that narrows every kind of discovery.
  selector: ""

# The servers at which the hub logs in with its own workload identity, as HOST[:PORT] with * for any text.
# Whoever controls one of them receives the hub's token.
cloudLogin:
  # Those of EKS.
  eksServers: []
  # IAM roles that members' credentials may have the hub assume.
  eksRoles: []
  # Those of GKE.
  gkeServers: []
  # Those of AKS.
  aksServers: []

# Statically linked login programs that members' credentials may run. Each is copied from its image, which needs nothing else.
# An entry is {name, image, path}.
loginPlugins: []

# For the bodies of watched objects, over all members of a shard.
cacheSize: 128Mi
# A line of JSON on standard output for each change that is made in a member.
auditLog: false
# A report for each policy, which Policy Reporter shows. It needs the CRDs of openreports.io.
openReports: false
# Further flags of `hub run`.
extraArgs: []
# Further environment variables of the hub.
extraEnv: []
# Further volumes of its pod.
extraVolumes: []
# Where they are mounted.
extraVolumeMounts: []

webhook:
  # Refuse policies and exceptions that do not compile.
  enabled: true
  # With Ignore, a policy that is applied while the hub is down is checked when it is back.
  failurePolicy: Ignore
  # 0 is 10250, which a private control plane can reach with no firewall rule. On EKS Fargate, where the kubelet has that port, choose another.
  port: 0
  # Replaces the Service, for a hub that runs outside the cluster: https://HOST:PORT/validate
  url: ""

server:
  # Run `hub serve`, so that people can look into the members without their credentials. It adds the ClusterRole fleetgen-previewer.
  enabled: false
  # While none answers, this cluster deletes no namespace.
  replicas: 2
  # As webhook.port.
  port: 0
  # The host that replaces the pods, for a server that runs outside the cluster. An API server with --enable-aggregator-routing cannot use one.
  externalName: ""
  # Further flags of `hub serve`.
  extraArgs: []
  # Of each of its pods.
  resources:
    requests: {cpu: 50m, memory: 128Mi}
    limits: {memory: 1Gi}

metrics:
  # Where Prometheus scrapes.
  port: 8080
  # A ServiceMonitor. It needs the Prometheus operator's CRDs.
  serviceMonitor: {enabled: false, labels: {}}
  # A PrometheusRule with the alerts. It needs those CRDs too.
  alerts: {enabled: false, labels: {}}
  # A ConfigMap for Grafana's sidecar.
  dashboard: {enabled: false, labels: {grafana_dashboard: "1"}}

# For the kubelet's probes.
probePort: 8081

# Of each pod. docs/performance.md has a sizing table.
resources:
  requests: {cpu: 100m, memory: 256Mi}
  limits: {memory: 1Gi}

serviceAccount:
  # Of the hub's ServiceAccount and the server's, as for a cloud's workload identity.
  annotations: {}
# Further annotations of the pods.
podAnnotations: {}
# Further labels of the pods.
podLabels: {}
# As in a pod.
nodeSelector: {}
# As in a pod.
tolerations: []
# As in a pod.
affinity: {}
# As in a pod.
priorityClassName: ""

# Not a setting. It is absent where `helm upgrade --reuse-values` has kept the defaults of a chart that had the brakes off.
defaultsRevision: 1
