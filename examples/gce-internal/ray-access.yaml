apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata:
  name: ray-access
spec:
  platform: istio
  ingress:
    controller: gce-internal
    host: "{name}.{namespace}.ray.internal.example.com"
    auth:
      mode: none # anyone on the network can run code on the cluster
    source:
      # The proxy-only subnet, and Google's health checks.
      ipBlocks: [10.129.0.0/23, 35.191.0.0/16, 130.211.0.0/22]
