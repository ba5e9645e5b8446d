apiVersion: v1
kind: ConfigMap
metadata: {namespace: fleetgen-sources, name: root-1, labels: {trust: ca}}
data: {ca.crt: certificate of root-1}
---
apiVersion: v1
kind: ConfigMap
metadata: {namespace: fleetgen-sources, name: root-2, labels: {trust: ca}}
data: {ca.crt: certificate of root-2}
---
apiVersion: v1
kind: ConfigMap
metadata: {namespace: fleetgen-sources, name: retired, labels: {trust: none}}
data: {ca.crt: certificate of retired}
