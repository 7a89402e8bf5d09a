# One file, copied into three profiles. Set no `namespace:` here or above: it would move them all to one.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ../base
transformers:
- ray-access.yaml
