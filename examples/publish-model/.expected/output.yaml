apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/models
    raygate.fn/installation: implementation=gateways/edge:envoyGateway,proxies=gateways/edge:envoy-gateway-system/edge
  labels:
    app.kubernetes.io/managed-by: raygate
  name: models-0-svc-dashboard
  namespace: team-a
spec:
  ports:
  - appProtocol: http
    name: dashboard
    port: 8265
  selector:
    ray.io/node-type: head
    raygate.fn/rayservice: models
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    networking.istio.io/exportTo: .
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/models
    raygate.fn/installation: implementation=gateways/edge:envoyGateway,proxies=gateways/edge:envoy-gateway-system/edge
  labels:
    app.kubernetes.io/managed-by: raygate
  name: models-0-svc-groups
  namespace: team-a
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: gcs-server-6379
    port: 6379
  - appProtocol: http
    name: serve-8000
    port: 8000
  - appProtocol: http
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: dashboard-8265
    port: 8265
  - appProtocol: tcp
    name: client-10001
    port: 10001
  - appProtocol: tcp
    name: agent-http-52365
    port: 52365
  publishNotReadyAddresses: true
  selector:
    raygate.fn/rayservice: models
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/models
    raygate.fn/installation: implementation=gateways/edge:envoyGateway,proxies=gateways/edge:envoy-gateway-system/edge
  labels:
    app.kubernetes.io/managed-by: raygate
  name: models-0-svc-head
  namespace: team-a
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: serve-8000
    port: 8000
  - appProtocol: tcp
    name: dashboard-8265
    port: 8265
  - appProtocol: tcp
    name: client-10001
    port: 10001
  publishNotReadyAddresses: true
  selector:
    ray.io/node-type: head
    raygate.fn/rayservice: models
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    networking.istio.io/exportTo: .
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/models
    raygate.fn/installation: implementation=gateways/edge:envoyGateway,proxies=gateways/edge:envoy-gateway-system/edge
  labels:
    app.kubernetes.io/managed-by: raygate
  name: models-0-svc-proxies
  namespace: team-a
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: serve-8000
    port: 8000
  publishNotReadyAddresses: true
  selector:
    raygate.fn/rayservice: models
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/models
    raygate.fn/installation: implementation=gateways/edge:envoyGateway,proxies=gateways/edge:envoy-gateway-system/edge
  labels:
    app.kubernetes.io/managed-by: raygate
  name: models-svc-ray
  namespace: team-a
spec:
  authorization:
    defaultAction: Deny
    rules:
    - action: Allow
      operation:
        methods:
        - GET
        - HEAD
        path:
          type: RegularExpression
          value: ^(?:/|/favicon\.ico|/static/[^?]*|/cluster_id|/events|/logical/actors|/logical/actors/[^/?]+|/nodes|/nodes/[^/?]+|/timezone|/usage_stats_enabled|/api/authentication_mode|/api/cluster_status|/api/data/datasets/[^/?]+|/api/grafana_health|/api/jobs/|/api/jobs/[^/?]+|/api/jobs/[^/?]+/logs|/api/jobs/[^/?]+/logs/tail|/api/profiling_enabled|/api/prometheus_health|/api/serve/applications/|/api/train/v2/runs|/api/train/v2/runs/v1|/api/v0/actors|/api/v0/actors/summarize|/api/v0/cluster_events|/api/v0/cluster_metadata|/api/v0/jobs|/api/v0/logs|/api/v0/logs/file|/api/v0/logs/stream|/api/v0/nodes|/api/v0/objects|/api/v0/objects/summarize|/api/v0/placement_groups|/api/v0/platform_events|/api/v0/runtime_env_redaction|/api/v0/runtime_envs|/api/v0/tasks|/api/v0/tasks/summarize|/api/v0/tasks/timeline|/api/v0/workers|/api/version)(?:\?.*)?$
      principal:
        jwt:
          claims:
          - name: groups
            valueType: StringArray
            values:
            - ml-team
          provider: login
  jwt:
    providers:
    - audiences:
      - ray
      extractFrom:
        headers:
        - name: Authorization
          valuePrefix: 'Bearer '
      issuer: https://id.example.com
      name: login
      remoteJWKS:
        uri: https://id.example.com/keys
  mergeType: JSONMerge
  targetRefs:
  - group: gateway.networking.k8s.io
    kind: HTTPRoute
    name: models-svc-ray
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/models
    raygate.fn/installation: implementation=gateways/edge:envoyGateway,proxies=gateways/edge:envoy-gateway-system/edge
  labels:
    app.kubernetes.io/managed-by: raygate
  name: models-svc-ray-6576fee5
  namespace: team-a
