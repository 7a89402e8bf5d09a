# raygate render
apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata: {name: ray-access}
spec: {namespace: a, runtimeClusters: true, mesh: {mode: direct}}
