apiVersion: v1
kind: Service
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/installation: platform=none
    traefik.ingress.kubernetes.io/service.serversscheme: h2c
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-client
  namespace: team-a
spec:
  ports:
  - appProtocol: grpc
    name: ray-1f291af8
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
    raygate.fn/generated-with: Service/demo-dashboard,demo-client NetworkPolicy/demo-ray
      Middleware/demo-ray-prefix-login-6fd9d498,demo-ray-prefix-slash-6fd9d498,demo-ray-prefix-strip-6fd9d498,demo-ray-prefix-headers-6fd9d498,demo-ray-login-43562a59,demo-ray-headers-43562a59
      Ingress/demo-ray-prefix,demo-ray
    raygate.fn/installation: platform=none
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-dashboard
  namespace: team-a
spec:
  ports:
  - appProtocol: http
    name: ray-d1b05171
    port: 8265
  selector:
    ray.io/cluster: demo
    ray.io/node-type: head
  type: ClusterIP
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: team-a
    raygate.fn/installation: platform=none
    traefik.ingress.kubernetes.io/router.middlewares: team-a-demo-ray-login-43562a59@kubernetescrd,team-a-demo-ray-headers-43562a59@kubernetescrd
    traefik.ingress.kubernetes.io/router.tls: "true"
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-ray
  namespace: team-a
spec:
  ingressClassName: traefik
  rules:
  - host: demo.team-a.client.example.com
    http:
      paths:
      - backend:
          service:
            name: demo-client
            port:
              name: ray-1f291af8
        path: /
        pathType: Prefix
  tls:
  - hosts:
    - demo.team-a.client.example.com
    secretName: ray-tls
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: team-a
    raygate.fn/installation: platform=none
    traefik.ingress.kubernetes.io/router.middlewares: team-a-demo-ray-prefix-login-6fd9d498@kubernetescrd,team-a-demo-ray-prefix-slash-6fd9d498@kubernetescrd,team-a-demo-ray-prefix-strip-6fd9d498@kubernetescrd,team-a-demo-ray-prefix-headers-6fd9d498@kubernetescrd
    traefik.ingress.kubernetes.io/router.priority: "54"
    traefik.ingress.kubernetes.io/router.tls: "true"
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-ray-prefix
  namespace: team-a
spec:
  ingressClassName: traefik
  rules:
  - host: ray.example.com
    http:
      paths:
      - backend:
          service:
            name: demo-dashboard
            port:
              name: ray-d1b05171
        path: /team-a/demo/
        pathType: Prefix
      - backend:
          service:
            name: demo-dashboard
            port:
              name: ray-d1b05171
        path: /team-a/demo
        pathType: Exact
  tls:
  - hosts:
    - ray.example.com
    secretName: ray-tls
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
    raygate.fn/generated-with: NetworkPolicy/demo-ray Service/demo-dashboard,demo-client
      Middleware/demo-ray-prefix-login-6fd9d498,demo-ray-prefix-slash-6fd9d498,demo-ray-prefix-strip-6fd9d498,demo-ray-prefix-headers-6fd9d498,demo-ray-login-43562a59,demo-ray-headers-43562a59
      Ingress/demo-ray-prefix,demo-ray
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
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: traefik
    ports:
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
---
apiVersion: traefik.io/v1alpha1
kind: Middleware
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/installation: platform=none
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-ray-headers-43562a59
  namespace: team-a
spec:
  headers:
    customRequestHeaders:
      Authorization: ""
---
apiVersion: traefik.io/v1alpha1
kind: Middleware
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: team-a
    raygate.fn/installation: platform=none
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-ray-login-43562a59
  namespace: team-a
spec:
  forwardAuth:
    address: http://oauth2-proxy.auth.svc.cluster.local:4180/oauth2/auth?allowed_groups=team-a
    authSigninURL: https://login.example.com/oauth2/start
---
apiVersion: traefik.io/v1alpha1
kind: Middleware
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/installation: platform=none
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-ray-prefix-headers-6fd9d498
  namespace: team-a
spec:
  headers:
    customRequestHeaders:
      Authorization: ""
---
apiVersion: traefik.io/v1alpha1
kind: Middleware
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: team-a
    raygate.fn/installation: platform=none
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-ray-prefix-login-6fd9d498
  namespace: team-a
spec:
  forwardAuth:
    address: http://oauth2-proxy.auth.svc.cluster.local:4180/oauth2/auth?allowed_groups=team-a
    authSigninURL: https://login.example.com/oauth2/start
---
apiVersion: traefik.io/v1alpha1
kind: Middleware
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: team-a
    raygate.fn/installation: platform=none
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-ray-prefix-slash-6fd9d498
  namespace: team-a
spec:
  redirectRegex:
    permanent: true
    regex: ^(https?://[^/]+/team-a/demo)(\?.*)?$
    replacement: $1/$2
---
apiVersion: traefik.io/v1alpha1
kind: Middleware
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: team-a
    raygate.fn/installation: platform=none
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-ray-prefix-strip-6fd9d498
  namespace: team-a
spec:
  stripPrefix:
    prefixes:
    - /team-a/demo
