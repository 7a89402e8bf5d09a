# raygate check
apiVersion: v1
kind: Service
metadata:
  name: demo-dashboard
  namespace: a
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/installation: platform=none
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: demo, namespace: a}
spec:
  headGroupSpec:
    template: {spec: {containers: [{name: ray-head, image: 'rayproject/ray:2.52.0'}]}}
