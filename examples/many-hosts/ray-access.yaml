apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata:
  name: ray-access
spec:
  kubeflowGateway:
    enabled: false
  ingress:
    controller: nginx
    hosts:
    - host: "{name}.{namespace}.ray.example.com"
      paths:
      - {path: /, endpoint: dashboard}
    - host: tools.example.com
      paths:
      - {path: /, serviceName: mlflow, servicePort: 5000}
      - {path: /grafana, serviceName: grafana, servicePort: http}
    tls:
    - secretName: platform-tls
    auth:
      url: https://login.example.com/oauth2/auth?allowed_groups={namespace}
    source:
      trusted: true
