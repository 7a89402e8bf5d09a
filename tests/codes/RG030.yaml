# raygate render
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: demo}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray}, {name: db, ports: [{containerPort: 6379}]}]
---
apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata: {name: ray-access}
spec: {namespace: a}
