# on() { echo "{key: 'request.headers[$1]', values: [x]}"; }; (cat; for n in {1..40}; do echo "    - $(on a$n)"; done; echo "--- {apiVersion: security.istio.io/v1, kind: AuthorizationPolicy, metadata: {name: pairs}, spec: {action: DENY, rules: [$(for n in {1..40}; do echo -n "when: [$(on a$n), $(on b$n)], "; done)]}}") | raygate check -n a
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: demo}
spec:
  headGroupSpec:
    template: {spec: {containers: [{name: ray-head, image: 'rayproject/ray:2.52.0'}]}}
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata: {name: all}
spec:
  rules:
  - when:
