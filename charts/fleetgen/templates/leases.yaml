{{- /* Otherwise a Lease's renewal queues behind the hub's status writes on a busy API server, and the leader loses it. */}}
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata:
  name: {{ printf "%s-leases" .Release.Name | quote }}
  labels: {{- include "fleetgen.labels" . | nindent 4 }}
spec:
  priorityLevelConfiguration: {name: leader-election}
  matchingPrecedence: 200
  distinguisherMethod: {type: ByUser}
  rules:
    - subjects:
        - kind: ServiceAccount
          serviceAccount: {namespace: {{ .Release.Namespace | quote }}, name: {{ include "fleetgen.serviceAccount" . | quote }}}
      resourceRules:
        - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update], namespaces: [{{ .Release.Namespace | quote }}]}
