apiVersion: ray.io/v1
kind: RayService
metadata:
  name: summarizer
spec:
  serveConfigV2: |
    applications:
    - name: summarizer
      import_path: summarizer:app
  rayClusterConfig:
    headGroupSpec:
      rayStartParams: {}
      template:
        spec:
          containers:
          - name: ray-head
            image: rayproject/ray:2.52.0
    workerGroupSpecs:
    - groupName: replicas
      replicas: 1
      minReplicas: 1
      maxReplicas: 3
      rayStartParams: {}
      template:
        spec:
          containers:
          - name: ray-worker
            image: rayproject/ray:2.52.0
