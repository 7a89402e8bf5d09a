# raygate check -n a
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  name: demo-ray-paths
  annotations: {raygate.fn/generated-by: ray-access}
spec:
  selector: {}
  action: DENY
  rules: [{to: [{operation: {notPorts: ['8080']}}]}]
---
apiVersion: v1
kind: Service
metadata: {name: demo-groups}
spec:
  ports: [{name: metrics-8080, port: 8080}]
  selector: {ray.io/cluster: demo}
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
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata: {name: mine}
spec:
  selector: {matchLabels: {ray.io/cluster: demo}}
  rules: [{to: [{operation: {ports: ['8080']}}]}]
