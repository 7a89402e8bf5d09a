# A plain RayCluster. Nothing in it is about the mesh or a namespace.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- raycluster.yaml
