# raygate render
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train}
spec:
  rayClusterSpec:
    headGroupSpec:
      template: {spec: {containers: [{name: ray-head, image: 'rayproject/ray:2.52.0'}]}}
---
apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata: {name: ray-access}
spec:
  platform: none
  ingress: {host: ray.example.com, auth: {mode: none}}
  networkPolicy: {enabled: true}
  access: {operator: ray-system/kuberay-operator}
