apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayJob/finetune
  labels:
    app.kubernetes.io/managed-by: raygate
  name: finetune-0-job-dashboard
  namespace: team-a
spec:
  ports:
  - appProtocol: http
    name: dashboard
    port: 8265
  selector:
    ray.io/node-type: head
    raygate.fn/rayjob: finetune
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayJob/finetune
  labels:
    app.kubernetes.io/managed-by: raygate
  name: finetune-0-job-head
  namespace: team-a
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: dashboard-8265
    port: 8265
  - appProtocol: tcp
    name: client-10001
    port: 10001
  publishNotReadyAddresses: true
  selector:
    ray.io/node-type: head
    raygate.fn/rayjob: finetune
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayJob/finetune
  labels:
    app.kubernetes.io/managed-by: raygate
  name: finetune-0-job-head-mtls
  namespace: team-a
spec:
  host: finetune-0-job-head
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayJob/finetune
    raygate.fn/generated-in: team-a
  labels:
    app.kubernetes.io/managed-by: raygate
  name: finetune-job-ray
  namespace: team-a
spec:
  gateways:
  - kubeflow/kubeflow-gateway
  hosts:
  - '*'
  http:
  - match:
    - uri:
        exact: /ray/team-a/finetune
    redirect:
      uri: /ray/team-a/finetune/
  - headers:
      request:
        remove:
        - authorization
    match:
    - uri:
        prefix: /ray/team-a/finetune/
    rewrite:
      uri: /
    route:
    - destination:
        host: finetune-0-job-dashboard
        port:
          number: 8265
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayJob/finetune
  labels:
    app.kubernetes.io/managed-by: raygate
  name: finetune-job-ray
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
      ray.io/node-type: head
      raygate.fn/rayjob: finetune
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    kubernetes.io/ingress.class: istio
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayJob/finetune
    raygate.fn/generated-in: team-a
  labels:
    app.kubernetes.io/managed-by: raygate
  name: finetune-job-ray
  namespace: team-a
spec:
  rules:
  - host: finetune.team-a.ray.localhost
    http:
      paths:
      - backend:
          service:
            name: finetune-0-job-dashboard
            port:
              number: 8265
        path: /
        pathType: Prefix
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayJob/finetune
    raygate.fn/generated-with: NetworkPolicy/finetune-job-ray AuthorizationPolicy/finetune-job-ray,finetune-job-ray-strict,finetune-job-ray-paths
      Service/finetune-0-job-dashboard,finetune-0-job-head DestinationRule/finetune-0-job-head-mtls
      EnvoyFilter/finetune-job-ray Ingress/finetune-job-ray VirtualService/finetune-job-ray
  labels:
    app.kubernetes.io/managed-by: raygate
  name: finetune-job-ray
  namespace: team-a
spec:
  ingress:
  - from:
    - podSelector:
        matchLabels:
          raygate.fn/rayjob: finetune
  - from:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: istio-system
    - podSelector:
        matchLabels:
          raygate.fn/submits-to: finetune-job
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: kubeflow
    ports:
    - port: 8265
  - from:
    - podSelector: {}
    ports:
    - port: 8000
    - port: 8265
    - port: 10001
  podSelector:
    matchLabels:
      raygate.fn/rayjob: finetune
  policyTypes:
  - Ingress
---
apiVersion: ray.io/v1
kind: RayJob
metadata:
  annotations:
    raygate.fn/inserted: |
      {"format":2}
      {"set":{"raygate.fn/rayjob":"finetune"},"at":["rayClusterSpec/headGroupSpec/template/+metadata/+labels","rayClusterSpec/workerGroupSpecs/0=gpu/template/+metadata/+labels"]}
      {"set":{"sidecar.istio.io/inject":"true"},"at":["rayClusterSpec/headGroupSpec/template/+metadata/+labels","rayClusterSpec/workerGroupSpecs/0=gpu/template/+metadata/+labels","+submitterPodTemplate/+metadata/+labels"]}
      {"set":{"serviceAccountName":"default-editor"},"at":["rayClusterSpec/headGroupSpec/template/spec","rayClusterSpec/workerGroupSpecs/0=gpu/template/spec","+submitterPodTemplate/+spec"]}
      {"set":{"sidecar.istio.io/nativeSidecar":"true"},"at":["rayClusterSpec/headGroupSpec/template/+metadata/+annotations","rayClusterSpec/workerGroupSpecs/0=gpu/template/+metadata/+annotations","+submitterPodTemplate/+metadata/+annotations"]}
      {"set":{"traffic.sidecar.istio.io/includeInboundPorts":"8000,8265,10001","traffic.sidecar.istio.io/includeOutboundPorts":"8000,8265,10001","traffic.sidecar.istio.io/includeOutboundIPRanges":"10.96.0.0/12"},
       "at":["rayClusterSpec/headGroupSpec/template/+metadata/+annotations","rayClusterSpec/workerGroupSpecs/0=gpu/template/+metadata/+annotations"]}
      {"set":{"containers":[{"name":"ray-job-submitter","image":"rayproject/ray:2.52.0","resources":{"limits":{"cpu":"1","memory":"1Gi"},"requests":{"cpu":"500m","memory":"200Mi"}}}],"restartPolicy":"Never"},
       "at":["+submitterPodTemplate/+spec"]}
      {"set":{"raygate.fn/submits-to":"finetune-job"},"at":["+submitterPodTemplate/+metadata/+labels"]}
    raygate.fn/managed-by: ray-access
  name: finetune
  namespace: team-a
