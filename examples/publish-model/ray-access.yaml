apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata:
  name: ray-access
spec:
  access:
    grants:
    - {role: serve, users: [partner@example.com], paths: [/chat]}
    - {role: serve, accounts: [shop/frontend], paths: [/embed]}
    - {role: view, groups: [ml-team]}
  kubeflow:
    issuer: https://id.example.com
    jwksUri: https://id.example.com/keys
  httpRoute:
    implementation: envoyGateway
    parentRefs: [{name: edge, namespace: gateways}]
    source: {serviceAccount: envoy-gateway-system/edge, trusted: true}
    auth:
      mode: jwt
      issuer: https://id.example.com
      jwksUri: https://id.example.com/keys
      audiences: [ray]
    hosts:
    - host: ray.example.com
    - host: models.example.com
      paths: [{path: /chat, endpoint: serve}]
    - host: api.example.com
      auth: {mode: apiKey, keysSecret: model-keys}
      paths: [{path: /chat, endpoint: serve}]
