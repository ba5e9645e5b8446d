# Every member gets one ConfigMap that tells its workloads where they run. The member itself is the trigger, and its
# labels are those of the Secret that registers it.
apiVersion: fleetgen.io/v1
kind: GeneratingPolicy
metadata:
  name: cluster-identity
spec:
  oncePerCluster: true
  evaluation:
    synchronize: {enabled: true}
  generate:
    - template:
        interpolate: cel
        value: |
          apiVersion: v1
          kind: ConfigMap
          metadata:
            name: cluster-identity
            namespace: default
          data:
            name: (( cluster.name ))
            id: (( cluster.id ))
            environment: (( cluster.labels.?env.orValue("unknown") ))
            kubernetesVersion: (( cluster.kubernetesVersion ))
