{{- /* With no cluster, as under Argo CD, every lookup is empty. Any namespace but our own may then be someone else's. */}}
{{- $seesCluster := lookup "v1" "Namespace" "" "default" }}
{{- range uniq .Values.sources.namespaces }}
{{- $live := lookup "v1" "Namespace" "" . }}
{{- $isFree := and (not $live) (or $seesCluster (eq . "fleetgen-sources")) }}
{{- /* One that the release has made stays in each revision, or Helm 3 could not roll back. */}}
{{- $owner := print (dig "metadata" "annotations" "meta.helm.sh/release-namespace" "" $live) "/" (dig "metadata" "annotations" "meta.helm.sh/release-name" "" $live) }}
{{- if and (ne . $.Release.Namespace) (or $isFree (eq $owner (print $.Release.Namespace "/" $.Release.Name))) }}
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
