# As a generator, raygate reads only its own files, so a large build need not pass through it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: team-a
generators:
- ray-access.yaml
