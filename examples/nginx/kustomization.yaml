# ingress-nginx in the mesh, behind oauth2-proxy, with each dashboard under a path of one host.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: team-a
resources:
- ../base
transformers:
- ray-access.yaml
