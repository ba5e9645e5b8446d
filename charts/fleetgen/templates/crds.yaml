{{- /* Templates, unlike a chart's crds folder, are upgraded. */}}
{{- if .Values.crds.install }}
{{- range rest (splitList "---\napiVersion:" (.Files.Get "files/crds.yaml")) }}
{{- $crd := fromYaml (print "apiVersion:" .) }}
{{- if or $.Values.crds.kyverno (eq $crd.spec.group "fleetgen.io") }}
{{- $_ := set $crd.metadata "annotations" (dict "helm.sh/resource-policy" "keep" "argocd.argoproj.io/sync-options" "Delete=false,Prune=false") }}
---
{{ toYaml $crd }}
{{- end }}
{{- end }}
{{- end }}
