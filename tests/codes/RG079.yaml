# raygate check
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata: {name: ray}
spec:
  selector: {}
  rules: [{to: [{operation: {paths: [/login/**], ports: [1-2]}}]}]
