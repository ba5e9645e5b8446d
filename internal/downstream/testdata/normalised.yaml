# Objects that an API server stores otherwise than they are written, and that still hold all they declare.
apiVersion: v1
kind: ConfigMap
metadata: {finalizers: [], ownerReferences: [], labels: {empty: ""}}
data: {empty: ""}
binaryData: {none: "", wrapped: "YWJj\nZGVm\n", loose: "YR=="}
immutable: false
---
apiVersion: v1
kind: Secret
metadata:
  finalizers: [example.com/a]
  ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: a, uid: "1", controller: false}]
type: ""
data: {empty: ""}
---
{apiVersion: v1, kind: Namespace, metadata: {name: $ID-copy, labels: {kubernetes.io/metadata.name: source}}, spec: {finalizers: []}}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: default}
secrets: [{apiVersion: v1, kind: Secret, namespace: other, name: a}]
imagePullSecrets: []
automountServiceAccountToken: false
---
apiVersion: v1
kind: ResourceQuota
spec: {hard: {limits.memory: 1024Mi, requests.storage: 1.5Gi, pods: 10, secrets: 1000, services.loadbalancers: 0, count/jobs.batch: "1e3"}, scopes: []}
---
apiVersion: v1
kind: LimitRange
spec: {limits: [{type: Container, max: {cpu: 2000m, memory: 1073741824}, min: {cpu: 0.0001}, default: {cpu: 0.5}, maxLimitRequestRatio: {}}]}
---
apiVersion: v1
kind: Service
spec:
  type: NodePort
  clusterIP: ""
  sessionAffinity: ""
  publishNotReadyAddresses: false
  selector: {}
  externalIPs: []
  ports: [{name: a, port: 80, targetPort: 0, nodePort: 0, protocol: TCP}, {name: b, port: 81, targetPort: ""}]
---
apiVersion: v1
kind: Service
metadata: {name: headless}
spec: {clusterIP: None, sessionAffinity: None, sessionAffinityConfig: {clientIP: {timeoutSeconds: 10800}}}
---
apiVersion: v1
kind: Service
metadata: {name: external}
spec: {type: ExternalName, externalName: example.com, internalTrafficPolicy: Cluster}
---
apiVersion: v1
kind: Endpoints
subsets: [{addresses: [{ip: 10.0.0.2}, {ip: 10.0.0.1}], ports: [{port: 80}]}, {addresses: [{ip: 10.0.0.3}], ports: [{port: 80}]}]
---
apiVersion: v1
kind: PersistentVolumeClaim
spec: {storageClassName: "", volumeName: "", accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}, limits: {}}}
---
apiVersion: v1
kind: PersistentVolume
spec: {storageClassName: "", accessModes: [ReadWriteOnce], capacity: {storage: 2048Mi}, hostPath: {path: /data, type: ""}, mountOptions: []}
---
apiVersion: v1
kind: Pod
spec:
  hostNetwork: false
  tolerations: [{operator: Exists, effect: NoSchedule}]
  containers: [{name: a, image: a, resources: {limits: {cpu: 1.0, memory: 1024Mi}}}]
---
apiVersion: apps/v1
kind: Deployment
spec:
  replicas: 0
  paused: false
  minReadySeconds: 0
  strategy: {}
  selector: {matchLabels: {a: b}, matchExpressions: []}
  template:
    metadata: {labels: {a: b}, annotations: {}}
    spec:
      serviceAccount: old
      dnsPolicy: ""
      securityContext: {}
      affinity: {}
      nodeSelector: {}
      volumes: [{name: a, emptyDir: {}}, {name: b, emptyDir: {medium: "", sizeLimit: 1024Mi}}, {name: c, secret: {secretName: a, optional: false}}]
      containers:
      - name: a
        image: a
        imagePullPolicy: ""
        args: [-v, -v, ""]
        env: [{name: A, value: ""}, {name: B, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 0}}}]
        ports: [{containerPort: 80, hostPort: 0}]
        resources: {requests: {cpu: 0.5}, limits: {}}
        volumeMounts: [{name: a, mountPath: /a, readOnly: false}]
        readinessProbe: {httpGet: {port: 80, path: ""}, initialDelaySeconds: 0, timeoutSeconds: 0}
        securityContext: {privileged: false, runAsUser: 0, capabilities: {add: [], drop: [ALL]}}
---
apiVersion: apps/v1
kind: StatefulSet
spec:
  serviceName: ""
  selector: {matchLabels: {a: b}}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 0}}
  template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}
  volumeClaimTemplates:
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}}, status: {}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {annotations: {deprecated.daemonset.template.generation: "0"}}
spec:
  selector: {matchLabels: {a: b}}
  template: {metadata: {labels: {a: b}}, spec: {hostNetwork: true, containers: [{name: a, image: a, ports: [{containerPort: 80}]}]}}
---
apiVersion: batch/v1
kind: Job
spec: {backoffLimit: 0, suspend: false, manualSelector: false, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}
---
apiVersion: batch/v1
kind: CronJob
spec: {schedule: "@daily", concurrencyPolicy: "", jobTemplate: {metadata: {}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}
  maxReplicas: 3
  metrics: [{type: Resource, resource: {name: cpu, target: {type: AverageValue, averageValue: 0.5}}}]
  behavior: {scaleDown: {stabilizationWindowSeconds: 0}}
---
{apiVersion: policy/v1, kind: PodDisruptionBudget, spec: {maxUnavailable: 0, selector: {}}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
spec: {podSelector: {matchLabels: {}}, policyTypes: [], ingress: [], egress: [{}, {to: [{namespaceSelector: {}}], ports: [{port: 53}]}]}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
spec: {tls: [], rules: [{host: "", http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: a, port: {number: 80}}}}]}}]}
---
{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, addressType: IPv4, endpoints: [], ports: [{name: "", port: 80}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, rules: [{apiGroups: [""], resources: [pods], verbs: [get, get], resourceNames: []}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, aggregationRule: {clusterRoleSelectors: [{matchLabels: {a: b}}]}, rules: []}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
roleRef: {apiGroup: "", kind: Role, name: a}
subjects: [{apiGroup: "", kind: User, name: a}, {apiGroup: "", kind: ServiceAccount, name: a, namespace: ""}]
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, value: 0, globalDefault: false, description: ""}
---
{apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: example.com/a, parameters: {}, allowVolumeExpansion: false}
---
{apiVersion: node.k8s.io/v1, kind: RuntimeClass, handler: a, overhead: {podFixed: {cpu: 0.25}}, scheduling: {}}
---
{apiVersion: coordination.k8s.io/v1, kind: Lease, spec: {holderIdentity: "", renewTime: "2030-01-01T02:00:00.000000+02:00"}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
spec:
  matchConstraints: {namespaceSelector: {}, resourceRules: [{apiGroups: [example.com], apiVersions: [v1], resources: [none], operations: [CREATE]}]}
  validations: [{expression: "true", message: ""}]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.$ID.example.com}
spec:
  group: $ID.example.com
  scope: Namespaced
  preserveUnknownFields: false
  names: {plural: things, singular: "", kind: Thing, shortNames: []}
  versions:
  - name: v1
    served: true
    storage: true
    deprecated: false
    subresources: {status: {}}
    additionalPrinterColumns: [{name: A, type: string, jsonPath: .a, priority: 0}]
    schema: {openAPIV3Schema: {type: object, required: [], properties: {a: {type: number, minimum: 0.0, maximum: 1.0e+3, nullable: false, default: 0}}}}
