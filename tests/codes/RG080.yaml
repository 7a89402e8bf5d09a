# raygate check
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata: {name: ray}
spec: {selector: {}, rules: [{to: [{}]}]}
