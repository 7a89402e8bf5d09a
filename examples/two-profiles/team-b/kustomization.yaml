# Only the namespace differs from one profile to the next.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: team-b
resources:
- ../../base
transformers:
- ../../../kustomization/transformer
