# An AWS Application Load Balancer with a Cognito login, in front of a plain mesh.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: team-a
resources:
- ../base
transformers:
- ray-access.yaml
