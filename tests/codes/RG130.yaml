# raygate check -n a
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  name: demo-ray-paths
  annotations: {raygate.fn/generated-by: ray-access}
spec:
  selector: {}
  action: DENY
  rules: [{to: [{operation: {paths: [/healthz, /metrics, /wait-for-drain]}}]}]
---
apiVersion: v1
kind: Service
metadata: {name: demo-dashboard}
spec:
  ports: [{name: dashboard, port: 8265}]
  selector: {ray.io/node-type: head}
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
metadata: {name: allow}
spec:
  selector: {matchLabels: {ray.io/node-type: head}}
  rules: [{to: [{operation: {methods: [GET], paths: [/api/jobs/*]}}]}]
