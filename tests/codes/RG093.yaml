# raygate check
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  name: x-demo-ray
  namespace: a
  annotations: {raygate.fn/generated-for: RayCluster/demo}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: x-demo, namespace: a}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray-head, image: 'rayproject/ray:2.52.0'}]}
      metadata: {}
