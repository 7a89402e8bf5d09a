apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: solo
spec:
  headGroupSpec:
    rayStartParams: {}
    template:
      spec:
        containers:
        - name: ray-head
          image: rayproject/ray:2.52.0
