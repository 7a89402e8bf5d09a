# raygate check -n a
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  name: demo-ray-paths
  annotations: {raygate.fn/generated-by: ray-access}
spec: {selector: {}, action: DENY, rules: [{}]}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: demo}
spec:
  headGroupSpec:
    rayStartParams: {min-worker-port: '0'}
    template:
      spec:
        containers: [{name: ray-head, image: 'rayproject/ray:2.52.0'}]
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_reserved_ports
            value: 33060,44217,44227,50000,50010,50051,50070,50075,52365,61616
      metadata: {}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: mine}
spec: {defaultBackend: {service: {name: mlflow, port: {}}}}
