# raygate check -n a --platform istio
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train}
spec:
  rayClusterSpec:
    headGroupSpec:
      template: {spec: {containers: [{name: ray-head, image: 'rayproject/ray:2.52.0'}]}}
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata: {name: none}