spec:
  authorization:
    defaultAction: Deny
    rules:
    - action: Allow
      principal:
        jwt:
          claims:
          - name: email
            valueType: String
            values:
            - partner@example.com
          provider: login
  jwt:
    providers:
    - audiences:
      - ray
      extractFrom:
        headers:
        - name: Authorization
          valuePrefix: 'Bearer '
      issuer: https://id.example.com
      name: login
      remoteJWKS:
        uri: https://id.example.com/keys
  mergeType: JSONMerge
  targetRefs:
  - group: gateway.networking.k8s.io
    kind: HTTPRoute
    name: models-svc-ray-6576fee5
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/models
    raygate.fn/installation: implementation=gateways/edge:envoyGateway,proxies=gateways/edge:envoy-gateway-system/edge
  labels:
    app.kubernetes.io/managed-by: raygate
  name: models-svc-ray-a6eac041
  namespace: team-a
spec:
  apiKeyAuth:
    credentialRefs:
    - name: model-keys
    extractFrom:
    - headers:
      - Authorization
    sanitize: true
  mergeType: JSONMerge
  targetRefs:
  - group: gateway.networking.k8s.io
    kind: HTTPRoute
    name: models-svc-ray-a6eac041
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/models
    raygate.fn/generated-in: team-a
    raygate.fn/installation: implementation=gateways/edge:envoyGateway,proxies=gateways/edge:envoy-gateway-system/edge
  labels:
    app.kubernetes.io/managed-by: raygate
  name: models-svc-ray
  namespace: team-a
spec:
  hostnames:
  - ray.example.com
  parentRefs:
  - name: edge
    namespace: gateways
  rules:
  - backendRefs:
    - name: models-head-svc
      port: 8265
    filters:
    - type: URLRewrite
      urlRewrite:
        hostname: models-head-svc.team-a.svc.cluster.local
    - requestHeaderModifier:
        remove:
        - Authorization
      type: RequestHeaderModifier
    matches:
    - path:
        type: PathPrefix
        value: /
    timeouts:
      request: 1h
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/models
    raygate.fn/generated-in: team-a
    raygate.fn/installation: implementation=gateways/edge:envoyGateway,proxies=gateways/edge:envoy-gateway-system/edge
  labels:
    app.kubernetes.io/managed-by: raygate
  name: models-svc-ray-6576fee5
  namespace: team-a
spec:
  hostnames:
  - models.example.com
  parentRefs:
  - name: edge
    namespace: gateways
  rules:
  - backendRefs:
    - name: models-serve-svc
      port: 8000
    filters:
    - type: URLRewrite
      urlRewrite:
        hostname: models-serve-svc.team-a.svc.cluster.local
    - requestHeaderModifier:
        remove:
        - Authorization
      type: RequestHeaderModifier
    matches:
    - path:
        type: PathPrefix
        value: /chat
    timeouts:
      request: 1h
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/models
    raygate.fn/generated-in: team-a
    raygate.fn/installation: implementation=gateways/edge:envoyGateway,proxies=gateways/edge:envoy-gateway-system/edge
  labels:
    app.kubernetes.io/managed-by: raygate
  name: models-svc-ray-a6eac041
  namespace: team-a
