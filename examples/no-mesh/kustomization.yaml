# No mesh. A NetworkPolicy admits the cluster's own pods, the ingress controller, notebooks and Prometheus.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: team-a
resources:
- ../base
transformers:
- ray-access.yaml
