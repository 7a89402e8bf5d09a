# traefik.rs fills in the words in capitals. The classes belong to the whole cluster, and are the same for every test.
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: traefik}
spec: {controller: traefik.io/ingress-controller}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: nginx}
spec: {controller: k8s.io/ingress-nginx}
---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: traefik}
spec: {controllerName: traefik.io/gateway-controller}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: traefik-NAMESPACE}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects:
- {kind: ServiceAccount, name: traefik, namespace: NAMESPACE}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: traefik}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  gatewayClassName: traefik
  listeners:
  - {name: web, port: 80, protocol: HTTP, allowedRoutes: {namespaces: {from: All}}}
---
# The cluster's DNS leads the namespace's domain here. The last port is that of login.rs, if a test starts it.
apiVersion: v1
kind: Service
metadata: {name: edge}
spec:
  selector: {part-of: edge}
  ports:
  - {name: web, port: 80, targetPort: web}
  - {name: websecure, port: 443, targetPort: websecure}
  - {name: login, port: 4180, targetPort: login}
---
apiVersion: v1
kind: Pod
metadata:
  name: traefik
  labels: {app: traefik, part-of: edge}
spec:
  serviceAccountName: traefik
  securityContext:
    sysctls:
    - {name: net.ipv4.ip_unprivileged_port_start, value: "0"}
  containers:
  - name: traefik
    image: IMAGE
    command:
    - traefik
    - --global.checknewversion=false
    - --global.sendanonymoususage=false
    - --accesslog
    - --entrypoints.web.address=:80
    - --entrypoints.websecure.address=:443
    - --providers.providersthrottleduration=100ms
    - --providers.kubernetesingress.namespaces=WATCHED
    - --providers.kubernetescrd.namespaces=WATCHED
    - --providers.kubernetesgateway.namespaces=WATCHED
    - --providers.kubernetesingressnginx
    ports:
    - {name: web, containerPort: 80}
    - {name: websecure, containerPort: 443}
