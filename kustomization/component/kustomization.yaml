# List this folder under `components:`. A Component runs before its parent's `namespace:`, so it gives output that
# names no namespace. For hosts and the Kubeflow route, list ../transformer beside that `namespace:` as well.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components:
- ../name-references
transformers:
- ../transformer
