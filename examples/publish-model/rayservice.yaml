apiVersion: ray.io/v1
kind: RayService
metadata:
  name: models
spec:
  serveConfigV2: |
    applications:
    - {name: chat, route_prefix: /chat, import_path: "models:chat"}
    - {name: embed, route_prefix: /embed, import_path: "models:embed"}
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
