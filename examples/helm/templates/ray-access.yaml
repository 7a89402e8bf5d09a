# raygate takes this out of the release. Without the post-renderer it stays, and the install fails.
apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata:
  name: ray-access
spec: {{ toJson .Values.access }}
