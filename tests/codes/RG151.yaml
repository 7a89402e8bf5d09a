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
      spec: {containers: [{name: ray-worker, image: 'rayproject/ray:2.52.0'}]}
      metadata: {annotations: {traffic.sidecar.istio.io/includeInboundPorts: '*'}}
---
apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata: {name: ray-access}
spec: {mesh: {mode: direct, serviceRanges: [10.96.0.0/12]}}
