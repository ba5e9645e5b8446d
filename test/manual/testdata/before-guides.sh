# What the guides take for granted. The hub's process is the test's own, so the release only has to exist.
helm install fleetgen "$CHART" -n fleetgen-system --take-ownership --force-conflicts \
	--set webhook.enabled=false,crds.kyverno=true,crds.legacy=true
hub join member-1 --member-context member-1 --label stage=canary
hub join member-2 --member-context member-2 --label stage=prod

kubectl create namespace argocd
kubectl -n argocd create configmap argocd-cm

member() { kubectl --context member-2 "$@"; }
for name in billing ledger; do
	member create namespace "$name"
	member label namespace "$name" team=finance
done
member -n ledger create quota team --hard=pods=500
member -n billing create -f - <<EOF
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: default-deny}
spec: {podSelector: {}}
EOF

# A member as Kyverno would have left it.
hub crds --legacy | member apply --server-side -f -
member wait crd/clusterpolicies.kyverno.io --for=condition=Established
member create namespace kyverno
member -n kyverno create deployment kyverno-background-controller --image=none
member create namespace web
member apply -f - <<EOF
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: proxy}
spec:
  rules:
    - name: settings
      match: {any: [{resources: {kinds: [Namespace], names: [web]}}]}
      generate:
        apiVersion: v1
        kind: ConfigMap
        name: proxy
        namespace: "{{request.object.metadata.name}}"
        synchronize: true
        data: {data: {host: proxy.example.com}}
EOF
member create -f - <<EOF
apiVersion: v1
kind: ConfigMap
metadata:
  name: proxy
  namespace: web
  labels:
    app.kubernetes.io/managed-by: kyverno
    generate.kyverno.io/policy-name: proxy
    generate.kyverno.io/rule-name: settings
    generate.kyverno.io/trigger-group: ""
    generate.kyverno.io/trigger-version: v1
    generate.kyverno.io/trigger-kind: Namespace
    generate.kyverno.io/trigger-namespace: ""
    generate.kyverno.io/trigger-uid: $(member get namespace web -o jsonpath='{.metadata.uid}')
data: {host: proxy.example.com}
EOF
