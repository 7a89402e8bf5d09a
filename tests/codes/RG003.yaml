# raygate render
apiVersion: raygate.fn/v2
kind: RayAccess