spec:
  hostnames:
  - api.example.com
  parentRefs:
  - name: edge
    namespace: gateways
  rules:
  - backendRefs:
    - name: models-serve-svc
      port: 8000
    filters:
    - type: URLRewrite
      urlRewrite:
        hostname: models-serve-svc.team-a.svc.cluster.local
    - requestHeaderModifier:
        remove:
        - Authorization
      type: RequestHeaderModifier
    matches:
    - path:
        type: PathPrefix
        value: /chat
    timeouts:
      request: 1h
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/models
    raygate.fn/installation: implementation=gateways/edge:envoyGateway,proxies=gateways/edge:envoy-gateway-system/edge
  labels:
    app.kubernetes.io/managed-by: raygate
  name: models-0-svc-groups-mtls
  namespace: team-a
spec:
  host: models-0-svc-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/models
    raygate.fn/installation: implementation=gateways/edge:envoyGateway,proxies=gateways/edge:envoy-gateway-system/edge
  labels:
    app.kubernetes.io/managed-by: raygate
  name: models-0-svc-groups-mtls-peers
  namespace: team-a
spec:
  host: models-0-svc-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 06bb0c0f.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      raygate.fn/peer: "true"
      raygate.fn/rayservice: models
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/models
    raygate.fn/installation: implementation=gateways/edge:envoyGateway,proxies=gateways/edge:envoy-gateway-system/edge
  labels:
    app.kubernetes.io/managed-by: raygate
  name: models-0-svc-head-mtls
  namespace: team-a
spec:
  host: models-0-svc-head
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/models
    raygate.fn/installation: implementation=gateways/edge:envoyGateway,proxies=gateways/edge:envoy-gateway-system/edge
  labels:
    app.kubernetes.io/managed-by: raygate
  name: models-0-svc-proxies-mtls
  namespace: team-a
spec:
  host: models-0-svc-proxies
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/models
    raygate.fn/installation: implementation=gateways/edge:envoyGateway,proxies=gateways/edge:envoy-gateway-system/edge
  labels:
    app.kubernetes.io/managed-by: raygate
  name: models-head-svc-mtls
  namespace: team-a
spec:
  host: models-head-svc
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/models
    raygate.fn/installation: implementation=gateways/edge:envoyGateway,proxies=gateways/edge:envoy-gateway-system/edge
  labels:
    app.kubernetes.io/managed-by: raygate
  name: models-svc-peers
  namespace: team-a
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/models
    raygate.fn/installation: implementation=gateways/edge:envoyGateway,proxies=gateways/edge:envoy-gateway-system/edge
  labels:
    app.kubernetes.io/managed-by: raygate
  name: models-svc-peers-inbound
  namespace: team-a
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 06bb0c0f.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      raygate.fn/peer: "true"
      raygate.fn/rayservice: models
---
apiVersion: networking.istio.io/v1
kind: ServiceEntry
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/models
    raygate.fn/installation: implementation=gateways/edge:envoyGateway,proxies=gateways/edge:envoy-gateway-system/edge
  labels:
    app.kubernetes.io/managed-by: raygate
  name: models-svc-peers
  namespace: team-a
spec:
  addresses:
  - 240.240.255.254
  exportTo:
  - .
  hosts:
  - peers.raygate.invalid
  location: MESH_INTERNAL
  ports:
  - name: tcp
    number: 1
    protocol: TCP
  resolution: NONE
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/models
    raygate.fn/generated-in: team-a
    raygate.fn/installation: implementation=gateways/edge:envoyGateway,proxies=gateways/edge:envoy-gateway-system/edge
  labels:
    app.kubernetes.io/managed-by: raygate
  name: models-svc-ray
  namespace: team-a
