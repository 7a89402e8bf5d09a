# Any other controller, with its own annotations for the login.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: team-a
resources:
- ../base
transformers:
- ray-access.yaml
