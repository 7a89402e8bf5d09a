apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata:
  name: ray-access
spec:
  access:
    grants:
    - {role: view, users: [ana@example.com]}
    - {role: serve, users: [sam@example.com], accounts: [shop/frontend]}
    - {role: metrics, ipBlocks: [10.8.3.0/24]}
  monitoring:
    prometheusUrl: http://prometheus.monitoring:9090
    grafanaUrl: http://grafana.monitoring:3000
    grafanaPublicUrl: /grafana
  ingress:
    enabled: false
