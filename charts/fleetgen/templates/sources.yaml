{{- range .Values.sources.namespaces }}
{{- /* One that the release has made stays in each revision, or Helm 3 could not roll back. */}}
{{- $live := lookup "v1" "Namespace" "" . }}
{{- $owner := print (dig "metadata" "annotations" "meta.helm.sh/release-namespace" "" $live) "/" (dig "metadata" "annotations" "meta.helm.sh/release-name" "" $live) }}
{{- if and (ne . $.Release.Namespace) (or (not $live) (eq $owner (print $.Release.Namespace "/" $.Release.Name))) }}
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
