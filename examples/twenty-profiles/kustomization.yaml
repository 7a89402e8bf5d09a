# One file for a platform of twenty teams, each with its own grants. Set no `namespace:` here or above.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ../base
transformers:
- ray-access.yaml
