# raygate check -n a --platform none
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train}
spec:
  rayClusterSpec:
    headGroupSpec:
      template: {spec: {containers: [{name: ray-head, image: 'rayproject/ray:2.52.0'}]}}
