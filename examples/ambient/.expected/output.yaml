apiVersion: v1
kind: Service
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    istio.io/use-waypoint: none
  name: demo-client
  namespace: team-a
spec:
  ports:
  - appProtocol: grpc
    name: client
    port: 10001
  selector:
    ray.io/cluster: demo
    ray.io/node-type: head
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-with: Service/demo-dashboard,demo-client AuthorizationPolicy/demo-ray,demo-ray-view,demo-waypoint,demo-waypoint-view
      Gateway/demo-waypoint HTTPRoute/demo-dashboard VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    istio.io/ingress-use-waypoint: "true"
    istio.io/use-waypoint: demo-waypoint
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
kind: Gateway
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-waypoint
  namespace: team-a
spec:
  gatewayClassName: istio-waypoint
  listeners:
  - name: mesh
    port: 15008
    protocol: HBONE
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-dashboard
  namespace: team-a
spec:
  parentRefs:
  - group: ""
    kind: Service
    name: demo-dashboard
    port: 8265
  rules:
  - backendRefs:
    - name: demo-dashboard
      port: 8265
    filters:
    - requestHeaderModifier:
        remove:
        - Cookie
        - Authorization
      type: RequestHeaderModifier
    matches:
    - headers:
      - name: kubeflow-userid
        type: RegularExpression
        value: .*
  - backendRefs:
    - name: demo-dashboard
      port: 8265
---
apiVersion: kubeflow.org/v1
kind: Profile
metadata:
  name: team-a
  namespace: team-a
spec:
  owner:
    kind: User
    name: owner@example.com
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: team-a
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-ray
  namespace: team-a
spec:
  gateways:
  - kubeflow/kubeflow-gateway
  hosts:
  - '*'
  http:
  - match:
    - uri:
        exact: /ray/team-a/demo
    redirect:
      uri: /ray/team-a/demo/
  - headers:
      request:
        remove:
        - authorization
    match:
    - uri:
        prefix: /ray/team-a/demo/
    rewrite:
      uri: /
    route:
    - destination:
        host: demo-dashboard
        port:
          number: 8265
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  annotations:
    raygate.fn/inserted: |
      {"format":2}
      {"set":{"serviceAccountName":"default-editor"},"at":["headGroupSpec/template/spec","workerGroupSpecs/0=cpu/template/spec"]}
      {"set":{"istio.io/dataplane-mode":"ambient","sidecar.istio.io/inject":"false","istio.io/use-waypoint":"none"},
       "at":["headGroupSpec/template/+metadata/+labels","workerGroupSpecs/0=cpu/template/+metadata/+labels"]}
    raygate.fn/managed-by: ray-access
  name: demo
  namespace: team-a
spec:
  headGroupSpec:
    rayStartParams:
      num-cpus: "0"
    template:
      metadata:
        labels:
          istio.io/dataplane-mode: ambient
          istio.io/use-waypoint: none
          sidecar.istio.io/inject: "false"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-head
          resources:
            limits:
              cpu: "1"
              memory: 2Gi
        serviceAccountName: default-editor
  rayVersion: 2.52.0
  workerGroupSpecs:
  - groupName: cpu
    maxReplicas: 4
    minReplicas: 0
    rayStartParams: {}
    replicas: 2
    template:
      metadata:
        labels:
          istio.io/dataplane-mode: ambient
          istio.io/use-waypoint: none
          sidecar.istio.io/inject: "false"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-worker
          resources:
            limits:
              cpu: "4"
              memory: 8Gi
        serviceAccountName: default-editor
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-with: AuthorizationPolicy/demo-ray,demo-ray-view,demo-waypoint,demo-waypoint-view
      Gateway/demo-waypoint Service/demo-dashboard,demo-client HTTPRoute/demo-dashboard
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-ray
  namespace: team-a
spec:
  action: ALLOW
  rules:
  - from:
    - source:
        serviceAccounts:
        - default-editor
  - from:
    - source:
        serviceAccounts:
        - demo-waypoint
    to:
    - operation:
        ports:
        - "8265"
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-ray-view
  namespace: team-a
spec:
  action: DENY
  rules:
  - from:
    - source:
        serviceAccounts:
        - default-viewer
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-waypoint
  namespace: team-a
spec:
  action: ALLOW
  rules:
  - from:
    - source:
        serviceAccounts:
        - default-editor
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        methods:
        - GET
        - HEAD
        paths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - viewer@example.com
  - from:
    - source:
        serviceAccounts:
        - default-viewer
    to:
    - operation:
        methods:
        - GET
        - HEAD
        paths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - owner@example.com
  targetRefs:
  - group: gateway.networking.k8s.io
    kind: Gateway
    name: demo-waypoint
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-waypoint-view
  namespace: team-a
spec:
  action: DENY
  rules:
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
        - cluster.local/ns/kubeflow/sa/ml-pipeline-ui
    to:
    - operation:
        notPorts:
        - "8265"
    - operation:
        notMethods:
        - GET
        - HEAD
        ports:
        - "8265"
    - operation:
        notPaths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - viewer@example.com
  - from:
    - source:
        serviceAccounts:
        - default-viewer
    to:
    - operation:
        notPorts:
        - "8265"
    - operation:
        notMethods:
        - GET
        - HEAD
        ports:
        - "8265"
    - operation:
        notPaths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
  targetRefs:
  - group: gateway.networking.k8s.io
    kind: Gateway
    name: demo-waypoint
