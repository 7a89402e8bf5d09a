# raygate render
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: gold-ray
  namespace: a
  annotations: {raygate.fn/generated-by: gold, raygate.fn/generated-for: RayCluster/gold}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: gold, namespace: a}
spec:
  headGroupSpec:
    template: {spec: {containers: [{name: ray-head, image: 'rayproject/ray:2.52.0'}]}}
