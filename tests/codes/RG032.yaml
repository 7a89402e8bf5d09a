# raygate render
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: demo}
spec:
  headGroupSpec:
    rayStartParams: {node-ip-address: $(hostname -i).mine.team-x.svc.cluster.local}
    template: {spec: {containers: [{name: ray-head, image: 'rayproject/ray:2.52.0'}]}}
