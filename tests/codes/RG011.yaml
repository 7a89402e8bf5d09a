# cat > ray.yaml; echo 'namespace: b' > kustomization.yaml; exec -a RayAccess raygate <(echo '{apiVersion: raygate.fn/v1alpha1, kind: RayAccess, spec: {namespace: a, files: [ray.yaml]}}')
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: demo}
spec:
  headGroupSpec:
    template: {spec: {containers: [{name: ray-head, image: 'rayproject/ray:2.52.0'}]}}
