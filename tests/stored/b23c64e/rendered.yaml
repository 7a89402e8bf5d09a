apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  name: demo-ray
  namespace: team-a
  labels: {app.kubernetes.io/managed-by: raygate}
  annotations: {raygate.fn/generated-by: ray-access, raygate.fn/generated-for: RayCluster/demo}
spec:
  selector: {matchLabels: {ray.io/cluster: demo}}
  action: ALLOW
  rules:
  - from:
    - source: {serviceAccounts: [default-editor]}
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  name: demo-ray-paths
  namespace: team-a
  labels: {app.kubernetes.io/managed-by: raygate}
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: team-a
spec:
  selector: {matchLabels: {ray.io/cluster: demo}}
  action: DENY
  rules:
  - from:
    - source: {notServiceAccounts: [default-editor]}
    to:
    - operation:
        paths: [/healthz, /metrics, /wait-for-drain]
        notPorts:
        - "6379"
        - "8080"
        - "10001"
        - "44217"
        - "44227"
    - operation:
        paths: [/healthz, /metrics, /wait-for-drain]
        ports: ["8080", "44217", "44227"]
        notMethods: [GET]
    when:
    - {key: source.namespace, notValues: [team-a]}
---
apiVersion: v1
kind: Service
metadata:
  name: demo-dashboard
  namespace: team-a
  labels: {app.kubernetes.io/managed-by: raygate}
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
spec:
  ports: [{appProtocol: http, name: dashboard, port: 8265}]
  selector: {ray.io/cluster: demo, ray.io/node-type: head}
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  name: demo-groups
  namespace: team-a
  labels: {app.kubernetes.io/managed-by: raygate}
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    networking.istio.io/exportTo: "."
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - {appProtocol: tcp, name: gcs-server-6379, port: 6379}
  - {appProtocol: http, name: metrics-8080, port: 8080}
  - {appProtocol: tcp, name: dashboard-8265, port: 8265}
  - {appProtocol: tcp, name: client-10001, port: 10001}
  - {appProtocol: tcp, name: agent-http-52365, port: 52365}
  publishNotReadyAddresses: true
  selector: {ray.io/cluster: demo}
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  name: demo-groups-mtls
  namespace: team-a
  labels: {app.kubernetes.io/managed-by: raygate}
  annotations: {raygate.fn/generated-by: ray-access, raygate.fn/generated-for: RayCluster/demo}
spec:
  host: demo-groups
  trafficPolicy: {tls: {mode: ISTIO_MUTUAL}}
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  name: demo-head-svc-mtls
  namespace: team-a
  labels: {app.kubernetes.io/managed-by: raygate}
  annotations: {raygate.fn/generated-by: ray-access, raygate.fn/generated-for: RayCluster/demo}
spec:
  host: demo-head-svc
  trafficPolicy: {tls: {mode: ISTIO_MUTUAL}}
---
apiVersion: networking.istio.io/v1
kind: ServiceEntry
metadata:
  name: demo-peers
  namespace: team-a
  labels: {app.kubernetes.io/managed-by: raygate}
  annotations: {raygate.fn/generated-by: ray-access, raygate.fn/generated-for: RayCluster/demo}
spec:
  hosts: [peers.raygate.invalid]
  exportTo: ["."]
  addresses: ["240.240.255.254"]
  location: MESH_INTERNAL
  resolution: NONE
  ports: [{number: 1, name: tcp, protocol: TCP}]
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  name: demo-peers
  namespace: team-a
  labels: {app.kubernetes.io/managed-by: raygate}
  annotations: {raygate.fn/generated-by: ray-access, raygate.fn/generated-for: RayCluster/demo}
spec:
  host: peers.raygate.invalid
  exportTo: ["."]
  trafficPolicy: {tls: {mode: ISTIO_MUTUAL}}
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  name: demo-peers
  namespace: team-a
  labels: {app.kubernetes.io/managed-by: raygate}
  annotations: {raygate.fn/generated-by: ray-access, raygate.fn/generated-for: RayCluster/demo}
spec:
  workloadSelector: {labels: {ray.io/cluster: demo}}
  configPatches:
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_OUTBOUND
      listener: {name: virtualOutbound}
    patch:
      operation: ADD
      value:
        name: raygate-peers
        filters:
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            "@type": type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            stat_prefix: raygate-peers
            cluster: "outbound|1||peers.raygate.invalid"
            idle_timeout: "0s"
  - applyTo: LISTENER
    match:
      context: SIDECAR_OUTBOUND
      listener: {name: virtualOutbound}
    patch:
      operation: MERGE
      value:
        filter_chain_matcher:
          matcher_list:
            matchers:
            - predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      "@type": type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match: {exact: "15001"}
              on_match:
                action:
                  name: chain
                  typed_config:
                    "@type": type.googleapis.com/google.protobuf.StringValue
                    value: virtualOutbound-blackhole
            - predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      "@type": type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    safe_regex:
                      google_re2: {}
                      regex: '8471|29500|3276[8-9]|327[7-9]\d|32[8-9]\d\d|330[0-5]\d|3306[1-9]|330[7-9]\d|33[1-9]\d\d|3[4-9]\d\d\d|4\d\d\d\d|5000[1-9]|5001[1-9]|500[2-4]\d|50050|5005[2-9]|5006\d|5007[1-4]|5007[6-9]|500[8-9]\d|50[1-9]\d\d|5[1-9]\d\d\d|60\d\d\d|61[0-5]\d\d|6160\d|6161[0-5]|6161[7-9]|616[2-9]\d|61[7-9]\d\d|6[2-9]\d\d\d'
              on_match:
                action:
                  name: chain
                  typed_config:
                    "@type": type.googleapis.com/google.protobuf.StringValue
                    value: raygate-peers
          on_no_match:
            action:
              name: chain
              typed_config:
                "@type": type.googleapis.com/google.protobuf.StringValue
                value: virtualOutbound-catchall-tcp
  - applyTo: NETWORK_FILTER
    match:
      context: SIDECAR_INBOUND
      listener: {filterChain: {filter: {name: envoy.filters.network.tcp_proxy}}}
    patch:
      operation: MERGE
      value:
        typed_config:
          "@type": type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
          idle_timeout: "0s"
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  name: demo-ray
  namespace: team-a
  labels: {app.kubernetes.io/managed-by: raygate}
  annotations: {raygate.fn/generated-by: ray-access, raygate.fn/generated-for: RayCluster/demo}
