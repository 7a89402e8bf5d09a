apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata:
  name: ray-access
spec:
  platform: istio
  ingress:
    enabled: false
  httpRoute:
    implementation: istio
    parentRefs:
    - {name: edge, namespace: gateways}
    host: ray.example.com
    path: /{namespace}/{name}
    auth:
      mode: jwt
      issuer: https://id.example.com
      audiences: [ray]
      allow: {groups: ["{namespace}"]}
