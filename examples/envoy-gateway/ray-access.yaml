apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata:
  name: ray-access
spec:
  platform: none
  ingress:
    enabled: false
  httpRoute:
    implementation: envoyGateway
    parentRefs:
    - {name: edge, namespace: gateways}
    hosts:
    - host: "{name}.{namespace}.ray.example.com"
    - host: "{name}.{namespace}.serve.example.com"
      paths: [{endpoint: serve}]
    - host: "{name}.{namespace}.client.example.com"
      paths: [{endpoint: client}]
    auth:
      mode: oidc
      issuer: https://id.example.com
      jwksUri: https://id.example.com/keys
      clientID: ray
      clientSecret: ray-login # a Secret beside the workload, with the key client-secret
      allow: {groups: ["{namespace}"]}
