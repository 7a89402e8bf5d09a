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
      mode: none # this gateway's login is one that raygate neither writes nor reads
    source:
      serviceAccount: gateways/internal-istio
