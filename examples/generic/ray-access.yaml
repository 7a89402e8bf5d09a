apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata:
  name: ray-access
spec:
  platform: none
  ingress:
    className: haproxy
    host: "{name}.{namespace}.ray.example.com"
    annotations:
      haproxy.org/auth-type: basic-auth
      haproxy.org/auth-secret: "{namespace}/ray-users"
    source:
      serviceAccount: haproxy-controller/haproxy # the NetworkPolicy admits this namespace
    auth:
      mode: annotations
