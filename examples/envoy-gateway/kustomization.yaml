# Envoy Gateway without a mesh. Whoever is in the group that has the namespace's name gets in.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: team-a
resources:
- ../base
transformers:
- ray-access.yaml
