# A viewer, a client of Serve and a scraper without a sidecar, none of whom can run code.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: team-a
resources:
- ../base
transformers:
- ray-access.yaml
