apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata:
  name: ray-access
spec:
  files:
  - raycluster.yaml
  # Defined elsewhere: it gets a policy and routes, and no edits.
  clusters:
  - name: legacy
