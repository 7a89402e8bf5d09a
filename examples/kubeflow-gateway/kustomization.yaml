# The dashboard at /ray/team-a/demo/ behind Kubeflow's login, no Ingress, and strict isolation.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: team-a
resources:
- ../base
transformers:
- ray-access.yaml
