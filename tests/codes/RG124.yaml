# raygate render -n a
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: demo
  annotations:
    raygate.fn/managed-by: ray-access
    raygate.fn/inserted: |
      {"format":2}
      {"set":{"serviceAccountName":"former"},"at":["workerGroupSpecs/0=cpu/template/spec"]}
spec:
  headGroupSpec:
    template: {spec: {containers: [{name: ray-head, image: 'rayproject/ray:2.52.0'}]}}
  workerGroupSpecs:
  - groupName: cpu
    template: {spec: {serviceAccountName: former, containers: [{name: ray, image: 'rayproject/ray:2.52.0'}]}}
  - groupName: copy
    template: {spec: {serviceAccountName: former, containers: [{name: ray, image: 'rayproject/ray:2.52.0'}]}}
