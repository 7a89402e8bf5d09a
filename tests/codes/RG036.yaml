# raygate render
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: demo}
spec:
  headGroupSpec:
    template: {spec: {containers: [{name: ray-head, image: 'rayproject/ray:2.52.0'}]}}
  workerGroupSpecs:
  - groupName: cpu
    template:
      spec:
        containers: [{name: ray-worker, image: 'rayproject/ray:2.52.0'}]
        hostNetwork: true
---
apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata: {name: ray-access}
spec: {namespace: a}
