# From Kubeflow 1.11 a mesh-wide Sidecar hides the profiles' Services from the KubeRay operator. Its calls then leave
# as plaintext, and every policy refuses them. This shows it those Services again, and grants it nothing.
apiVersion: networking.istio.io/v1
kind: Sidecar
metadata:
  name: kuberay-operator
  labels:
    raygate.fn/setup: own
spec:
  workloadSelector:
    labels:
      app.kubernetes.io/component: kuberay-operator
  egress:
  - hosts:
    - "*/*"
