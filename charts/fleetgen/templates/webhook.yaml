{{- define "fleetgen.webhookAddress" }}
{{- with .Values.webhook.url -}}
{url: {{ . | quote }}}
{{- else -}}
{service: {namespace: {{ .Release.Namespace | quote }}, name: {{ .Release.Name | quote }}, path: /validate}}
{{- end }}
{{- end }}
{{- if .Values.webhook.enabled }}
# The hub fills in caBundle, so that every render is the same.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: {{ .Release.Name | quote }}
  labels: {{- include "fleetgen.labels" . | nindent 4 }}
webhooks:
  - name: validate.fleetgen.io
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: {{ .Values.webhook.failurePolicy }}
    clientConfig: {{ include "fleetgen.webhookAddress" . }}
    rules:
      - apiGroups: [fleetgen.io{{ if .Values.crds.kyverno }}, policies.kyverno.io{{ end }}]
        apiVersions: ["*"]
        resources: [generatingpolicies, namespacedgeneratingpolicies, policyexceptions]
        operations: [CREATE, UPDATE]
      {{- if .Values.crds.legacy }}
      - apiGroups: [kyverno.io]
        apiVersions: ["*"]
        resources: [clusterpolicies, policies, policyexceptions]
        operations: [CREATE, UPDATE]
      {{- end }}
    # Even with the hub down, nothing stands in the way of a deletion or of removing a finalizer.
    matchConditions:
      - name: spec-changed
        expression: "!has(object.metadata.deletionTimestamp) && (oldObject == null || object.spec != oldObject.spec)"
  # These only warn.
  - name: warn.fleetgen.io
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Ignore
    timeoutSeconds: 2
    clientConfig: {{ include "fleetgen.webhookAddress" . }}
    rules:
      - apiGroups: [fleetgen.io{{ if .Values.crds.kyverno }}, policies.kyverno.io{{ end }}]
        apiVersions: ["*"]
        resources: [generatingpolicies, namespacedgeneratingpolicies]
        operations: [DELETE]
  - name: members.fleetgen.io
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Ignore
    timeoutSeconds: 2
    clientConfig: {{ include "fleetgen.webhookAddress" . }}
    rules:
      - {apiGroups: [fleetgen.io], apiVersions: ["*"], resources: [memberclusters], operations: [UPDATE]}
    matchConditions:
      - name: labels-changed
        expression: "has(oldObject.metadata.labels) && (!has(object.metadata.labels) || object.metadata.labels != oldObject.metadata.labels)"
{{- end }}
