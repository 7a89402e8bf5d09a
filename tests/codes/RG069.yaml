# raygate render
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: demo}
spec:
  headGroupSpec:
    template: {spec: {containers: [{name: ray-head, image: 'rayproject/ray:2.52.0'}]}}
  authOptions: {mode: token}
---
apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata: {name: ray-access}
spec:
  namespace: a
  ingress: {enabled: false}
  httpRoute: {parentRefs: [{name: edge, namespace: gateways}], auth: {mode: none}, source: {trusted: true}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: gateways}
spec: {gatewayClassName: istio, listeners: [{name: web, port: 80, protocol: HTTP}]}
