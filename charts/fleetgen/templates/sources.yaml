{{- range .Values.sources.namespaces }}
{{- if and (ne . $.Release.Namespace) (not (lookup "v1" "Namespace" "" .)) }}
---
apiVersion: v1
kind: Namespace
metadata:
  name: {{ . | quote }}
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
{{- end }}
{{- end }}
