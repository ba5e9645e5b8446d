{{- /* With --reuse-values Helm keeps the earlier chart's defaults, and nothing tells a brake that was off by default from one that was turned off. */}}
{{- if not (or .Values.defaultsRevision (and .Values.prune .Values.prune.brakePolicyDeletion .Values.prune.fleetLimit)) }}
{{- fail "--reuse-values would keep the earlier chart's defaults, which leave mass deletions unbraked. Upgrade with --reset-then-reuse-values, which keeps the values that you set" }}
{{- end }}
{{- range $shard := until (int .Values.shards) }}
{{- with $ }}
{{- $name := ternary .Release.Name (printf "%s-shard-%d" .Release.Name $shard) (eq $shard 0) }}
{{- $selector := printf "%s\nfleetgen.io/shard: \"%d\"" (include "fleetgen.selector" .) $shard }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "fleetgen.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{- $selector | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (fromYaml $selector) .Values.podLabels | toYaml | nindent 8 }}
      {{- $annotations := deepCopy .Values.podAnnotations }}
      {{- with .Values.discovery.clusterProfileProviders }}
      {{- $_ := set $annotations "fleetgen.io/providers" (toJson (dict "providers" .)) }}
      {{- end }}
      annotations: {{- toYaml $annotations | nindent 8 }}
    spec:
      serviceAccountName: {{ include "fleetgen.serviceAccount" . | quote }}
      {{- /* The image has its user, and OpenShift refuses any but its own. */}}
      securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      {{- with .Values.loginPlugins }}
      initContainers:
        {{- range . }}
        - name: {{ printf "plugin-%s" .name | quote }}
          image: {{ .image | quote }}
          command: [cp, {{ .path | quote }}, {{ printf "/plugins/%s" .name | quote }}]
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
            {{- if not ($.Capabilities.APIVersions.Has "security.openshift.io/v1") }}
            runAsUser: 65532
            {{- end }}
          resources: {{- toYaml $.Values.resources | nindent 12 }}
          volumeMounts: [{name: plugins, mountPath: /plugins}]
        {{- end }}
      {{- end }}
      containers:
        - name: hub
          image: {{ include "fleetgen.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - run
            - --namespace={{ .Release.Namespace }}
            - --hub-name={{ .Values.hubName }}
            - --shards={{ .Values.shards }}
            - --shard={{ $shard }}
            - --cache-size={{ .Values.cacheSize }}
            - --source-namespaces={{ join "," .Values.sources.namespaces }}
            {{- with .Values.sourceKinds }}
            - --source-kinds={{ join "," . }}
            {{- end }}
            - "--metrics-bind-address=:{{ .Values.metrics.port }}"
            - "--health-probe-bind-address=:{{ .Values.probePort }}"
            {{- if .Values.webhook.enabled }}
            - "--webhook-bind-address=:{{ include "fleetgen.webhookPort" . }}"
            - --webhook-configuration={{ .Release.Name }}
            {{- end }}
            - --brake-policy-deletion={{ .Values.prune.brakePolicyDeletion }}
            - --prune-fleet-limit={{ int .Values.prune.fleetLimit }}
            {{- with .Values.exceptionNamespaces }}
            - {{ printf "--exception-namespaces=%s" (join "," .) | quote }}
            {{- end }}
            {{- with .Values.discovery.clusterAPINamespaces }}
            - --discover-cluster-api={{ join "," . }}
            {{- end }}
            {{- with .Values.discovery.clusterProfileNamespaces }}
            - --discover-cluster-profiles={{ join "," . }}
            {{- end }}
            {{- if .Values.discovery.clusterProfileProviders }}
            - --cluster-profile-providers=/providers/providers.json
            {{- end }}
            {{- range $value, $patterns := .Values.cloudLogin }}
            {{- with $patterns }}
            - {{ printf "--%s=%s" (kebabcase $value) (join "," .) | quote }}
            {{- end }}
            {{- end }}
            {{- with .Values.discovery.argoCDNamespace }}
            - {{ printf "--discover-argocd=%s" . | quote }}
            {{- end }}
            {{- with .Values.discovery.argoCDProjects }}
            - {{ printf "--discover-argocd-projects=%s" (join "," .) | quote }}
            {{- end }}
            {{- with .Values.discovery.selector }}
            - {{ printf "--discover-selector=%s" . | quote }}
            {{- end }}
            {{- range .Values.loginPlugins }}
            - --allow-exec={{ .name }}
            {{- end }}
            {{- if .Values.auditLog }}
            - --audit-log=-
            {{- end }}
            {{- if .Values.openReports }}
            - --openreports
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ . | quote }}
            {{- end }}
          env:
            - {name: PATH, value: "/plugins:/usr/local/bin:/usr/bin:/bin"}
            - {name: HOME, value: /tmp}
            {{- with dig "limits" "memory" "" .Values.resources }}
            - {name: GOMEMLIMIT, value: {{ include "fleetgen.goMemoryLimit" . | quote }}}
            {{- end }}
            {{- with .Values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - {name: metrics, containerPort: {{ .Values.metrics.port }}}
            - {name: probes, containerPort: {{ .Values.probePort }}}
            {{- if .Values.webhook.enabled }}
            - {name: webhook, containerPort: {{ include "fleetgen.webhookPort" . }}}
            {{- end }}
          livenessProbe: {httpGet: {path: /healthz, port: probes}, timeoutSeconds: 5, failureThreshold: 6}
          readinessProbe: {httpGet: {path: /readyz, port: probes}, timeoutSeconds: 5}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          resources: {{- toYaml .Values.resources | nindent 12 }}
          volumeMounts:
            - {name: plugins, mountPath: /plugins, readOnly: true}
            - {name: tmp, mountPath: /tmp}
            {{- if .Values.discovery.clusterProfileProviders }}
            - {name: providers, mountPath: /providers, readOnly: true}
            {{- end }}
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - {name: plugins, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
        {{- if .Values.discovery.clusterProfileProviders }}
        - name: providers
          downwardAPI:
            items: [{path: providers.json, fieldRef: {fieldPath: "metadata.annotations['fleetgen.io/providers']"}}]
        {{- end }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- $selector | nindent 14 }}
      {{- range $field, $value := set (pick .Values "nodeSelector" "tolerations" "affinity" "priorityClassName") "imagePullSecrets" .Values.image.pullSecrets }}
      {{- with $value }}
      {{ $field }}: {{ toJson . }}
      {{- end }}
      {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $name | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "fleetgen.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- $selector | nindent 6 }}
{{- end }}
{{- end }}