spec:
  workloadSelector: {labels: {ray.io/cluster: demo, ray.io/node-type: head}}
  configPatches:
  - applyTo: HTTP_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        portNumber: 8265
        filterChain:
          filter:
            name: envoy.filters.network.http_connection_manager
            subFilter: {name: envoy.filters.http.router}
    patch:
      operation: INSERT_BEFORE
      value:
        name: raygate.login
        typed_config:
          "@type": type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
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
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: demo-ray
  namespace: team-a
  labels: {app.kubernetes.io/managed-by: raygate}
  annotations:
    kubernetes.io/ingress.class: istio
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: team-a
spec:
  rules:
  - host: demo.team-a.ray.localhost
    http:
      paths:
      - backend:
          service:
            name: demo-dashboard
            port: {number: 8265}
        path: /
        pathType: Prefix
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  name: demo-ray
  namespace: team-a
  labels: {app.kubernetes.io/managed-by: raygate}
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: team-a
spec:
  gateways: [kubeflow/kubeflow-gateway]
  hosts: ["*"]
  http:
  - {match: [{uri: {exact: /ray/team-a/demo}}], redirect: {uri: /ray/team-a/demo/}}
  - match: [{uri: {prefix: /ray/team-a/demo/}}]
    rewrite: {uri: /}
    headers: {request: {remove: [authorization]}}
    route:
    - destination:
        host: demo-dashboard
        port: {number: 8265}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: demo
  namespace: team-a
  annotations:
    raygate.fn/managed-by: ray-access
    raygate.fn/inserted: |
      {"format":2}
      {"set":{"serviceAccountName":"default-editor"},"at":["headGroupSpec/template/spec","workerGroupSpecs/0=cpu/template/spec"]}
      {"set":{"min-worker-port":"0"},"at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"set":{"max-worker-port":"0"},
       "at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"add":[{"name":"net.ipv4.ip_local_reserved_ports","value":"33060,44217,44227,50000,50010,50051,50070,50075,52365,61616"}],
       "at":["headGroupSpec/template/spec/+securityContext/+sysctls","workerGroupSpecs/0=cpu/template/spec/+securityContext/+sysctls"]}
      {"set":{"sidecar.istio.io/inject":"true"},"at":["headGroupSpec/template/+metadata/+labels","workerGroupSpecs/0=cpu/template/+metadata/+labels"]}
      {"set":{"sidecar.istio.io/nativeSidecar":"true"},"at":["headGroupSpec/template/+metadata/+annotations","workerGroupSpecs/0=cpu/template/+metadata/+annotations"]}
      {"add":[{"name":"RAY_AUTH_MODE","value":"disabled"}],"at":["workerGroupSpecs/0=cpu/template/spec/containers/0=ray-worker/+env"]}
spec:
  rayVersion: "2.61.0"
  headGroupSpec:
    rayStartParams: {num-cpus: "0", object-store-memory: "100000000", "min-worker-port": "0", "max-worker-port": "0"}
    template:
      spec:
        terminationGracePeriodSeconds: 2
        containers:
        - name: ray-head
          image: rayproject/ray:2.61.0
          env: [{name: RAY_AUTH_MODE, value: disabled}]
        serviceAccountName: default-editor
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_reserved_ports
            value: "33060,44217,44227,50000,50010,50051,50070,50075,52365,61616"
      metadata:
        labels: {sidecar.istio.io/inject: "true"}
        annotations: {sidecar.istio.io/nativeSidecar: "true"}
  workerGroupSpecs:
  - groupName: cpu
    replicas: 1
    maxReplicas: 2
    rayStartParams: {num-cpus: "1", object-store-memory: "100000000", "min-worker-port": "0", "max-worker-port": "0"}
    template:
      spec:
        terminationGracePeriodSeconds: 2
        containers:
        - name: ray-worker
          image: rayproject/ray:2.61.0
          env: [{name: RAY_AUTH_MODE, value: disabled}]
        serviceAccountName: default-editor
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_reserved_ports
            value: "33060,44217,44227,50000,50010,50051,50070,50075,52365,61616"
      metadata:
        labels: {sidecar.istio.io/inject: "true"}
        annotations: {sidecar.istio.io/nativeSidecar: "true"}
