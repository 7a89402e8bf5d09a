apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata:
  name: ray-access
spec:
  platform: none
  ingress:
    controller: traefik
    hosts:
    - host: ray.example.com
      paths:
      - path: /{namespace}/{name}
    - host: "{name}.{namespace}.client.example.com"
      paths:
      - endpoint: client
    tls:
    - secretName: ray-tls
    auth:
      url: http://oauth2-proxy.auth.svc.cluster.local:4180/oauth2/auth?allowed_groups={namespace}
      signIn: https://login.example.com/oauth2/start
