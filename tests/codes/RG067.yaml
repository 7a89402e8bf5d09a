# raygate render
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train}
spec:
  rayClusterSpec:
    headGroupSpec:
      template: {spec: {containers: [{name: ray-head, image: 'rayproject/ray:2.52.0'}]}}
    networkPolicy: {}
---
apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata: {name: ray-access}
spec: {namespace: a, networkPolicy: {enabled: false}}
