# Output that names no namespace, for `kubectl apply -n PROFILE`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ../base
components:
- ../../kustomization/component
