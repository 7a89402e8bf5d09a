apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata:
  name: ray-access
spec:
  kubeflowGateway:
    enabled: false
  ingress:
    hosts:
    - host: "{name}.{namespace}.models.example.com"
      paths:
      - endpoint: serve
