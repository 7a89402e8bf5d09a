apiVersion: v1
kind: Service
metadata:
  annotations:
    cloud.google.com/backend-config: '{"default":"demo-dashboard-raygate"}'
    cloud.google.com/neg: '{"ingress":true}'
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-with: Service/demo-dashboard NetworkPolicy/demo-ray BackendConfig/demo-dashboard-raygate
      Ingress/demo-ray
    raygate.fn/installation: platform=none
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
apiVersion: cloud.google.com/v1
kind: BackendConfig
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/installation: platform=none
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-dashboard-raygate
  namespace: team-a
spec:
  healthCheck:
    requestPath: /api/gcs_healthz
    type: HTTP
  iap:
    enabled: true
  timeoutSec: 3600
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    ingress.gcp.kubernetes.io/pre-shared-cert: ray-certificate
    kubernetes.io/ingress.allow-http: "false"
    kubernetes.io/ingress.class: gce
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: team-a
    raygate.fn/installation: platform=none
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-ray
  namespace: team-a
spec:
  rules:
  - host: demo.team-a.ray.example.com
    http:
      paths:
      - backend:
          service:
            name: demo-dashboard
            port:
              number: 8265
        path: /
        pathType: Prefix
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
    raygate.fn/generated-with: NetworkPolicy/demo-ray Service/demo-dashboard BackendConfig/demo-dashboard-raygate
      Ingress/demo-ray
    raygate.fn/installation: platform=none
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
