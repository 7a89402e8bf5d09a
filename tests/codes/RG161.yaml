# raygate render
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: demo, namespace: a}
spec:
  headGroupSpec:
    template: {spec: {containers: [{name: ray-head, image: 'rayproject/ray:2.52.0'}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: frontend, namespace: shop}
spec:
  template:
    spec:
      containers:
      - {name: web, image: shop, env: [{name: RAY_ADDRESS, value: 'http://demo-head-svc.a:8265'}]}
