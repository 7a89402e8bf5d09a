# Distributed training at the network's full speed: the nodes reach each other around their sidecars.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: team-a
resources:
- rayjob.yaml
transformers:
- ray-access.yaml
