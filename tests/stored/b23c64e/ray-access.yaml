apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata:
  name: ray-access
