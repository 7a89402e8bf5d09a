# raygate render
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: visit}
spec: {clusterSelector: {ray.io/cluster: demo}}
