{{- define "fleetgen.monitoringMetadata" -}}
name: {{ .root.Release.Name | quote }}
namespace: {{ .root.Release.Namespace | quote }}
labels: {{- merge (include "fleetgen.labels" .root | fromYaml) .option.labels | toYaml | nindent 2 }}
{{- end }}

{{- with .Values.metrics }}
{{- if .serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{- include "fleetgen.monitoringMetadata" (dict "root" $ "option" .serviceMonitor) | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "fleetgen.selector" $ | nindent 6 }}
  endpoints: [{port: metrics}]
{{- end }}
{{- if .alerts.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "fleetgen.monitoringMetadata" (dict "root" $ "option" .alerts) | nindent 2 }}
spec: {{- $.Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if .dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "fleetgen.monitoringMetadata" (dict "root" $ "option" .dashboard) | nindent 2 }}
data:
  fleetgen.json: | {{- $.Files.Get "files/dashboard.json" | nindent 4 }}
{{- end }}
{{- end }}
