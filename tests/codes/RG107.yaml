# raygate render
apiVersion: ray.io/v1
kind: RayService
metadata: {name: summarizer}
spec:
  rayClusterConfig:
    headGroupSpec:
      template:
        spec:
          containers:
          - name: ray-head
            image: rayproject/ray:2.52.0
            ports: [{name: serve, containerPort: 8100}]
---
apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata: {name: ray-access}
spec:
  namespace: a
  platform: none
  networkPolicy: {enabled: false}
  ingress: {auth: {mode: none}, hosts: [{paths: [{endpoint: serve}]}]}
