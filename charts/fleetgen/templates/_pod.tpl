{{/* The template of a Deployment that reaches the members. Takes root, selector, account, resources, and the container's own fields as text. */}}
{{- define "fleetgen.pod" }}
{{- $own := . }}
{{- with .root }}
  template:
    metadata:
      labels: {{- merge (fromYaml $own.selector) .Values.podLabels | toYaml | nindent 8 }}
      {{- $annotations := deepCopy .Values.podAnnotations }}
      {{- with .Values.discovery.clusterProfileProviders }}
      {{- $_ := set $annotations "fleetgen.io/providers" (toJson (dict "providers" .)) }}
      {{- end }}
      annotations: {{- toYaml $annotations | nindent 8 }}
    spec:
      serviceAccountName: {{ $own.account | quote }}
      {{- /* The image has its user, and OpenShift refuses any but its own. */}}
      securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      {{- with .Values.loginPlugins }}
      initContainers:
        {{- /* A plugin's image may hold nothing else, so the hub's program goes first, and does the copying in each. */}}
        {{- $copies := list (dict "name" "copier" "image" (include "fleetgen.image" $own.root) "command" (list "/hub" "copy-program" "/hub" "/plugins/.hub")) }}
        {{- range . }}
        {{- $copies = append $copies (dict "name" (print "plugin-" .name) "image" .image "command" (list "/plugins/.hub" "copy-program" .path (print "/plugins/" .name))) }}
        {{- end }}
        {{- range $copies }}
        - name: {{ .name | quote }}
          image: {{ .image | quote }}
          {{- if eq .name "copier" }}
          imagePullPolicy: {{ $own.root.Values.image.pullPolicy }}
          {{- end }}
          command: {{ toJson .command }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
            {{- if not ($own.root.Capabilities.APIVersions.Has "security.openshift.io/v1") }}
            runAsUser: 65532
            {{- end }}
          resources: {{- toYaml $own.resources | nindent 12 }}
          volumeMounts: [{name: plugins, mountPath: /plugins}]
        {{- end }}
      {{- end }}
      containers:
        - name: hub
          image: {{ include "fleetgen.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          {{- $own.container | nindent 10 }}
          env:
            - {name: PATH, value: "/plugins:/usr/local/bin:/usr/bin:/bin"}
            - {name: HOME, value: /tmp}
            {{- with dig "limits" "memory" "" $own.resources }}
            - {name: GOMEMLIMIT, value: {{ include "fleetgen.goMemoryLimit" . | quote }}}
            {{- end }}
            {{- with .Values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          resources: {{- toYaml $own.resources | nindent 12 }}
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
            matchLabels: {{- $own.selector | nindent 14 }}
      {{- range $field, $value := set (pick .Values "nodeSelector" "tolerations" "affinity" "priorityClassName") "imagePullSecrets" .Values.image.pullSecrets }}
      {{- with $value }}
      {{ $field }}: {{ toJson . }}
      {{- end }}
      {{- end }}
{{- end }}
{{- end }}

{{/* What members' credentials may do in a process, as items of its arguments. */}}
{{- define "fleetgen.loginFlags" }}
{{- if .Values.discovery.clusterProfileProviders }}
- --cluster-profile-providers=/providers/providers.json
{{- end }}
{{- range $value, $patterns := .Values.cloudLogin }}
{{- with $patterns }}
- {{ printf "--%s=%s" (kebabcase $value) (join "," .) | quote }}
{{- end }}
{{- end }}
{{- range .Values.loginPlugins }}
- --allow-exec={{ .name }}
{{- end }}
{{- end }}
