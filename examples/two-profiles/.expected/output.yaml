apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-with: Service/demo-dashboard,demo-groups AuthorizationPolicy/demo-ray,demo-ray-paths
      DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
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
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    networking.istio.io/exportTo: .
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-groups
  namespace: team-a
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: gcs-server-6379
    port: 6379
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
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-with: Service/demo-dashboard,demo-groups AuthorizationPolicy/demo-ray,demo-ray-paths
      DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-dashboard
  namespace: team-b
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
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    networking.istio.io/exportTo: .
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-groups
  namespace: team-b
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: gcs-server-6379
    port: 6379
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
    ray.io/cluster: demo
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-groups-mtls
  namespace: team-a
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-groups-mtls-peers
  namespace: team-a
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 7b90d4c9.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-head-svc-mtls
  namespace: team-a
spec:
  host: demo-head-svc
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-peers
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
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-peers-inbound
  namespace: team-a
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 7b90d4c9.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-groups-mtls
  namespace: team-b
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-groups-mtls-peers
  namespace: team-b
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: c9c8d6ac.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-head-svc-mtls
  namespace: team-b
spec:
  host: demo-head-svc
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-peers
  namespace: team-b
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
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-peers-inbound
  namespace: team-b
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: c9c8d6ac.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: ServiceEntry
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-peers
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
kind: ServiceEntry
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-peers
  namespace: team-b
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
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: team-b
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-ray
  namespace: team-b
spec:
  gateways:
  - kubeflow/kubeflow-gateway
  hosts:
  - '*'
  http:
  - match:
    - uri:
        exact: /ray/team-b/demo
    redirect:
      uri: /ray/team-b/demo/
  - headers:
      request:
        remove:
        - authorization
    match:
    - uri:
        prefix: /ray/team-b/demo/
    rewrite:
      uri: /
    route:
    - destination:
        host: demo-dashboard
        port:
          number: 8265
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-peers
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
      ray.io/cluster: demo
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-peers-inbound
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
          - 7b90d4c9.peers.raygate.invalid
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
          - 7b90d4c9.peers.raygate.invalid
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
          - 7b90d4c9.peers.raygate.invalid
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
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-ray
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
      ray.io/cluster: demo
      ray.io/node-type: head
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-peers
  namespace: team-b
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
      ray.io/cluster: demo
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-peers-inbound
  namespace: team-b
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
          - c9c8d6ac.peers.raygate.invalid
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
          - c9c8d6ac.peers.raygate.invalid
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
          - c9c8d6ac.peers.raygate.invalid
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
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-ray
  namespace: team-b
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
      ray.io/cluster: demo
      ray.io/node-type: head
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    kubernetes.io/ingress.class: istio
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: team-a
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-ray
  namespace: team-a
spec:
  rules:
  - host: demo.team-a.ray.localhost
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
kind: Ingress
metadata:
  annotations:
    kubernetes.io/ingress.class: istio
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: team-b
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-ray
  namespace: team-b
spec:
  rules:
  - host: demo.team-b.ray.localhost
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
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  annotations:
    raygate.fn/inserted: |
      {"format":2}
      {"set":{"serviceAccountName":"default-editor"},"at":["headGroupSpec/template/spec","workerGroupSpecs/0=cpu/template/spec"]}
      {"set":{"min-worker-port":"0"},"at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"set":{"max-worker-port":"0"},
       "at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"add":[{"name":"net.ipv4.ip_local_port_range","value":"33061 44216"}],"at":["headGroupSpec/template/spec/+securityContext/+sysctls","workerGroupSpecs/0=cpu/template/spec/+securityContext/+sysctls"]}
      {"set":{"sidecar.istio.io/inject":"true","raygate.fn/peer":"true"},"at":["headGroupSpec/template/+metadata/+labels","workerGroupSpecs/0=cpu/template/+metadata/+labels"]}
      {"set":{"sidecar.istio.io/nativeSidecar":"true"},"at":["headGroupSpec/template/+metadata/+annotations","workerGroupSpecs/0=cpu/template/+metadata/+annotations"]}
    raygate.fn/managed-by: ray-access
  name: demo
  namespace: team-a
spec:
  headGroupSpec:
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
      num-cpus: "0"
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-head
          resources:
            limits:
              cpu: "1"
              memory: 2Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
  rayVersion: 2.52.0
  workerGroupSpecs:
  - groupName: cpu
    maxReplicas: 4
    minReplicas: 0
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
    replicas: 2
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-worker
          resources:
            limits:
              cpu: "4"
              memory: 8Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  annotations:
    raygate.fn/inserted: |
      {"format":2}
      {"set":{"serviceAccountName":"default-editor"},"at":["headGroupSpec/template/spec","workerGroupSpecs/0=cpu/template/spec"]}
      {"set":{"min-worker-port":"0"},"at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"set":{"max-worker-port":"0"},
       "at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"add":[{"name":"net.ipv4.ip_local_port_range","value":"33061 44216"}],"at":["headGroupSpec/template/spec/+securityContext/+sysctls","workerGroupSpecs/0=cpu/template/spec/+securityContext/+sysctls"]}
      {"set":{"sidecar.istio.io/inject":"true","raygate.fn/peer":"true"},"at":["headGroupSpec/template/+metadata/+labels","workerGroupSpecs/0=cpu/template/+metadata/+labels"]}
      {"set":{"sidecar.istio.io/nativeSidecar":"true"},"at":["headGroupSpec/template/+metadata/+annotations","workerGroupSpecs/0=cpu/template/+metadata/+annotations"]}
    raygate.fn/managed-by: ray-access
  name: demo
  namespace: team-b
spec:
  headGroupSpec:
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
      num-cpus: "0"
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-head
          resources:
            limits:
              cpu: "1"
              memory: 2Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
  rayVersion: 2.52.0
  workerGroupSpecs:
  - groupName: cpu
    maxReplicas: 4
    minReplicas: 0
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
    replicas: 2
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-worker
          resources:
            limits:
              cpu: "4"
              memory: 8Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-with: AuthorizationPolicy/demo-ray,demo-ray-paths Service/demo-dashboard,demo-groups
      DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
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
    raygate.fn/generated-in: team-a
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-ray-paths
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
        - "8080"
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
    raygate.fn/generated-with: AuthorizationPolicy/demo-ray,demo-ray-paths Service/demo-dashboard,demo-groups
      DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-ray
  namespace: team-b
spec:
  action: ALLOW
  rules:
  - from:
    - source:
        serviceAccounts:
        - default-editor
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
    raygate.fn/generated-in: team-b
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-ray-paths
  namespace: team-b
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
        - "8080"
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
      - team-b
  selector:
    matchLabels:
      ray.io/cluster: demo
