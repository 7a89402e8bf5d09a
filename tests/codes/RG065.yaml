# raygate render
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: demo}
spec:
  headGroupSpec:
    template: {spec: {containers: [{name: ray, image: 'rayproject/ray:2.52.0'}]}}
    enableIngress: true
---
apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata: {name: ray-access}
spec:
  platform: istio
  namespace: a
  ingress: {controller: nginx, auth: {url: 'http://login'}}
