# raygate render
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: demo
spec:
  headGroupSpec:
    rayStartParams: &params {}
    template: &template
      spec:
        containers:
        - name: ray
          env: &env
          - {name: A, value: b}
        - name: logger
          env: *env
  workerGroupSpecs:
  - &group
    groupName: one
    rayStartParams: *params
    template: *template
  - groupName: two
    <<: *group
---
{apiVersion: raygate.fn/v1alpha1, kind: RayAccess, metadata: {name: ray-access}, spec: {namespace: a, }}
