# Apply this once for the cluster, before the first RayJob or RayService: kubectl apply -k kustomization/operator-sidecar
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: kubeflow
resources:
- sidecar.yaml
- envoy-filter.yaml
