apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata:
  name: ray-access
spec:
  platform: none
  ingress:
    enabled: false
  httpRoute:
    implementation: gke
    parentRefs:
    - {name: edge, namespace: gateways}
    host: "{name}.{namespace}.ray.example.com"
    auth:
      mode: iap
      clientID: 1234.apps.googleusercontent.com
      clientSecret: ray-iap
    source:
      ipBlocks: [35.191.0.0/16, 130.211.0.0/22] # a regional balancer also calls from its proxy-only subnet