spec:
  entrypoint: python finetune.py
  rayClusterSpec:
    headGroupSpec:
      rayStartParams:
        num-cpus: "0"
      template:
        metadata:
          annotations:
            sidecar.istio.io/nativeSidecar: "true"
            traffic.sidecar.istio.io/includeInboundPorts: 8000,8265,10001
            traffic.sidecar.istio.io/includeOutboundIPRanges: 10.96.0.0/12
            traffic.sidecar.istio.io/includeOutboundPorts: 8000,8265,10001
          labels:
            raygate.fn/rayjob: finetune
            sidecar.istio.io/inject: "true"
        spec:
          containers:
          - image: rayproject/ray:2.52.0
            name: ray-head
          serviceAccountName: default-editor
    rayVersion: 2.52.0
    workerGroupSpecs:
    - groupName: gpu
      maxReplicas: 2
      minReplicas: 2
      rayStartParams: {}
      replicas: 2
      template:
        metadata:
          annotations:
            sidecar.istio.io/nativeSidecar: "true"
            traffic.sidecar.istio.io/includeInboundPorts: 8000,8265,10001
            traffic.sidecar.istio.io/includeOutboundIPRanges: 10.96.0.0/12
            traffic.sidecar.istio.io/includeOutboundPorts: 8000,8265,10001
          labels:
            raygate.fn/rayjob: finetune
            sidecar.istio.io/inject: "true"
        spec:
          containers:
          - image: rayproject/ray:2.52.0-gpu
            name: ray-worker
            resources:
              limits:
                cpu: "16"
                memory: 64Gi
                nvidia.com/gpu: 4
          serviceAccountName: default-editor
  shutdownAfterJobFinishes: true
  submitterPodTemplate:
    metadata:
      annotations:
        sidecar.istio.io/nativeSidecar: "true"
      labels:
        raygate.fn/submits-to: finetune-job
        sidecar.istio.io/inject: "true"
    spec:
      containers:
      - image: rayproject/ray:2.52.0
        name: ray-job-submitter
        resources:
          limits:
            cpu: "1"
            memory: 1Gi
          requests:
            cpu: 500m
            memory: 200Mi
      restartPolicy: Never
      serviceAccountName: default-editor
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayJob/finetune
    raygate.fn/generated-with: AuthorizationPolicy/finetune-job-ray,finetune-job-ray-strict,finetune-job-ray-paths
      NetworkPolicy/finetune-job-ray Service/finetune-0-job-dashboard,finetune-0-job-head
      DestinationRule/finetune-0-job-head-mtls EnvoyFilter/finetune-job-ray Ingress/finetune-job-ray
      VirtualService/finetune-job-ray
  labels:
    app.kubernetes.io/managed-by: raygate
  name: finetune-job-ray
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
        - "8265"
  selector:
    matchLabels:
      raygate.fn/rayjob: finetune
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayJob/finetune
  labels:
    app.kubernetes.io/managed-by: raygate
  name: finetune-job-ray-paths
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
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
  selector:
    matchLabels:
      raygate.fn/rayjob: finetune
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayJob/finetune
    raygate.fn/generated-in: team-a
  labels:
    app.kubernetes.io/managed-by: raygate
  name: finetune-job-ray-strict
  namespace: team-a
spec:
  action: DENY
  rules:
  - from:
    - source:
        notPrincipals:
        - cluster.local/ns/team-a/sa/default-editor
    to:
    - operation:
        notPorts:
        - "8265"
  - from:
    - source:
        notPrincipals:
        - cluster.local/ns/team-a/sa/default-editor
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
        - cluster.local/ns/kubeflow/sa/kuberay-operator
    to:
    - operation:
        ports:
        - "8265"
  selector:
    matchLabels:
      raygate.fn/rayjob: finetune
