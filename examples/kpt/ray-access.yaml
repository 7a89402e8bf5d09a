apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata:
  name: ray-access
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  namespace: team-a # change this and render again: the old hosts and objects go
