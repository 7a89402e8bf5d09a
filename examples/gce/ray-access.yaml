apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata:
  name: ray-access
spec:
  platform: none
  ingress:
    controller: gce
    host: "{name}.{namespace}.ray.example.com"
    annotations:
      ingress.gcp.kubernetes.io/pre-shared-cert: ray-certificate
    source:
      ipBlocks: [35.191.0.0/16, 130.211.0.0/22] # Google's balancers, which the NetworkPolicy then admits
    auth:
      mode: annotations # turns on Identity-Aware Proxy in the BackendConfig
