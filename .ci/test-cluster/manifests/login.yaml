# Kubeflow's login. tests/cluster/login.rs compares the three policies with those of a real installation.
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata: {name: istio-ingressgateway-oauth2-proxy, namespace: istio-system}
spec:
  selector:
    matchLabels: {app: istio-ingressgateway}
  action: CUSTOM
  provider: {name: oauth2-proxy}
  rules:
  - to:
    - operation: {notPaths: [/dex/*, /dex/**, /oauth2/*]}
    when:
    - {key: "request.headers[authorization]", notValues: ["*"]}
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata: {name: istio-ingressgateway-require-jwt, namespace: istio-system}
spec:
  selector:
    matchLabels: {app: istio-ingressgateway}
  action: DENY
  rules:
  - from:
    - source: {notRequestPrincipals: ["*"]}
    to:
    - operation: {notPaths: [/dex/*, /dex/**, /oauth2/*]}
---
apiVersion: security.istio.io/v1
kind: RequestAuthentication
metadata: {name: dex-jwt, namespace: istio-system}
spec:
  selector:
    matchLabels: {app: istio-ingressgateway}
  jwtRules:
  - issuer: https://auth.example.com/oidc
    # istiod does not know the issuer's certificate.
    jwksUri: http://auth.example.com/oidc/.well-known/jwks.json
    forwardOriginalToken: true
    fromHeaders:
    - {name: Authorization, prefix: "Bearer "}
    outputClaimToHeaders:
    - {claim: email, header: kubeflow-userid}
    - {claim: groups, header: kubeflow-groups}
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: oauth2-proxy, namespace: oauth2-proxy}
spec:
  gateways: [kubeflow/kubeflow-gateway]
  hosts: ["*"]
  http:
  - match:
    - uri: {prefix: /oauth2/}
    route:
    - destination: {host: oauth2-proxy}
---
apiVersion: v1
kind: Service
metadata: {name: oauth2-proxy, namespace: oauth2-proxy}
spec:
  selector: {app: oauth2-proxy}
  ports:
  - {name: http, port: 80, targetPort: 4180}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: oauth2-proxy, namespace: oauth2-proxy}
spec:
  selector:
    matchLabels: {app: oauth2-proxy}
  template:
    metadata:
      labels: {app: oauth2-proxy}
    spec:
      containers:
      - name: oauth2-proxy
        image: raygate.test/ray:test
        command:
        - oauth2-proxy
        - --http-address=:4180
        - --provider=oidc
        - --oidc-issuer-url=https://auth.example.com/oidc
        - --skip-oidc-discovery
        - --login-url=https://auth.example.com/oidc/authorize
        - --redeem-url=https://auth.example.com/oidc/token
        - --oidc-jwks-url=https://auth.example.com/oidc/.well-known/jwks.json
        - --ssl-insecure-skip-verify
        - --client-id=ray
        - --client-secret=secret
        - --scope=openid email groups
        - --email-domain=*
        - --upstream=static://200
        - --api-route=/api/
        - --set-authorization-header
        - --redirect-url=http://kubeflow.example.com/oauth2/callback
        - --cookie-name=oauth2_proxy_kubeflow
        - --cookie-secret=0123456789abcdef
        - --cookie-secure=false
        startupProbe:
          tcpSocket: {port: 4180}
          periodSeconds: 1
          failureThreshold: 120
