apiVersion: v1
kind: Service
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/installation: platform=none,implementation=gateways/edge:envoyGateway
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-apps
  namespace: team-a
spec:
  ports:
  - appProtocol: http
    name: serve
    port: 8000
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
    raygate.fn/installation: platform=none,implementation=gateways/edge:envoyGateway
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-client
  namespace: team-a
spec:
  ports:
  - appProtocol: kubernetes.io/h2c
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
    raygate.fn/generated-with: Service/demo-dashboard,demo-apps,demo-client NetworkPolicy/demo-ray
      SecurityPolicy/demo-ray,demo-ray-9e90f9e2,demo-ray-86c892f8 HTTPRoute/demo-ray,demo-ray-9e90f9e2,demo-ray-86c892f8
    raygate.fn/installation: platform=none,implementation=gateways/edge:envoyGateway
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
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: team-a
    raygate.fn/installation: platform=none,implementation=gateways/edge:envoyGateway
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-ray
  namespace: team-a
spec:
  authorization:
    defaultAction: Deny
    rules:
    - action: Allow
      principal:
        jwt:
          claims:
          - name: groups
            valueType: StringArray
            values:
            - team-a
          provider: login
  jwt:
    providers:
    - audiences:
      - ray
      extractFrom:
        cookies:
        - IdToken-4b8f8d5f
        headers:
        - name: Authorization
          valuePrefix: 'Bearer '
      issuer: https://id.example.com
      name: login
      remoteJWKS:
        uri: https://id.example.com/keys
  mergeType: JSONMerge
  oidc:
    clientID: ray
    clientSecret:
      name: ray-login
    cookieConfig:
      sameSite: Lax
    cookieNames:
      idToken: IdToken-4b8f8d5f
    logoutPath: /oauth2/logout
    passThroughAuthHeader: true
    provider:
      issuer: https://id.example.com
    redirectURL: '%REQ(x-forwarded-proto)%://%REQ(:authority)%/oauth2/callback'
    scopes:
    - openid
    - email
    - groups
  targetRefs:
  - group: gateway.networking.k8s.io
    kind: HTTPRoute
    name: demo-ray
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: team-a
    raygate.fn/installation: platform=none,implementation=gateways/edge:envoyGateway
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-ray-86c892f8
  namespace: team-a
spec:
  authorization:
    defaultAction: Deny
    rules:
    - action: Allow
      principal:
        jwt:
          claims:
          - name: groups
            valueType: StringArray
            values:
            - team-a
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
    name: demo-ray-86c892f8
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: team-a
    raygate.fn/installation: platform=none,implementation=gateways/edge:envoyGateway
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-ray-9e90f9e2
  namespace: team-a
spec:
  authorization:
    defaultAction: Deny
    rules:
    - action: Allow
      principal:
        jwt:
          claims:
          - name: groups
            valueType: StringArray
            values:
            - team-a
          provider: login
  jwt:
    providers:
    - audiences:
      - ray
      extractFrom:
        cookies:
        - IdToken-995c759a
        headers:
        - name: Authorization
          valuePrefix: 'Bearer '
      issuer: https://id.example.com
      name: login
      remoteJWKS:
        uri: https://id.example.com/keys
  mergeType: JSONMerge
  oidc:
    clientID: ray
    clientSecret:
      name: ray-login
    cookieConfig:
      sameSite: Lax
    cookieNames:
      idToken: IdToken-995c759a
    logoutPath: /oauth2/logout
    passThroughAuthHeader: true
    provider:
      issuer: https://id.example.com
    redirectURL: '%REQ(x-forwarded-proto)%://%REQ(:authority)%/oauth2/callback'
    scopes:
    - openid
    - email
    - groups
  targetRefs:
  - group: gateway.networking.k8s.io
    kind: HTTPRoute
    name: demo-ray-9e90f9e2
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: team-a
    raygate.fn/installation: platform=none,implementation=gateways/edge:envoyGateway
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
    timeouts:
      request: 1h
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: team-a
    raygate.fn/installation: platform=none,implementation=gateways/edge:envoyGateway
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-ray-86c892f8
  namespace: team-a
spec:
  hostnames:
  - demo.team-a.client.example.com
  parentRefs:
  - name: edge
    namespace: gateways
  rules:
  - backendRefs:
    - name: demo-client
      port: 10001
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
    timeouts:
      request: 0s
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: team-a
    raygate.fn/installation: platform=none,implementation=gateways/edge:envoyGateway
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-ray-9e90f9e2
  namespace: team-a
spec:
  hostnames:
  - demo.team-a.serve.example.com
  parentRefs:
  - name: edge
    namespace: gateways
  rules:
  - backendRefs:
    - name: demo-apps
      port: 8000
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
    timeouts:
      request: 1h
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
    raygate.fn/generated-with: NetworkPolicy/demo-ray Service/demo-dashboard,demo-apps,demo-client
      SecurityPolicy/demo-ray,demo-ray-9e90f9e2,demo-ray-86c892f8 HTTPRoute/demo-ray,demo-ray-9e90f9e2,demo-ray-86c892f8
    raygate.fn/installation: platform=none,implementation=gateways/edge:envoyGateway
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
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: envoy-gateway-system
      podSelector:
        matchLabels:
          gateway.envoyproxy.io/owning-gateway-name: edge
          gateway.envoyproxy.io/owning-gateway-namespace: gateways
    ports:
    - port: 8000
    - port: 8265
    - port: 10001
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
