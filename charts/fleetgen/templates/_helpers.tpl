{{- define "fleetgen.selector" -}}
app.kubernetes.io/name: fleetgen
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "fleetgen.labels" -}}
{{ include "fleetgen.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{- end }}

{{/* Not plain "fleetgen", which is who a namespaced policy acts as. */}}
{{- define "fleetgen.serviceAccount" -}}
{{ .Release.Name }}-controller
{{- end }}

{{/* A Role or ClusterRole, and its binding to the controller. Takes root, name, rules and, for a Role, namespace. */}}
{{- define "fleetgen.grant" -}}
{{- $kind := ternary "ClusterRole" "Role" (empty .namespace) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata: {{- include "fleetgen.grantMetadata" . | nindent 2 }}
rules: {{- toYaml .rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {{- include "fleetgen.grantMetadata" . | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ printf "%s-%s" .root.Release.Name .name | quote }}}
subjects:
  - {kind: ServiceAccount, namespace: {{ .root.Release.Namespace | quote }}, name: {{ include "fleetgen.serviceAccount" .root | quote }}}
{{- end }}

{{- define "fleetgen.grantMetadata" -}}
name: {{ printf "%s-%s" .root.Release.Name .name | quote }}
{{- with .namespace }}
namespace: {{ . | quote }}
{{- end }}
labels: {{- include "fleetgen.labels" .root | nindent 2 }}
{{- end }}
