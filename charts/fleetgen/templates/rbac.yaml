apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "fleetgen.serviceAccount" . | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "fleetgen.labels" . | nindent 4 }}
  annotations: {{- toYaml .Values.serviceAccount.annotations | nindent 4 }}

{{- define "fleetgen.clusterRules" }}
- apiGroups: [fleetgen.io, policies.kyverno.io]
  resources: [generatingpolicies, namespacedgeneratingpolicies]
  verbs: [get, list, watch, patch]
- apiGroups: [fleetgen.io, policies.kyverno.io, kyverno.io]
  resources: [policyexceptions]
  verbs: [list, watch]
- apiGroups: [fleetgen.io, policies.kyverno.io]
  resources: [generatingpolicies/status, namespacedgeneratingpolicies/status, policyexceptions/status]
  verbs: [patch]
- apiGroups: [fleetgen.io]
  resources: [memberclusters, policyassignments]
  verbs: [list, watch, create, update, patch, delete]
- apiGroups: [fleetgen.io]
  resources: [memberclusters/status, policyassignments/status]
  verbs: [patch]
- {apiGroups: [fleetgen.io], resources: [policyrecords], verbs: [get, list, watch, create, update, delete]}
- {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [get, list, watch]}
- {apiGroups: [""], resources: [namespaces], resourceNames: [kube-system], verbs: [get]}
- {apiGroups: [""], resources: [events], verbs: [create, patch]}
- {apiGroups: [kyverno.io], resources: [clusterpolicies, policies], verbs: [get, list, watch]}
{{- if .Values.crds.legacy }}
- {apiGroups: [kyverno.io], resources: [clusterpolicies, policies], verbs: [patch]}
- {apiGroups: [kyverno.io], resources: [clusterpolicies/status, policies/status, policyexceptions/status], verbs: [patch]}
- {apiGroups: [fleetgen.io], resources: [generatingpolicies, namespacedgeneratingpolicies], verbs: [create, delete]}
{{- end }}
{{- range .Values.sourceKinds }}
{{- $parts := splitList "." . }}
- {apiGroups: [{{ rest $parts | join "." | quote }}], resources: [{{ first $parts | quote }}], verbs: [get, list, watch]}
{{- end }}
{{- with .Values.sources.namespaces }}
- {apiGroups: [""], resources: [namespaces], resourceNames: {{ toJson . }}, verbs: [get, list, watch]}
{{- end }}
{{- if .Values.discovery.clusterAPINamespaces }}
- {apiGroups: [cluster.x-k8s.io], resources: [clusters], verbs: [list, watch]}
{{- end }}
{{- if .Values.discovery.clusterProfileNamespaces }}
- {apiGroups: [multicluster.x-k8s.io], resources: [clusterprofiles], verbs: [list, watch]}
{{- end }}
{{- if .Values.openReports }}
- {apiGroups: [openreports.io], resources: [reports, clusterreports], verbs: [list, create, patch, delete]}
{{- end }}
{{- if .Values.webhook.enabled }}
- apiGroups: [admissionregistration.k8s.io]
  resources: [validatingwebhookconfigurations]
  resourceNames: [{{ .Release.Name | quote }}]
  verbs: [get, update]
{{- end }}
{{- end }}
{{ include "fleetgen.grant" (dict "root" . "name" "controller" "rules" (include "fleetgen.clusterRules" . | fromYamlArray)) }}

{{- define "fleetgen.ownRules" }}
- {apiGroups: [""], resources: [secrets], verbs: [get, list, watch, create, update, delete]}
- {apiGroups: [""], resources: [configmaps], verbs: [create]}
- {apiGroups: [""], resources: [configmaps], resourceNames: [fleetgen-settings], verbs: [get, update]}
- {apiGroups: [apps], resources: [controllerrevisions], verbs: [list, watch, create, delete]}
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}
{{- end }}
{{ include "fleetgen.grant" (dict "root" . "name" "controller" "namespace" .Release.Namespace "rules" (include "fleetgen.ownRules" . | fromYamlArray)) }}

{{- $sourceRules := list }}
{{- range .Values.sources.resources }}
{{- $sourceRules = append $sourceRules (merge (dict "verbs" (list "get" "list" "watch")) .) }}
{{- end }}
{{- range uniq .Values.sources.namespaces }}
{{ include "fleetgen.grant" (dict "root" $ "name" "sources" "namespace" . "rules" $sourceRules) }}
{{- end }}

{{- $discoveryRules := list (dict "apiGroups" (list "") "resources" (list "secrets") "verbs" (list "list" "watch")) }}
{{- range concat .Values.discovery.clusterAPINamespaces .Values.discovery.clusterProfileNamespaces (list .Values.discovery.argoCDNamespace) | compact | uniq }}
{{ include "fleetgen.grant" (dict "root" $ "name" "discovery" "namespace" . "rules" $discoveryRules) }}
{{- end }}
