# List this folder under `components:` wherever a namePrefix or nameSuffix is applied after raygate has run.
# Without it, a renamed cluster's policy selects no pod.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
configurations:
- references.yaml
