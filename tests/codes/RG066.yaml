# raygate render
apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata: {name: ray-access}
spec:
  ingress:
    hosts:
    - host: tools.example.com
      paths: [{serviceName: mlflow, servicePort: 5000}]
