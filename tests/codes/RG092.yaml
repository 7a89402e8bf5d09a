# raygate check
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  name: demo-ray
  namespace: a
  annotations: {raygate.fn/generated-for: RayCluster/demo}
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  name: demo-ray-paths
  annotations: {raygate.fn/generated-by: ray-access}
spec: {selector: {}, action: DENY, rules: [{}]}
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  name: demo-peers
  namespace: a
  annotations: {raygate.fn/generated-for: RayCluster/demo}
spec:
  workloadSelector: {labels: {ray.io/cluster: x}}
  configPatches:
  - patch:
      value:
        name: raygate-peers
        filters:
        - name: envoy.filters.network.tcp_proxy
          typed_config: {cluster: outbound|1||peers.raygate.invalid}
  - patch:
      value:
        filter_chain_matcher:
          matcher_list:
            matchers:
            - predicate:
                single_predicate:
                  value_match:
                    safe_regex:
                      regex: 8471|29500|3276[8-9]|327[7-9]\d|32[8-9]\d\d|330[0-5]\d|3306[1-9]|330[7-9]\d|33[1-9]\d\d|3[4-9]\d\d\d|4\d\d\d\d|5000[1-9]|5001[1-9]|500[2-4]\d|50050|5005[2-9]|5006\d|5007[1-4]|5007[6-9]|500[8-9]\d|50[1-9]\d\d|5[1-9]\d\d\d|60\d\d\d|61[0-5]\d\d|6160\d|6161[0-5]|6161[7-9]|616[2-9]\d|61[7-9]\d\d|6[2-9]\d\d\d
              on_match: {action: {name: chain, typed_config: {value: raygate-peers}}}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: demo, namespace: a}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray-head, image: 'rayproject/ray:2.52.0'}]}
      metadata: {}
