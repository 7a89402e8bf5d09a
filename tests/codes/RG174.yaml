# raygate check -n a
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: demo}
spec:
  headGroupSpec:
    template: {spec: {containers: [{name: ray-head, image: 'rayproject/ray:2.52.0'}]}}
---
apiVersion: v1
kind: Namespace
metadata: {name: a, labels: {istio.io/dataplane-mode: ambient}}
---
apiVersion: v1
kind: Service
metadata: {name: ui, labels: {istio.io/use-waypoint: way}}
spec:
  selector: {ray.io/cluster: demo}
  ports: [{name: http, port: 80, targetPort: 8265}]
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata: {name: way}
spec:
  targetRefs: [{kind: Service, name: ui}]
  rules:
  - from: [{source: {serviceAccounts: [reader]}}]
    to: [{operation: {paths: [/]}}]
