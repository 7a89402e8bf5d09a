# raygate render
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: other}
---
apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata: {name: ray-access}
spec: {selector: {matchLabels: {app: Other}}}
