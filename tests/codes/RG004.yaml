# raygate
apiVersion: config.kubernetes.io/v1
kind: ResourceList
items: [&access {apiVersion: raygate.fn/v1alpha1, kind: RayAccess, metadata: {name: ray-access}, spec: {}}]
functionConfig: *access
