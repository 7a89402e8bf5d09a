apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata:
  name: ray-access
spec:
  platform: istio
  httpRoute:
    parentRefs:
    - {name: internal, namespace: gateways}
    host: ray.example.com
    path: /{namespace}/{name}
  ingress:
    enabled: false
    auth:
      mode: none # raygate cannot see a login policy that is attached to the Gateway
    source:
      serviceAccount: gateways/internal-istio
