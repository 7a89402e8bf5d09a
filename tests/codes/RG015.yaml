# raygate render
apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata: {name: ray-access}
spec: {profiles: {fromInput: true}}