spec:
  gateways:
  - kubeflow/kubeflow-gateway
  hosts:
  - '*'
  http:
  - match:
    - uri:
        exact: /ray/team-a/models
    redirect:
      uri: /ray/team-a/models/
  - headers:
      request:
        set:
          x-raygate-token: '%REQ(authorization)%'
    match:
    - headers:
        '@request.auth.claims.iss':
          exact: https://id.example.com
      uri:
        prefix: /ray/team-a/models/
    rewrite:
      uri: /
    route:
    - destination:
        host: models-head-svc
        port:
          number: 8265
  - headers:
      request:
        remove:
        - authorization
    match:
    - uri:
        prefix: /ray/team-a/models/
    rewrite:
      uri: /
    route:
    - destination:
        host: models-head-svc
        port:
          number: 8265
  - headers:
      request:
        set:
          x-raygate-token: '%REQ(authorization)%'
    match:
    - headers:
        '@request.auth.claims.iss':
          exact: https://id.example.com
      uri:
        exact: /ray-serve/team-a/models
    rewrite:
      uri: /
    route:
    - destination:
        host: models-serve-svc
        port:
          number: 8000
  - headers:
      request:
        remove:
        - authorization
    match:
    - uri:
        exact: /ray-serve/team-a/models
    rewrite:
      uri: /
    route:
    - destination:
        host: models-serve-svc
        port:
          number: 8000
  - headers:
      request:
        set:
          x-raygate-token: '%REQ(authorization)%'
    match:
    - headers:
        '@request.auth.claims.iss':
          exact: https://id.example.com
      uri:
        prefix: /ray-serve/team-a/models/
    rewrite:
      uri: /
    route:
    - destination:
        host: models-serve-svc
        port:
          number: 8000
  - headers:
      request:
        remove:
        - authorization
    match:
    - uri:
        prefix: /ray-serve/team-a/models/
    rewrite:
      uri: /
    route:
    - destination:
        host: models-serve-svc
        port:
          number: 8000
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/models
    raygate.fn/installation: implementation=gateways/edge:envoyGateway,proxies=gateways/edge:envoy-gateway-system/edge
  labels:
    app.kubernetes.io/managed-by: raygate
  name: models-svc-peers
  namespace: team-a
spec:
  configPatches:
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: ADD
      value:
        filters:
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: outbound|1||peers.raygate.invalid
            idle_timeout: 0s
            stat_prefix: raygate-peers
        name: raygate-peers
  - applyTo: LISTENER
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: MERGE
      value:
        filter_chain_matcher:
          matcher_list:
            matchers:
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: virtualOutbound-blackhole
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    exact: "15001"
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: raygate-peers
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    safe_regex:
                      google_re2: {}
                      regex: 8471|29500|3276[8-9]|327[7-9]\d|32[8-9]\d\d|330[0-5]\d|3306[1-9]|330[7-9]\d|33[1-9]\d\d|3[4-9]\d\d\d|4\d\d\d\d|5000[1-9]|5001[1-9]|500[2-4]\d|50050|5005[2-9]|5006\d|5007[1-4]|5007[6-9]|500[8-9]\d|50[1-9]\d\d|5[1-9]\d\d\d|60\d\d\d|61[0-5]\d\d|6160\d|6161[0-5]|6161[7-9]|616[2-9]\d|61[7-9]\d\d|6[2-9]\d\d\d
          on_no_match:
            action:
              name: chain
              typed_config:
                '@type': type.googleapis.com/google.protobuf.StringValue
                value: virtualOutbound-catchall-tcp
  - applyTo: NETWORK_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.tcp_proxy
    patch:
      operation: MERGE
      value:
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
          idle_timeout: 0s
  workloadSelector:
    labels:
      raygate.fn/rayservice: models
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/models
    raygate.fn/installation: implementation=gateways/edge:envoyGateway,proxies=gateways/edge:envoy-gateway-system/edge
  labels:
    app.kubernetes.io/managed-by: raygate
  name: models-svc-peers-inbound
  namespace: team-a
