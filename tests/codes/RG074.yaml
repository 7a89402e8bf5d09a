# raygate check -n a --platform none
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: demo}
spec:
  headGroupSpec:
    template: {spec: {containers: [{name: ray-head, image: 'rayproject/ray:2.52.0'}]}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: guard}
spec:
  ingress:
  - {from: [{podSelector: {}}]}
  - from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: b}}}]
