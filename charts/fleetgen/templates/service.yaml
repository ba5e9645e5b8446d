apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "fleetgen.labels" . | nindent 4 }}
spec:
  selector: {{- include "fleetgen.selector" . | nindent 4 }}
  ports:
    - {name: metrics, port: 8080, targetPort: metrics}
    {{- if .Values.webhook.enabled }}
    - {name: webhook, port: 443, targetPort: webhook}
    {{- end }}
