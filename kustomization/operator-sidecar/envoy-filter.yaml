# The operator probes Serve on a new head as soon as the pod has an address, which can be before its own sidecar knows
# that address. Such a connection is plaintext and is refused, and the operator would keep it for ever. This ends it:
# after one request if the sidecar reads it as HTTP, else after a minute. Connections to known TCP ports stay open.
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  name: kuberay-operator
  labels:
    raygate.fn/setup: own
spec:
  workloadSelector:
    labels:
      app.kubernetes.io/component: kuberay-operator
  configPatches:
  - applyTo: NETWORK_FILTER
    match:
      context: SIDECAR_OUTBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.http_connection_manager
    patch:
      operation: MERGE
      value:
        typed_config:
          "@type": type.googleapis.com/envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager
          common_http_protocol_options:
            max_requests_per_connection: 1
  - applyTo: NETWORK_FILTER
    match:
      context: SIDECAR_OUTBOUND
      listener:
        filterChain:
          name: virtualOutbound-catchall-tcp
          filter:
            name: envoy.filters.network.tcp_proxy
    patch:
      operation: MERGE
      value:
        typed_config:
          "@type": type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
          max_downstream_connection_duration: 60s
