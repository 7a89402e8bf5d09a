# List this folder under `transformers:`. It runs after that layer's namespace and prefix, and sees both.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ray-access.yaml
