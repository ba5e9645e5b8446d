# Whoever has this role in the whole cluster may change protected objects, as the hub and cluster admins may.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fleetgen-override
  labels: {rbac.fleetgen.io/aggregate-to-hub: "true"}
rules:
  - {apiGroups: [fleetgen.io], resources: [downstreams], verbs: [override]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fleetgen-protection
spec:
  failurePolicy: Fail
  matchConstraints:
    objectSelector:
      matchExpressions: [{key: fleetgen.io/protected, operator: Exists}]
    resourceRules:
      - {apiGroups: ["*"], apiVersions: ["*"], resources: ["*/*"], operations: [CREATE, UPDATE, DELETE]}
  matchConditions:
    # A right within one namespace does not count. The hub gives up its own right to see whether this policy is in force.
    - name: may-not-override
      expression: >-
        request.?options.?fieldManager.orValue("") == "fleetgen-probe" ||
        !authorizer.group("fleetgen.io").resource("downstreams").check("override").allowed()
  variables:
    - {name: old, expression: "oldObject == null ? dyn({}) : dyn(oldObject.metadata)"}
    - {name: new, expression: "object == null ? dyn({}) : dyn(object.metadata)"}
    - {name: oldLabels, expression: "variables.old.?labels.orValue({})"}
    - {name: newLabels, expression: "variables.new.?labels.orValue({})"}
    - {name: oldAnnotations, expression: "variables.old.?annotations.orValue({})"}
    - {name: newAnnotations, expression: "variables.new.?annotations.orValue({})"}
    - {name: either, expression: "oldObject == null ? variables.new : variables.old"}
    # An object is protected only if its annotation names this very object, so copies of labels and annotations are not.
    - name: identity
      expression: >-
        " " + request.kind.kind + (request.kind.group == "" ? "" : "." + request.kind.group) +
        "/" + variables.either[?"namespace"].orValue("") + "/" + variables.either.?name.orValue("")
    - name: wasProtected
      expression: >-
        "fleetgen.io/protected" in variables.oldLabels &&
        variables.oldAnnotations[?"fleetgen.io/protection"].orValue("").endsWith(variables.identity)
    - name: isProtected
      expression: >-
        "fleetgen.io/protected" in variables.newLabels &&
        variables.newAnnotations[?"fleetgen.io/protection"].orValue("").endsWith(variables.identity)
    - name: byControlPlane
      expression: >-
        request.userInfo.username in ["system:kube-controller-manager", "system:kube-scheduler", "system:apiserver"] ||
        request.userInfo.username.startsWith("system:serviceaccount:kube-system:")
    - {name: whole, expression: 'variables.oldLabels["fleetgen.io/protected"] != "marks"'}
    # The owner annotation lists the labels and annotations that the policy declares. These texts have their keys, each in quotes.
    - name: declared
      expression: >-
        variables.whole ? string(variables.oldAnnotations[?"fleetgen.io/owner"].orValue("")).find('"declared":.*') : ""
    - name: declaredLabels
      expression: variables.declared.find('"labels":[^]]*').replace('"labels":', "")
    - name: declaredAnnotations
      expression: variables.declared.find('"annotations":[^]]*').replace('"annotations":', "")
    - name: keepsLabels
      expression: >-
        [variables.oldLabels, variables.newLabels].all(labels, labels.all(key, variables.newLabels[?key] == variables.oldLabels[?key] ||
        !(key.startsWith("fleetgen.io/") || key == "app.kubernetes.io/managed-by" || variables.declaredLabels.contains('"' + key + '"'))))
    # A namespaced policy writes the record of its patches as a tenant.
    - name: keepsAnnotations
      expression: >-
        [variables.oldAnnotations, variables.newAnnotations].all(annotations, annotations.all(key,
        variables.newAnnotations[?key] == variables.oldAnnotations[?key] ||
        !(key.startsWith("fleetgen.io/") && key != "fleetgen.io/patches" || variables.declaredAnnotations.contains('"' + key + '"'))))
    # An owner that does not exist would have the garbage collector delete the object.
    - name: keepsMetadata
      expression: >-
        variables.keepsLabels && variables.keepsAnnotations &&
        variables.new.?ownerReferences.orValue([]) == variables.old.?ownerReferences.orValue([])
    # An object that is being deleted stays protected for as long as a finalizer keeps it.
    - name: ends
      expression: has(variables.old.deletionTimestamp) && size(variables.new.?finalizers.orValue([])) == 0
    - name: keepsBody
      expression: >-
        dyn(object).all(key, key in ["metadata", "status"] || key in dyn(oldObject) && dyn(object)[key] == dyn(oldObject)[key]) &&
        dyn(oldObject).all(key, key in ["metadata", "status"] || key in dyn(object))
  validations:
    # This holds for the control plane too, which would otherwise protect what a tenant's templates say.
    - expression: variables.wasProtected || !variables.isProtected
      reason: Forbidden
      message: only a fleetgen hub may protect an object; remove the label fleetgen.io/protected
    - expression: >-
        !variables.wasProtected || variables.byControlPlane || variables.ends ||
        request.operation == "UPDATE" && variables.keepsMetadata && (!variables.whole || variables.keepsBody)
      reason: Forbidden
      message: a fleetgen policy protects this object. To change or delete it, ask for a PolicyException
      messageExpression: >-
        "the fleetgen policy " + string(variables.oldAnnotations["fleetgen.io/protection"]).split(" ")[0] + " of hub " +
        string(variables.oldLabels[?"fleetgen.io/hub"].orValue("(unknown)")) +
        " protects this object. To change or delete it, ask whoever runs that hub for a PolicyException"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: fleetgen-protection
spec:
  policyName: fleetgen-protection
  validationActions: [Deny]
