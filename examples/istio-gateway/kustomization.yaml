# A Gateway that Istio serves. Whoever brings a token with the namespace's name among its groups gets in.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: team-a
resources:
- ../base
transformers:
- ray-access.yaml
