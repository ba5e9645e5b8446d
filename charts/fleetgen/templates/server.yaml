{{- define "fleetgen.serverPort" -}}
{{ .Values.server.port | default 10250 }}
{{- end }}

{{- define "fleetgen.server" -}}
args:
  - serve
  - --namespace={{ .Release.Namespace }}
  - "--bind-address=:{{ include "fleetgen.serverPort" . }}"
  {{- with dig "limits" "memory" "" .Values.server.resources }}
  - --max-memory={{ mulf (include "fleetgen.goMemoryLimit" .) 0.75 | int64 }}
  {{- end }}
  {{- include "fleetgen.loginFlags" . | nindent 2 }}
  {{- range .Values.server.extraArgs }}
  - {{ . | quote }}
  {{- end }}
ports: [{name: https, containerPort: {{ include "fleetgen.serverPort" . }}}]
readinessProbe: {httpGet: {path: /readyz, port: https, scheme: HTTPS}, timeoutSeconds: 5}
livenessProbe: {tcpSocket: {port: https}, timeoutSeconds: 5, failureThreshold: 6}
{{- end }}

{{- define "fleetgen.serverClusterRules" }}
- {apiGroups: [fleetgen.io], resources: [memberclusters, policyassignments, policyrecords], verbs: [get, list]}
- apiGroups: [fleetgen.io, policies.kyverno.io]
  resources: [generatingpolicies, namespacedgeneratingpolicies, policyexceptions]
  verbs: [list]
- {apiGroups: [kyverno.io], resources: [clusterpolicies, policies, policyexceptions], verbs: [list]}
- {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [get]}
- {apiGroups: [""], resources: [namespaces], resourceNames: {{ prepend .Values.sources.namespaces "kube-system" | toJson }}, verbs: [get, list]}
{{- range .Values.sourceKinds }}
{{- $parts := splitList "." . }}
- {apiGroups: [{{ rest $parts | join "." | quote }}], resources: [{{ first $parts | quote }}], verbs: [get, list]}
{{- end }}
- {apiGroups: [""], resources: [configmaps], resourceNames: [extension-apiserver-authentication], verbs: [get]}
- {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
- {apiGroups: [apiregistration.k8s.io], resources: [apiservices], resourceNames: [v1.ask.fleetgen.io], verbs: [get, update]}
{{- end }}

{{- define "fleetgen.serverOwnRules" }}
- {apiGroups: [""], resources: [secrets], verbs: [get, create]}
- {apiGroups: [""], resources: [secrets], resourceNames: [fleetgen-server-tls], verbs: [update]}
- {apiGroups: [""], resources: [configmaps], resourceNames: [fleetgen-settings], verbs: [get]}
- {apiGroups: [apps], resources: [controllerrevisions], verbs: [get]}
{{- end }}

{{- if (.Values.server).enabled }}
{{- $name := printf "%s-server" .Release.Name }}
{{- $selector := printf "app.kubernetes.io/name: fleetgen-server\napp.kubernetes.io/instance: %q" .Release.Name }}
{{- $port := include "fleetgen.serverPort" . }}
# The server fills in caBundle, so that every render is the same.
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  name: v1.ask.fleetgen.io
  labels: {{- include "fleetgen.labels" . | nindent 4 }}
spec:
  group: ask.fleetgen.io
  version: v1
  groupPriorityMinimum: 100
  versionPriority: 100
  service: {namespace: {{ .Release.Namespace | quote }}, name: {{ $name | quote }}, port: {{ $port }}}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "fleetgen.labels" . | nindent 4 }}
spec:
  {{- with .Values.server.externalName }}
  type: ExternalName
  externalName: {{ . | quote }}
  {{- else }}
  selector: {{- $selector | nindent 4 }}
  {{- end }}
  ports: [{name: https, port: {{ $port }}}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "fleetgen.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.server.replicas }}
  selector:
    matchLabels: {{- $selector | nindent 6 }}
  {{- include "fleetgen.pod" (dict "root" . "selector" $selector "account" $name "resources" .Values.server.resources "container" (include "fleetgen.server" .)) }}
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
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "fleetgen.labels" . | nindent 4 }}
  annotations: {{- toYaml .Values.serviceAccount.annotations | nindent 4 }}
{{ include "fleetgen.grant" (dict "root" . "account" $name "name" "server" "rules" (include "fleetgen.serverClusterRules" . | fromYamlArray)) }}
{{ include "fleetgen.grant" (dict "root" . "account" $name "name" "server" "namespace" .Release.Namespace "rules" (include "fleetgen.serverOwnRules" . | fromYamlArray)) }}

{{- $sourceRules := list }}
{{- range .Values.sources.resources }}
{{- $sourceRules = append $sourceRules (merge (dict "verbs" (list "get" "list")) .) }}
{{- end }}
{{- range uniq .Values.sources.namespaces }}
{{ include "fleetgen.grant" (dict "root" $ "account" $name "name" "server-sources" "namespace" . "rules" $sourceRules) }}
{{- end }}

{{- $discoveryRules := list (dict "apiGroups" (list "") "resources" (list "secrets") "verbs" (list "get")) }}
{{- range concat .Values.discovery.clusterAPINamespaces .Values.discovery.clusterProfileNamespaces (list .Values.discovery.argoCDNamespace) | compact | uniq }}
{{ include "fleetgen.grant" (dict "root" $ "account" $name "name" "server-discovery" "namespace" . "rules" $discoveryRules) }}
{{- end }}
{{- end }}
