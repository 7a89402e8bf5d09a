# raygate render
apiVersion: kubeflow.org/v1
kind: Profile
metadata: {name: a}
spec: {owner: {name: own@x.io}}
---
apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata: {name: ray-access}
spec: {namespace: a, mesh: {mode: ambient}, runtimeClusters: true}
