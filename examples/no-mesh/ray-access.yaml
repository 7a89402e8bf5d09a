apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata:
  name: ray-access
spec:
  platform: none
  networkPolicy:
    from:
    - podLabels: {app: notebook} # in the cluster's own namespace
      role: run
    - namespace: monitoring
      podLabels: {app.kubernetes.io/name: prometheus}
      role: metrics
  ingress:
    controller: traefik
    host: "{name}.{namespace}.ray.example.com"
    auth:
      url: http://oauth2-proxy.auth.svc.cluster.local:4180/oauth2/auth?allowed_groups={namespace}
      signIn: https://login.example.com/oauth2/start
