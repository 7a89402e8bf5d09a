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
  name: demo-fabric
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
  - {appProtocol: grpc, name: node-manager-6380, port: 6380}
  - {appProtocol: grpc, name: object-manager-6381, port: 6381}
  - {appProtocol: http, name: runtime-env-agent-6382, port: 6382}
  - {appProtocol: grpc, name: agent-grpc-6383, port: 6383}
  - {appProtocol: http, name: metrics-8080, port: 8080}
  - {appProtocol: http, name: dashboard-8265, port: 8265}
  - {appProtocol: tcp, name: client-10001, port: 10001}
  - {appProtocol: grpc, name: worker-10002, port: 10002}
  - {appProtocol: grpc, name: worker-10003, port: 10003}
  - {appProtocol: grpc, name: worker-10004, port: 10004}
  - {appProtocol: grpc, name: worker-10005, port: 10005}
  - {appProtocol: grpc, name: worker-10006, port: 10006}
  - {appProtocol: grpc, name: worker-10007, port: 10007}
  - {appProtocol: grpc, name: worker-10008, port: 10008}
  - {appProtocol: grpc, name: worker-10009, port: 10009}
  - {appProtocol: grpc, name: worker-10010, port: 10010}
  - {appProtocol: grpc, name: worker-10011, port: 10011}
  - {appProtocol: grpc, name: worker-10012, port: 10012}
  - {appProtocol: grpc, name: worker-10013, port: 10013}
  - {appProtocol: grpc, name: worker-10014, port: 10014}
  - {appProtocol: grpc, name: worker-10015, port: 10015}
  - {appProtocol: grpc, name: worker-10016, port: 10016}
  - {appProtocol: grpc, name: worker-10017, port: 10017}
  - {appProtocol: grpc, name: worker-10018, port: 10018}
  - {appProtocol: grpc, name: worker-10019, port: 10019}
  - {appProtocol: grpc, name: worker-10020, port: 10020}
  - {appProtocol: grpc, name: worker-10021, port: 10021}
  - {appProtocol: grpc, name: worker-10022, port: 10022}
  - {appProtocol: grpc, name: worker-10023, port: 10023}
  - {appProtocol: grpc, name: worker-10024, port: 10024}
  - {appProtocol: grpc, name: worker-10025, port: 10025}
  - {appProtocol: grpc, name: worker-10026, port: 10026}
  - {appProtocol: grpc, name: worker-10027, port: 10027}
  - {appProtocol: grpc, name: worker-10028, port: 10028}
  - {appProtocol: grpc, name: worker-10029, port: 10029}
  - {appProtocol: grpc, name: worker-10030, port: 10030}
  - {appProtocol: grpc, name: worker-10031, port: 10031}
  - {appProtocol: grpc, name: worker-10032, port: 10032}
  - {appProtocol: grpc, name: worker-10033, port: 10033}
  - {appProtocol: grpc, name: worker-10034, port: 10034}
  - {appProtocol: grpc, name: worker-10035, port: 10035}
  - {appProtocol: grpc, name: worker-10036, port: 10036}
  - {appProtocol: grpc, name: worker-10037, port: 10037}
  - {appProtocol: grpc, name: worker-10038, port: 10038}
  - {appProtocol: grpc, name: worker-10039, port: 10039}
  - {appProtocol: grpc, name: worker-10040, port: 10040}
  - {appProtocol: grpc, name: worker-10041, port: 10041}
  - {appProtocol: grpc, name: worker-10042, port: 10042}
  - {appProtocol: grpc, name: worker-10043, port: 10043}
  - {appProtocol: grpc, name: worker-10044, port: 10044}
  - {appProtocol: grpc, name: worker-10045, port: 10045}
  - {appProtocol: grpc, name: worker-10046, port: 10046}
  - {appProtocol: grpc, name: worker-10047, port: 10047}
  - {appProtocol: grpc, name: worker-10048, port: 10048}
  - {appProtocol: grpc, name: worker-10049, port: 10049}
  - {appProtocol: grpc, name: worker-10050, port: 10050}
  - {appProtocol: grpc, name: worker-10051, port: 10051}
  - {appProtocol: http, name: autoscaler-metrics-44217, port: 44217}
  - {appProtocol: http, name: dashboard-metrics-44227, port: 44227}
  - {appProtocol: http, name: agent-http-52365, port: 52365}
  publishNotReadyAddresses: true
  selector: {ray.io/cluster: demo}
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  name: demo-fabric-mtls
  namespace: team-a
  labels: {app.kubernetes.io/managed-by: raygate}
  annotations: {raygate.fn/generated-by: ray-access, raygate.fn/generated-for: RayCluster/demo}
