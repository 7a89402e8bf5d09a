apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: demo
  namespace: team-a
spec:
  rayVersion: "2.61.0"
  headGroupSpec:
    rayStartParams: {num-cpus: "0", object-store-memory: "100000000"}
    template:
      spec:
        terminationGracePeriodSeconds: 2
        containers:
        - name: ray-head
          image: rayproject/ray:2.61.0
          env: [{name: RAY_AUTH_MODE, value: disabled}]
  workerGroupSpecs:
  - groupName: cpu
    replicas: 1
    maxReplicas: 2
    rayStartParams: {num-cpus: "1", object-store-memory: "100000000"}
    template:
      spec:
        terminationGracePeriodSeconds: 2
        containers:
        - name: ray-worker
          image: rayproject/ray:2.61.0
