# raygate render
apiVersion: v1
kind: Service
metadata: {name: mlflow}
spec: {selector: {app: mlflow}, ports: [{port: 5000}]}
---
apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata: {name: ray-access}
spec:
  ingress:
    hosts:
    - host: tools.example.com
      paths: [{serviceName: mlflow, servicePort: 5000}]