spec:
  configPatches:
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        listenerFilter: envoy.filters.listener.http_inspector
        name: virtualInbound
    patch:
      operation: REMOVE
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        name: envoy.filters.listener.http_inspector
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.listener.http_inspector.v3.HttpInspector
  - applyTo: CLUSTER
    match:
      context: SIDECAR_INBOUND
    patch:
      operation: ADD
      value:
        circuit_breakers:
          thresholds:
          - max_connections: 999999
            max_pending_requests: 999999
        connect_timeout: 10s
        lb_policy: CLUSTER_PROVIDED
        name: raygate-peers-inbound
        type: ORIGINAL_DST
        upstream_bind_config:
          extra_source_addresses:
          - address:
              address: ::6
              port_value: 0
          source_address:
            address: 127.0.0.6
            port_value: 0
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          server_names:
          - 06bb0c0f.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 6379
          server_names:
          - 06bb0c0f.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 52365
          server_names:
          - 06bb0c0f.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  workloadSelector:
    labels:
      raygate.fn/peer: "true"
      raygate.fn/rayservice: models
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/models
    raygate.fn/installation: implementation=gateways/edge:envoyGateway,proxies=gateways/edge:envoy-gateway-system/edge
  labels:
    app.kubernetes.io/managed-by: raygate
  name: models-svc-ray
  namespace: team-a
spec:
  configPatches:
  - applyTo: HTTP_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.http_connection_manager
            subFilter:
              name: envoy.filters.http.router
        portNumber: 8000
    patch:
      operation: INSERT_BEFORE
      value:
        name: raygate.login
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
          default_source_code:
            inline_string: |
              function envoy_on_request(request)
                local tls, headers, kept = request:streamInfo():downstreamSslConnection(), request:headers(), {}
                if not (tls and table.concat(tls:uriSanPeerCertificate()):find('/istio-system/sa/istio-ingressgateway-service-account', 1, true)) then return end
                for index = 0, headers:getNumValues('cookie') - 1 do
                  for cookie in headers:getAtIndex('cookie', index):gmatch('[^;%s][^;]*') do
                    if not cookie:find('^oauth2_proxy_kubeflow_?%d*%s*=') then table.insert(kept, cookie) end
                  end
                end
                headers:remove('cookie') headers:remove('authorization')
                if #kept > 0 then headers:add('cookie', table.concat(kept, '; ')) end
              end
  - applyTo: HTTP_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.http_connection_manager
            subFilter:
              name: envoy.filters.http.router
        portNumber: 8265
    patch:
      operation: INSERT_BEFORE
      value:
        name: raygate.login
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
          default_source_code:
            inline_string: |
              function envoy_on_request(request)
                local tls, headers, kept = request:streamInfo():downstreamSslConnection(), request:headers(), {}
                if not (tls and table.concat(tls:uriSanPeerCertificate()):find('/istio-system/sa/istio-ingressgateway-service-account', 1, true)) then return end
                for index = 0, headers:getNumValues('cookie') - 1 do
                  for cookie in headers:getAtIndex('cookie', index):gmatch('[^;%s][^;]*') do
                    if not cookie:find('^oauth2_proxy_kubeflow_?%d*%s*=') then table.insert(kept, cookie) end
                  end
                end
                headers:remove('cookie') headers:remove('authorization')
                if #kept > 0 then headers:add('cookie', table.concat(kept, '; ')) end
              end
  workloadSelector:
    labels:
      raygate.fn/rayservice: models
---
apiVersion: ray.io/v1
kind: RayService
metadata:
  annotations:
    raygate.fn/inserted: |
      {"format":2}
      {"set":{"raygate.fn/rayservice":"models","sidecar.istio.io/inject":"true","raygate.fn/peer":"true"},
       "at":["rayClusterConfig/headGroupSpec/template/+metadata/+labels","rayClusterConfig/workerGroupSpecs/0=replicas/template/+metadata/+labels"]}
      {"set":{"serviceAccountName":"default-editor"},"at":["rayClusterConfig/headGroupSpec/template/spec","rayClusterConfig/workerGroupSpecs/0=replicas/template/spec"]}
      {"set":{"min-worker-port":"0"},"at":["rayClusterConfig/headGroupSpec/rayStartParams","rayClusterConfig/workerGroupSpecs/0=replicas/rayStartParams"]}
      {"set":{"max-worker-port":"0"},
       "at":["rayClusterConfig/headGroupSpec/rayStartParams","rayClusterConfig/workerGroupSpecs/0=replicas/rayStartParams"]}
      {"add":[{"name":"net.ipv4.ip_local_port_range","value":"33061 44216"}],"at":["rayClusterConfig/headGroupSpec/template/spec/+securityContext/+sysctls","rayClusterConfig/workerGroupSpecs/0=replicas/template/spec/+securityContext/+sysctls"]}
      {"set":{"sidecar.istio.io/nativeSidecar":"true"},"at":["rayClusterConfig/headGroupSpec/template/+metadata/+annotations","rayClusterConfig/workerGroupSpecs/0=replicas/template/+metadata/+annotations"]}
    raygate.fn/managed-by: ray-access
  name: models
  namespace: team-a
