# raygate render
apiVersion: raygate.fn/v1alpha1
kind: RayAccess
spec: {files: [../up.yaml]}
