# raygate check
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata: {name: demo-ray, annotations: {raygate.fn/generated-by: ray-access}}
---
apiVersion: v1
kind: Service
metadata: {name: demo-dashboard}
spec:
  ports: [{name: dashboard, port: 8265}]
  selector: {ray.io/node-type: head}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: demo-ray, annotations: {raygate.fn/generated-by: ray-access}}
spec:
  rules:
  - http: {paths: [{backend: {service: {name: demo-dashboard, port: {}}}}]}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: demo, namespace: a}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: 'rayproject/ray:2.52.0'}]
        serviceAccountName: demo-ray
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_reserved_ports
            value: 33060,44217,44227,50000,50010,50051,50070,50075,52365,61616
      metadata: {labels: {sidecar.istio.io/inject: 'true'}}
    rayStartParams: {min-worker-port: '0'}
---
apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata: {name: ray-access}
spec: {platform: istio, ingress: {auth: {mode: none}}}
