# raygate render
apiVersion: ray.io/v1
kind: RayCronJob
metadata: {name: nightly}
spec:
  jobTemplate:
    rayClusterSpec:
      headGroupSpec:
        template: {spec: {containers: [{name: ray-head, image: 'rayproject/ray:2.52.0'}]}}
---
apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata: {name: ray-access}
spec: {namespace: a, platform: none, networkPolicy: {enabled: false}}
