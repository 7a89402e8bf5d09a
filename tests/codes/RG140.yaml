# raygate render
apiVersion: v1
kind: List
items:
- apiVersion: raygate.fn/v1alpha1
  kind: RayAccess
  metadata: {name: ray-access}
