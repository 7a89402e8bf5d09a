# raygate render -n a
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: demo}
spec:
  headGroupSpec:
    template: {spec: {containers: [{name: ray-head, image: 'rayproject/ray:2.52.0', envFrom: [{secretRef: {name: hub-token}}]}]}}
---
apiVersion: v1
kind: Secret
metadata: {name: hub-token}
