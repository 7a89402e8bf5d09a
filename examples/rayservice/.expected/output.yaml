apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/summarizer
    raygate.fn/generated-with: Service/summarizer-0-svc-dashboard,summarizer-0-svc-groups,summarizer-0-svc-proxies,summarizer-0-svc-head
      AuthorizationPolicy/summarizer-svc-ray,summarizer-svc-ray-paths DestinationRule/summarizer-0-svc-groups-mtls,summarizer-0-svc-head-mtls,summarizer-0-svc-proxies-mtls,summarizer-svc-peers,summarizer-svc-peers-inbound,summarizer-0-svc-groups-mtls-peers
      ServiceEntry/summarizer-svc-peers EnvoyFilter/summarizer-svc-peers,summarizer-svc-peers-inbound,summarizer-svc-ray
      Ingress/summarizer-svc-ray
  labels:
    app.kubernetes.io/managed-by: raygate
  name: summarizer-0-svc-dashboard
  namespace: team-a
spec:
  ports:
  - appProtocol: http
    name: dashboard
    port: 8265
  selector:
    ray.io/node-type: head
    raygate.fn/rayservice: summarizer
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    networking.istio.io/exportTo: .
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/summarizer
  labels:
    app.kubernetes.io/managed-by: raygate
  name: summarizer-0-svc-groups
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
    raygate.fn/rayservice: summarizer
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/summarizer
  labels:
    app.kubernetes.io/managed-by: raygate
  name: summarizer-0-svc-head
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
    raygate.fn/rayservice: summarizer
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    networking.istio.io/exportTo: .
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/summarizer
  labels:
    app.kubernetes.io/managed-by: raygate
  name: summarizer-0-svc-proxies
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
    raygate.fn/rayservice: summarizer
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/summarizer
  labels:
    app.kubernetes.io/managed-by: raygate
  name: summarizer-0-svc-groups-mtls
  namespace: team-a
spec:
  host: summarizer-0-svc-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/summarizer
  labels:
    app.kubernetes.io/managed-by: raygate
  name: summarizer-0-svc-groups-mtls-peers
  namespace: team-a
spec:
  host: summarizer-0-svc-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 81a1df74.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      raygate.fn/peer: "true"
      raygate.fn/rayservice: summarizer
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/summarizer
  labels:
    app.kubernetes.io/managed-by: raygate
  name: summarizer-0-svc-head-mtls
  namespace: team-a
spec:
  host: summarizer-0-svc-head
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/summarizer
  labels:
    app.kubernetes.io/managed-by: raygate
  name: summarizer-0-svc-proxies-mtls
  namespace: team-a
spec:
  host: summarizer-0-svc-proxies
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/summarizer
  labels:
    app.kubernetes.io/managed-by: raygate
  name: summarizer-svc-peers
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
    raygate.fn/generated-for: RayService/summarizer
  labels:
    app.kubernetes.io/managed-by: raygate
  name: summarizer-svc-peers-inbound
  namespace: team-a
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 81a1df74.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      raygate.fn/peer: "true"
      raygate.fn/rayservice: summarizer
---
apiVersion: networking.istio.io/v1
kind: ServiceEntry
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/summarizer
  labels:
    app.kubernetes.io/managed-by: raygate
  name: summarizer-svc-peers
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
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/summarizer
  labels:
    app.kubernetes.io/managed-by: raygate
  name: summarizer-svc-peers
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
      raygate.fn/rayservice: summarizer
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/summarizer
  labels:
    app.kubernetes.io/managed-by: raygate
  name: summarizer-svc-peers-inbound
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
          - 81a1df74.peers.raygate.invalid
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
          - 81a1df74.peers.raygate.invalid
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
          - 81a1df74.peers.raygate.invalid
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
      raygate.fn/rayservice: summarizer
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/summarizer
  labels:
    app.kubernetes.io/managed-by: raygate
  name: summarizer-svc-ray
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
  workloadSelector:
    labels:
      raygate.fn/rayservice: summarizer
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    kubernetes.io/ingress.class: istio
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/summarizer
    raygate.fn/generated-in: team-a
  labels:
    app.kubernetes.io/managed-by: raygate
  name: summarizer-svc-ray
  namespace: team-a
spec:
  rules:
  - host: summarizer.team-a.models.example.com
    http:
      paths:
      - backend:
          service:
            name: summarizer-serve-svc
            port:
              number: 8000
        path: /
        pathType: Prefix
---
apiVersion: ray.io/v1
kind: RayService
metadata:
  annotations:
    raygate.fn/inserted: |
      {"format":2}
      {"set":{"raygate.fn/rayservice":"summarizer","sidecar.istio.io/inject":"true","raygate.fn/peer":"true"},
       "at":["rayClusterConfig/headGroupSpec/template/+metadata/+labels","rayClusterConfig/workerGroupSpecs/0=replicas/template/+metadata/+labels"]}
      {"set":{"serviceAccountName":"default-editor"},"at":["rayClusterConfig/headGroupSpec/template/spec","rayClusterConfig/workerGroupSpecs/0=replicas/template/spec"]}
      {"set":{"min-worker-port":"0"},"at":["rayClusterConfig/headGroupSpec/rayStartParams","rayClusterConfig/workerGroupSpecs/0=replicas/rayStartParams"]}
      {"set":{"max-worker-port":"0"},
       "at":["rayClusterConfig/headGroupSpec/rayStartParams","rayClusterConfig/workerGroupSpecs/0=replicas/rayStartParams"]}
      {"add":[{"name":"net.ipv4.ip_local_port_range","value":"33061 44216"}],"at":["rayClusterConfig/headGroupSpec/template/spec/+securityContext/+sysctls","rayClusterConfig/workerGroupSpecs/0=replicas/template/spec/+securityContext/+sysctls"]}
      {"set":{"sidecar.istio.io/nativeSidecar":"true"},"at":["rayClusterConfig/headGroupSpec/template/+metadata/+annotations","rayClusterConfig/workerGroupSpecs/0=replicas/template/+metadata/+annotations"]}
    raygate.fn/managed-by: ray-access
  name: summarizer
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
            raygate.fn/rayservice: summarizer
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
            raygate.fn/rayservice: summarizer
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
    - name: summarizer
      import_path: summarizer:app
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/summarizer
    raygate.fn/generated-with: AuthorizationPolicy/summarizer-svc-ray,summarizer-svc-ray-paths
      Service/summarizer-0-svc-dashboard,summarizer-0-svc-groups,summarizer-0-svc-proxies,summarizer-0-svc-head
      DestinationRule/summarizer-0-svc-groups-mtls,summarizer-0-svc-head-mtls,summarizer-0-svc-proxies-mtls,summarizer-svc-peers,summarizer-svc-peers-inbound,summarizer-0-svc-groups-mtls-peers
      ServiceEntry/summarizer-svc-peers EnvoyFilter/summarizer-svc-peers,summarizer-svc-peers-inbound,summarizer-svc-ray
      Ingress/summarizer-svc-ray
  labels:
    app.kubernetes.io/managed-by: raygate
  name: summarizer-svc-ray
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
        - "8265"
  selector:
    matchLabels:
      raygate.fn/rayservice: summarizer
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayService/summarizer
    raygate.fn/generated-in: team-a
  labels:
    app.kubernetes.io/managed-by: raygate
  name: summarizer-svc-ray-paths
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
        - "8265"
    when:
    - key: source.namespace
      notValues:
      - team-a
    - key: source.principal
      notValues:
      - cluster.local/ns/kubeflow/sa/kuberay-operator
  selector:
    matchLabels:
      raygate.fn/rayservice: summarizer
