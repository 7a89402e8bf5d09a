# Ray, MLflow and Grafana on one Ingress and one certificate.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: team-a
resources:
- ../base
- tools.yaml
transformers:
- ray-access.yaml
