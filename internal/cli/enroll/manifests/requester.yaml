# Whoever may write admission policies can change any request, and so is a cluster-admin.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fleetgen-hub-requester
  labels: {rbac.fleetgen.io/aggregate-to-hub: "true"}
rules:
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingadmissionpolicies, mutatingadmissionpolicybindings]
    verbs: [get, list, create, delete]
  # For the dry run that shows whether the member applies them.
  - {apiGroups: [""], resources: [events], verbs: [create]}
  # For legacy rules that name clusterRoles.
  - {apiGroups: [rbac.authorization.k8s.io], resources: [clusterrolebindings], verbs: [get, list, watch]}