spec:
  rayClusterConfig:
    headGroupSpec:
      rayStartParams:
        max-worker-port: "0"
        min-worker-port: "0"
      template:
        metadata:
          annotations:
            sidecar.istio.io/nativeSidecar: "true"
          labels:
            raygate.fn/peer: "true"
            raygate.fn/rayservice: models
            sidecar.istio.io/inject: "true"
        spec:
          containers:
          - image: rayproject/ray:2.52.0
            name: ray-head
          securityContext:
            sysctls:
            - name: net.ipv4.ip_local_port_range
              value: 33061 44216
          serviceAccountName: default-editor
    workerGroupSpecs:
    - groupName: replicas
      maxReplicas: 3
      minReplicas: 1
      rayStartParams:
        max-worker-port: "0"
        min-worker-port: "0"
      replicas: 1
      template:
        metadata:
          annotations:
            sidecar.istio.io/nativeSidecar: "true"
          labels:
            raygate.fn/peer: "true"
            raygate.fn/rayservice: models
            sidecar.istio.io/inject: "true"
        spec:
          containers:
          - image: rayproject/ray:2.52.0
            name: ray-worker
          securityContext:
            sysctls:
            - name: net.ipv4.ip_local_port_range
              value: 33061 44216
          serviceAccountName: default-editor
  serveConfigV2: |
    applications:
    - {name: chat, route_prefix: /chat, import_path: "models:chat"}
    - {name: embed, route_prefix: /embed, import_path: "models:embed"}
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/models
    raygate.fn/generated-with: AuthorizationPolicy/models-svc-ray,models-svc-ray-view,models-svc-ray-paths
      RequestAuthentication/models-svc-ray Service/models-0-svc-dashboard,models-0-svc-groups,models-0-svc-proxies,models-0-svc-head
      DestinationRule/models-0-svc-groups-mtls,models-0-svc-head-mtls,models-0-svc-proxies-mtls,models-head-svc-mtls,models-svc-peers,models-svc-peers-inbound,models-0-svc-groups-mtls-peers
      ServiceEntry/models-svc-peers EnvoyFilter/models-svc-peers,models-svc-peers-inbound,models-svc-ray
      VirtualService/models-svc-ray SecurityPolicy/models-svc-ray,models-svc-ray-6576fee5,models-svc-ray-a6eac041
      HTTPRoute/models-svc-ray,models-svc-ray-6576fee5,models-svc-ray-a6eac041
    raygate.fn/installation: implementation=gateways/edge:envoyGateway,proxies=gateways/edge:envoy-gateway-system/edge
  labels:
    app.kubernetes.io/managed-by: raygate
  name: models-svc-ray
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
        - cluster.local/ns/kubeflow/sa/kuberay-operator
    to:
    - operation:
        ports:
        - "8000"
  - from:
    - source:
        principals:
        - cluster.local/ns/envoy-gateway-system/sa/edge
        - cluster.local/ns/kubeflow/sa/kuberay-operator
    to:
    - operation:
        ports:
        - "8265"
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        paths:
        - /chat
        - /chat/*
        ports:
        - "8000"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - partner@example.com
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
    - key: request.auth.claims[iss]
      values:
      - https://id.example.com
    - key: request.auth.claims[groups]
      values:
      - ml-team
  - from:
    - source:
        principals:
        - cluster.local/ns/envoy-gateway-system/sa/edge
    to:
    - operation:
        paths:
        - /chat
        - /chat/*
        ports:
        - "8000"
  - from:
    - source:
        principals:
        - cluster.local/ns/shop/sa/frontend
    to:
    - operation:
        paths:
        - /embed
        - /embed/*
        ports:
        - "8000"
  selector:
    matchLabels:
      raygate.fn/rayservice: models
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/models
    raygate.fn/generated-in: team-a
    raygate.fn/installation: implementation=gateways/edge:envoyGateway,proxies=gateways/edge:envoy-gateway-system/edge
  labels:
    app.kubernetes.io/managed-by: raygate
  name: models-svc-ray-paths
  namespace: team-a
spec:
  action: DENY
  rules:
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notPorts:
        - "6379"
        - "8000"
        - "8080"
        - "8265"
        - "10001"
        - "44217"
        - "44227"
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
    - operation:
        notMethods:
        - GET
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8080"
        - "44217"
        - "44227"
    when:
    - key: source.namespace
      notValues:
      - team-a
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8000"
    when:
    - key: source.namespace
      notValues:
      - team-a
    - key: source.principal
      notValues:
      - cluster.local/ns/kubeflow/sa/kuberay-operator
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8265"
    when:
    - key: source.namespace
      notValues:
      - team-a
    - key: source.principal
      notValues:
      - cluster.local/ns/envoy-gateway-system/sa/edge
      - cluster.local/ns/kubeflow/sa/kuberay-operator
  selector:
    matchLabels:
      raygate.fn/rayservice: models
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/models
    raygate.fn/installation: implementation=gateways/edge:envoyGateway,proxies=gateways/edge:envoy-gateway-system/edge
  labels:
    app.kubernetes.io/managed-by: raygate
  name: models-svc-ray-view
  namespace: team-a
spec:
  action: DENY
  rules:
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        notPorts:
        - "8000"
        - "8265"
    - operation:
        notPaths:
        - /chat
        - /chat/*
        ports:
        - "8000"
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
    - key: request.auth.claims[groups]
      values:
      - ml-team
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        paths:
        - /chat
        - /chat/*
        ports:
        - "8000"
    when:
    - key: request.auth.claims[groups]
      values:
      - ml-team
    - key: request.headers[kubeflow-userid]
      notValues:
      - partner@example.com
  selector:
    matchLabels:
      raygate.fn/rayservice: models
---
apiVersion: security.istio.io/v1
kind: RequestAuthentication
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/models
    raygate.fn/generated-with: RequestAuthentication/models-svc-ray AuthorizationPolicy/models-svc-ray,models-svc-ray-view,models-svc-ray-paths
      Service/models-0-svc-dashboard,models-0-svc-groups,models-0-svc-proxies,models-0-svc-head
      DestinationRule/models-0-svc-groups-mtls,models-0-svc-head-mtls,models-0-svc-proxies-mtls,models-head-svc-mtls,models-svc-peers,models-svc-peers-inbound,models-0-svc-groups-mtls-peers
      ServiceEntry/models-svc-peers EnvoyFilter/models-svc-peers,models-svc-peers-inbound,models-svc-ray
      VirtualService/models-svc-ray SecurityPolicy/models-svc-ray,models-svc-ray-6576fee5,models-svc-ray-a6eac041
      HTTPRoute/models-svc-ray,models-svc-ray-6576fee5,models-svc-ray-a6eac041
    raygate.fn/installation: implementation=gateways/edge:envoyGateway,proxies=gateways/edge:envoy-gateway-system/edge
  labels:
    app.kubernetes.io/managed-by: raygate
  name: models-svc-ray
  namespace: team-a
spec:
  jwtRules:
  - fromHeaders:
    - name: x-raygate-token
      prefix: 'Bearer '
    issuer: https://id.example.com
    jwksUri: https://id.example.com/keys
  selector:
    matchLabels:
      raygate.fn/rayservice: models
