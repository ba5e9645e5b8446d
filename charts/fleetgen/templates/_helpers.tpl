{{- define "fleetgen.selector" -}}
app.kubernetes.io/name: fleetgen
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* Neither a label nor an image's tag may hold a plus. */}}
{{- define "fleetgen.version" -}}
{{ replace "+" "_" .Chart.AppVersion }}
{{- end }}

{{- define "fleetgen.labels" -}}
{{ include "fleetgen.selector" . }}
app.kubernetes.io/version: {{ include "fleetgen.version" . | trunc 63 | trimAll "-_." | quote }}
{{- end }}

{{/* Not plain "fleetgen", which is who a namespaced policy acts as. */}}
{{- define "fleetgen.serviceAccount" -}}
{{ .Release.Name }}-controller
{{- end }}

{{/* A Role or ClusterRole, and its binding. Takes root, name, rules, for a Role namespace, and account unless that is the controller's. */}}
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
  - {kind: ServiceAccount, namespace: {{ .root.Release.Namespace | quote }}, name: {{ .account | default (include "fleetgen.serviceAccount" .root) | quote }}}
{{- end }}

{{- define "fleetgen.grantMetadata" -}}
name: {{ printf "%s-%s" .root.Release.Name .name | quote }}
{{- with .namespace }}
namespace: {{ . | quote }}
{{- end }}
labels: {{- include "fleetgen.labels" .root | nindent 2 }}
{{- end }}

{{- define "fleetgen.image" -}}
{{- if and .Values.image.digest (not .Values.image.tag) }}
{{- printf "%s@%s" .Values.image.repository .Values.image.digest }}
{{- else }}
{{- printf "%s:%s" .Values.image.repository (default (include "fleetgen.version" .) .Values.image.tag) }}
{{- end }}
{{- end }}

{{- define "fleetgen.webhookPort" -}}
{{ .Values.webhook.port | default 10250 }}
{{- end }}

{{/* Nine tenths of a quantity of memory, in bytes. The runtime's limit does not count all that the kernel's does. */}}
{{- define "fleetgen.goMemoryLimit" -}}
{{- $units := dict "" 1 "k" 1e3 "M" 1e6 "G" 1e9 "T" 1e12 "Ki" 1024 "Mi" 1048576 "Gi" 1073741824 "Ti" 1099511627776 }}
{{- $unit := regexFind "[A-Za-z]*$" (toString .) }}
{{- if not (hasKey $units $unit) }}
{{- fail (printf "resources.limits.memory: %v has no unit of k, M, G, T, Ki, Mi, Gi or Ti" .) }}
{{- end }}
{{- mulf (trimSuffix $unit (toString .)) (get $units $unit) 0.9 | int64 }}
{{- end }}
