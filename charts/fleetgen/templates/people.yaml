{{- /* Both roles are for people and jobs to be bound to, cluster-wide. Neither reads a Secret or a revision, or writes anything. */}}
{{- define "fleetgen.viewerRules" }}
- {apiGroups: [fleetgen.io], resources: [memberclusters, policyassignments], verbs: [get, list, watch]}
- apiGroups: [fleetgen.io, policies.kyverno.io]
  resources: [generatingpolicies, namespacedgeneratingpolicies, policyexceptions]
  verbs: [get, list, watch]
- {apiGroups: [kyverno.io], resources: [clusterpolicies, policies, policyexceptions], verbs: [get, list, watch]}
- {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [get]}
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [{{ range until (int .Values.shards) }}fleetgen-heartbeat-{{ . }}, fleetgen-shard-{{ . }}, {{ end }}]
  verbs: [get, list]
- {apiGroups: [ask.fleetgen.io], resources: [questions/proxy], verbs: [get]}
{{- end }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- include "fleetgen.grantMetadata" (dict "root" . "name" "viewer") | nindent 2 }}
rules: {{- include "fleetgen.viewerRules" . }}
{{- if (.Values.server).enabled }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- include "fleetgen.grantMetadata" (dict "root" . "name" "previewer") | nindent 2 }}
rules: {{- include "fleetgen.viewerRules" . }}
- {apiGroups: [ask.fleetgen.io], resources: [previews/proxy], verbs: [create]}
{{- end }}
