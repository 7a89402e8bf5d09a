# raygate check -n a
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: demo, namespace: a}
spec:
  headGroupSpec:
    template: {spec: {serviceAccountName: default-editor, containers: [{name: ray, image: 'rayproject/ray:2.52.0'}]}}
---
apiVersion: v1
kind: Pod
metadata:
  name: demo-head
  namespace: a
  creationTimestamp: "2026-01-01T00:00:00Z"
  labels: {ray.io/cluster: demo, ray.io/group: headgroup}
spec: {serviceAccountName: default, containers: [{name: ray}, {name: istio-proxy}]}
