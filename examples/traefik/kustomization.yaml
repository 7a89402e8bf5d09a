# Traefik without a mesh: the dashboard under a path, and Ray Client on a host of its own.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: team-a
resources:
- ../base
transformers:
- ray-access.yaml
