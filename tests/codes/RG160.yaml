# raygate render
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: demo}
spec:
  headGroupSpec:
    template: {spec: {containers: [{name: ray-head, image: 'rayproject/ray:2.52.0'}]}}
  authOptions: {mode: token}
---
apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata: {name: ray-access}
spec:
  namespace: a
  platform: none
  networkPolicy: {enabled: false}
  ingress: {controller: nginx, tls: [{}], auth: {mode: none}, hosts: [{paths: [{endpoint: client}]}]}
