# raygate render
apiVersion: v1
kind: Service
metadata: {name: grafana}
spec: {selector: {}, ports: [{name: http, port: 80}]}
---
apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata: {name: ray-access}
spec:
  ingress:
    hosts:
    - host: r.example.com
      paths: [{serviceName: grafana, servicePort: web}]
