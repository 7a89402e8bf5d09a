apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata:
  name: ray-access
spec:
  platform: istio
  ingress:
    controller: alb
    host: ray.example.com
    path: /{namespace}/{name}
    # No secretName: the controller finds the host's certificate in ACM.
    tls:
    - hosts: [ray.example.com]
    annotations:
      alb.ingress.kubernetes.io/auth-type: cognito
      alb.ingress.kubernetes.io/auth-idp-cognito: '{"userPoolARN":"POOL_ARN","userPoolClientID":"CLIENT_ID","userPoolDomain":"ray"}'
    source:
      ipBlocks: [10.0.0.0/24, 10.0.1.0/24] # the balancer's subnets
