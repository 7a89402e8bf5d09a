apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata:
  name: ray-access
spec:
  platform: istio
  kuberayVersion: "1.7.0"
  ingress:
    host: "{name}.{namespace}.ray.example.com"
    tls:
    - secretName: ray-tls
    auth:
      mode: rayToken
