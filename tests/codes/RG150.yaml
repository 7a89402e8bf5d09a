# raygate render
apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata: {name: ray-access}
spec:
  mesh: {mode: direct, serviceRanges: [10.96.0.0/12]}
  networkPolicy: {enabled: false}
