# raygate check -n a
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: demo}
spec:
  headGroupSpec:
    template: {spec: {containers: [{name: ray-head, image: 'rayproject/ray:2.52.0'}]}}
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata: {name: open, annotations: {config.kubernetes.io/local-config: "true"}}
spec: {rules: [{}]}
