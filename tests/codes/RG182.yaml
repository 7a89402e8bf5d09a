# raygate render -n a | raygate check
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: demo}
spec:
  headGroupSpec:
    template: {spec: {containers: [{name: ray, image: 'rayproject/ray:2.52.0'}]}}
---
apiVersion: v1
kind: Service
metadata: {name: demo-head-svc, namespace: a, creationTimestamp: "2026-01-01T00:00:00Z"}
spec:
  selector: {ray.io/cluster: demo, ray.io/node-type: head}
  ports: [{name: dashboard, port: 8265, appProtocol: tcp}]
