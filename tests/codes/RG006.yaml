# raygate render
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: demo}
