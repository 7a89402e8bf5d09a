# Istio's ambient mode: no sidecars, and a waypoint for the rules that read a request.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: team-a
resources:
- ../base
- profile.yaml
transformers:
- ray-access.yaml
