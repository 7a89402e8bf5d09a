# raygate render
apiVersion: v1
kind: RayCluster
metadata: {name: demo}
