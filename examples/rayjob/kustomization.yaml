# A RayJob. Its submitter gets the account and a native sidecar, and the operator gets the dashboard port.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: team-a
resources:
- rayjob.yaml
transformers:
- ../../kustomization/transformer
