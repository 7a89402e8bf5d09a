# raygate render
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: demo-ray
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: demo}
spec:
  headGroupSpec:
    template:
      metadata: {}
      spec: {containers: [{name: ray-head, image: 'rayproject/ray:2.52.0'}]}
---
apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata: {name: ray-access}
spec: {selector: {matchLabels: {false: match}}}
