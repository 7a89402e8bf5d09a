# raygate render
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: demo}
spec:
  headGroupSpec:
    rayStartParams: {dashboard-host: 127.0.0.1}
    template: {spec: {containers: [{name: ray-head, image: 'rayproject/ray:2.52.0'}]}}
---
apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata: {name: ray-access}
spec: {namespace: a}
