# raygate render
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: demo, annotations: {raygate.fn/host: ''}}
spec:
  headGroupSpec:
    template: {spec: {containers: [{name: ray-head, image: 'rayproject/ray:2.52.0'}]}}
