# raygate render
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: demo, namespace: default}
spec:
  headGroupSpec:
    template: {spec: {containers: [{name: ray-head, image: 'rayproject/ray:2.52.0'}]}}
