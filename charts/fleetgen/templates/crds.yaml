{{- /* Templates, unlike a chart's crds folder, are upgraded. */}}
{{- if .Values.crds.install }}
{{- range rest (splitList "---\napiVersion:" (.Files.Get "files/crds.yaml")) }}
{{- $crd := fromYaml (print "apiVersion:" .) }}
{{- if get (dict "fleetgen.io" true "policies.kyverno.io" $.Values.crds.kyverno "kyverno.io" $.Values.crds.legacy) $crd.spec.group }}
{{- $_ := set $crd.metadata "annotations" (dict "helm.sh/resource-policy" "keep" "argocd.argoproj.io/sync-options" "Delete=false,Prune=false") }}
---
{{ toYaml $crd }}
{{- end }}
{{- end }}
{{- end }}
