# raygate render -n a
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: demo}
spec:
  headGroupSpec:
    template: {spec: {containers: [{name: ray, image: 'rayproject/ray:2.52.0', env: [{name: RAY_AUTH_MODE, value: token}]}]}}
  workerGroupSpecs:
  - groupName: cpu
    template: {spec: {containers: [{name: ray, image: 'rayproject/ray:2.52.0', envFrom: [secretRef: {name: token}]}]}}
---
apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata: {name: ray-access}
spec: {platform: istio, ingress: {enabled: false}}
