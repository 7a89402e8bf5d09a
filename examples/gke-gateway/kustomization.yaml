# GKE's Gateway with Identity-Aware Proxy, under which IAM decides who gets in.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: team-a
resources:
- ../base
transformers:
- ray-access.yaml
