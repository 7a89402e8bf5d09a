apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: {{ .Release.Name }}
  # raygate makes hosts and paths from it. A post-renderer is not told the release's namespace.
  namespace: {{ .Release.Namespace }}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray-head
          image: {{ .Values.image }}
  workerGroupSpecs:
  - groupName: cpu
    replicas: 1
    template:
      spec:
        containers:
        - name: ray-worker
          image: {{ .Values.image }}
