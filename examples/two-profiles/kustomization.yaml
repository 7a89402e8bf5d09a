# One base in two Kubeflow profiles.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- team-a
- team-b
