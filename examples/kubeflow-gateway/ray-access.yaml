apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata:
  name: ray-access
spec:
  access:
    isolation: strict
    metricsFrom: [monitoring/prometheus]
  ingress:
    enabled: false