spec:
  host: demo-fabric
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
      {"set":{"node-manager-port":"6380","object-manager-port":"6381","runtime-env-agent-port":"6382","dashboard-agent-grpc-port":"6383","dashboard-agent-listen-port":"52365","metrics-export-port":"8080","min-worker-port":"10002","node-ip-address":"$(echo $RAYGATE_POD_IP|sed 's/::$/::0/;s/[.:]/-/g').$RAYGATE_SERVICE.$RAYGATE_POD_NAMESPACE.svc.cluster.local"},
       "at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"set":{"max-worker-port":"10051"},
       "at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"set":{"sidecar.istio.io/inject":"true"},"at":["headGroupSpec/template/+metadata/+labels","workerGroupSpecs/0=cpu/template/+metadata/+labels"]}
      {"set":{"sidecar.istio.io/nativeSidecar":"true"},"at":["headGroupSpec/template/+metadata/+annotations","workerGroupSpecs/0=cpu/template/+metadata/+annotations"]}
      {"add":[{"name":"RAYGATE_POD_IP","valueFrom":{"fieldRef":{"fieldPath":"status.podIP"}}},{"name":"RAYGATE_POD_NAMESPACE","valueFrom":{"fieldRef":{"fieldPath":"metadata.namespace"}}},{"name":"RAYGATE_SERVICE","value":"demo-fabric"}],
       "at":["headGroupSpec/template/spec/containers/0=ray-head/env"]}
      {"add":[{"name":"RAYGATE_POD_IP","valueFrom":{"fieldRef":{"fieldPath":"status.podIP"}}},{"name":"RAYGATE_POD_NAMESPACE","valueFrom":{"fieldRef":{"fieldPath":"metadata.namespace"}}},{"name":"RAYGATE_SERVICE","value":"demo-fabric"},{"name":"RAY_AUTH_MODE","value":"disabled"}],
       "at":["workerGroupSpecs/0=cpu/template/spec/containers/0=ray-worker/+env"]}
spec:
  rayVersion: "2.61.0"
  headGroupSpec:
    rayStartParams: {num-cpus: "0", object-store-memory: "100000000", "node-manager-port": "6380", "object-manager-port": "6381", "runtime-env-agent-port": "6382", "dashboard-agent-grpc-port": "6383", "dashboard-agent-listen-port": "52365", "metrics-export-port": "8080", "min-worker-port": "10002", "max-worker-port": "10051", "node-ip-address": "$(echo $RAYGATE_POD_IP|sed 's/::$/::0/;s/[.:]/-/g').$RAYGATE_SERVICE.$RAYGATE_POD_NAMESPACE.svc.cluster.local"}
    template:
      spec:
        terminationGracePeriodSeconds: 2
        containers:
        - name: ray-head
          image: rayproject/ray:2.61.0
          env: [{name: RAY_AUTH_MODE, value: disabled}, {"name":"RAYGATE_POD_IP","valueFrom":{"fieldRef":{"fieldPath":"status.podIP"}}}, {"name":"RAYGATE_POD_NAMESPACE","valueFrom":{"fieldRef":{"fieldPath":"metadata.namespace"}}}, {"name":"RAYGATE_SERVICE","value":"demo-fabric"}]
        serviceAccountName: default-editor
      metadata:
        labels: {sidecar.istio.io/inject: "true"}
        annotations: {sidecar.istio.io/nativeSidecar: "true"}
  workerGroupSpecs:
  - groupName: cpu
    replicas: 1
    maxReplicas: 2
    rayStartParams: {num-cpus: "1", object-store-memory: "100000000", "node-manager-port": "6380", "object-manager-port": "6381", "runtime-env-agent-port": "6382", "dashboard-agent-grpc-port": "6383", "dashboard-agent-listen-port": "52365", "metrics-export-port": "8080", "min-worker-port": "10002", "max-worker-port": "10051", "node-ip-address": "$(echo $RAYGATE_POD_IP|sed 's/::$/::0/;s/[.:]/-/g').$RAYGATE_SERVICE.$RAYGATE_POD_NAMESPACE.svc.cluster.local"}
    template:
      spec:
        terminationGracePeriodSeconds: 2
        containers:
        - name: ray-worker
          image: rayproject/ray:2.61.0
          env:
          - {name: RAYGATE_POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
          - {name: RAYGATE_POD_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
          - {name: RAYGATE_SERVICE, value: demo-fabric}
          - {name: RAY_AUTH_MODE, value: disabled}
        serviceAccountName: default-editor
      metadata:
        labels: {sidecar.istio.io/inject: "true"}
        annotations: {sidecar.istio.io/nativeSidecar: "true"}
