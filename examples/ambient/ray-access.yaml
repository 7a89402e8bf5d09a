apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata:
  name: ray-access
spec:
  mesh:
    mode: ambient
  ingress:
    enabled: false
  kubeflowGateway:
    enabled: true
  access:
    grants:
    - role: view
      users: [viewer@example.com]
      accounts: [default-viewer]
