# Istio's Ingress on a plain mesh. Its certificate's Secret lives in the gateway's namespace.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: team-a
resources:
- ../base
transformers:
- ray-access.yaml
patches:
- target:
    kind: RayCluster
  patch: |-
    - op: add
      path: /spec/authOptions
      value: {mode: token}
