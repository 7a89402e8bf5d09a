# raygate check -n a
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: demo}
spec:
  headGroupSpec:
    template: {spec: {containers: [{name: ray-head, image: 'rayproject/ray:2.52.0'}]}}
---
apiVersion: v1
kind: Service
metadata: {name: a-model}
spec: {selector: {ray.io/node-type: head}, ports: [{name: serve, port: 8000, appProtocol: http}]}
