apiVersion: v1
kind: Service
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-with: Service/demo-dashboard NetworkPolicy/demo-ray GCPBackendPolicy/demo-dashboard-raygate
      HealthCheckPolicy/demo-dashboard-raygate HTTPRoute/demo-ray
    raygate.fn/installation: platform=none,implementation=gateways/edge:gke
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-dashboard
  namespace: team-a
spec:
  ports:
  - appProtocol: http
    name: dashboard
    port: 8265
  selector:
    ray.io/cluster: demo
    ray.io/node-type: head
  type: ClusterIP
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: team-a
    raygate.fn/installation: platform=none,implementation=gateways/edge:gke
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-ray
  namespace: team-a
spec:
  hostnames:
  - demo.team-a.ray.example.com
  parentRefs:
  - name: edge
    namespace: gateways
  rules:
  - backendRefs:
    - name: demo-dashboard
      port: 8265
    filters:
    - requestHeaderModifier:
        remove:
        - Authorization
        - Cookie
      type: RequestHeaderModifier
    matches:
    - path:
        type: PathPrefix
        value: /
---
apiVersion: networking.gke.io/v1
kind: GCPBackendPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/installation: platform=none,implementation=gateways/edge:gke
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-dashboard-raygate
  namespace: team-a
spec:
  default:
    iap:
      clientID: 1234.apps.googleusercontent.com
      enabled: true
      oauth2ClientSecret:
        name: ray-iap
    timeoutSec: 3600
  targetRef:
    group: ""
    kind: Service
    name: demo-dashboard
---
apiVersion: networking.gke.io/v1
kind: HealthCheckPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/installation: platform=none,implementation=gateways/edge:gke
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-dashboard-raygate
  namespace: team-a
spec:
  default:
    config:
      httpHealthCheck:
        requestPath: /api/gcs_healthz
      type: HTTP
  targetRef:
    group: ""
    kind: Service
    name: demo-dashboard
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    kubernetes.io/description: Closes Ray to every caller that is not listed here.
      In the RayAccess, name a controller in ingress.source, a scraper in access.metricsFrom,
      and other callers in networkPolicy.from.
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-with: NetworkPolicy/demo-ray Service/demo-dashboard GCPBackendPolicy/demo-dashboard-raygate
      HealthCheckPolicy/demo-dashboard-raygate HTTPRoute/demo-ray
    raygate.fn/installation: platform=none,implementation=gateways/edge:gke
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-ray
  namespace: team-a
spec:
  ingress:
  - from:
    - podSelector:
        matchLabels:
          ray.io/cluster: demo
  - from:
    - ipBlock:
        cidr: 35.191.0.0/16
    - ipBlock:
        cidr: 130.211.0.0/22
    ports:
    - port: 8265
  podSelector:
    matchLabels:
      ray.io/cluster: demo
  policyTypes:
  - Ingress
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: demo
  namespace: team-a
spec:
  headGroupSpec:
    rayStartParams:
      num-cpus: "0"
    template:
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-head
          resources:
            limits:
              cpu: "1"
              memory: 2Gi
  rayVersion: 2.52.0
  workerGroupSpecs:
  - groupName: cpu
    maxReplicas: 4
    minReplicas: 0
    rayStartParams: {}
    replicas: 2
    template:
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-worker
          resources:
            limits:
              cpu: "4"
              memory: 8Gi
