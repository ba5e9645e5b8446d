{{- define "fleetgen.controller" -}}
{{- $shard := .shard }}
{{- with .root -}}
args:
  - run
  - --namespace={{ .Release.Namespace }}
  - --hub-name={{ .Values.hubName }}
  - --shards={{ .Values.shards }}
  - --shard={{ $shard }}
  - --cache-size={{ .Values.cacheSize }}
  - --source-namespaces={{ join "," .Values.sources.namespaces }}
  {{- with .Values.sourceKinds }}
  - --source-kinds={{ join "," . }}
  {{- end }}
  - "--metrics-bind-address=:{{ .Values.metrics.port }}"
  - "--health-probe-bind-address=:{{ .Values.probePort }}"
  {{- if .Values.webhook.enabled }}
  - "--webhook-bind-address=:{{ include "fleetgen.webhookPort" . }}"
  - --webhook-configuration={{ .Release.Name }}
  {{- end }}
  - --brake-policy-deletion={{ .Values.prune.brakePolicyDeletion }}
  - --prune-fleet-limit={{ int .Values.prune.fleetLimit }}
  {{- with .Values.exceptionNamespaces }}
  - {{ printf "--exception-namespaces=%s" (join "," .) | quote }}
  {{- end }}
  {{- with .Values.discovery.clusterAPINamespaces }}
  - --discover-cluster-api={{ join "," . }}
  {{- end }}
  {{- with .Values.discovery.clusterProfileNamespaces }}
  - --discover-cluster-profiles={{ join "," . }}
  {{- end }}
  {{- include "fleetgen.loginFlags" . | nindent 2 }}
  {{- with .Values.discovery.argoCDNamespace }}
  - {{ printf "--discover-argocd=%s" . | quote }}
  {{- end }}
  {{- with .Values.discovery.argoCDProjects }}
  - {{ printf "--discover-argocd-projects=%s" (join "," .) | quote }}
  {{- end }}
  {{- with .Values.discovery.selector }}
  - {{ printf "--discover-selector=%s" . | quote }}
  {{- end }}
  {{- if .Values.auditLog }}
  - --audit-log=-
  {{- end }}
  {{- if .Values.openReports }}
  - --openreports
  {{- end }}
  {{- range .Values.extraArgs }}
  - {{ . | quote }}
  {{- end }}
ports:
  - {name: metrics, containerPort: {{ .Values.metrics.port }}}
  - {name: probes, containerPort: {{ .Values.probePort }}}
  {{- if .Values.webhook.enabled }}
  - {name: webhook, containerPort: {{ include "fleetgen.webhookPort" . }}}
  {{- end }}
livenessProbe: {httpGet: {path: /healthz, port: probes}, timeoutSeconds: 5, failureThreshold: 6}
readinessProbe: {httpGet: {path: /readyz, port: probes}, timeoutSeconds: 5}
{{- end }}
{{- end }}
{{- /* With --reuse-values Helm keeps the earlier chart's defaults, and nothing tells a brake that was off by default from one that was turned off. */}}
{{- if not (or .Values.defaultsRevision (and .Values.prune .Values.prune.brakePolicyDeletion .Values.prune.fleetLimit)) }}
{{- fail "--reuse-values would keep the earlier chart's defaults, which leave mass deletions unbraked. Upgrade with --reset-then-reuse-values, which keeps the values that you set" }}
{{- end }}
{{- range $shard := until (int .Values.shards) }}
{{- with $ }}
{{- $name := ternary .Release.Name (printf "%s-shard-%d" .Release.Name $shard) (eq $shard 0) }}
{{- $selector := printf "%s\nfleetgen.io/shard: \"%d\"" (include "fleetgen.selector" .) $shard }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "fleetgen.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{- $selector | nindent 6 }}
  {{- include "fleetgen.pod" (dict "root" . "selector" $selector "account" (include "fleetgen.serviceAccount" .) "resources" .Values.resources
      "container" (include "fleetgen.controller" (dict "root" . "shard" $shard))) }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $name | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "fleetgen.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- $selector | nindent 6 }}
{{- end }}
{{- end }}
