apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata:
  name: ray-access
spec:
  ingress:
    controller: nginx
    host: ray.example.com
    path: /{namespace}/{name}
    tls:
    - secretName: ray-tls
    auth:
      # Without allowed_groups, every user who can log in would get in.
      url: https://login.example.com/oauth2/auth?allowed_groups={namespace}
      signIn: https://login.example.com/oauth2/start?rd=$scheme://$host$escaped_request_uri
    source:
      # True only if tenants cannot aim the controller at another profile: see docs/reference/security.md.
      trusted: true
