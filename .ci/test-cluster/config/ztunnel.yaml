# The whole of ambient mode, on top of ambient.yaml: the node agent, ztunnel, and waypoints that plain Envoy can run.
apiVersion: install.istio.io/v1alpha1
kind: IstioOperator
spec:
  meshConfig:
    defaultConfig:
      proxyMetadata:
        CLOUD_PLATFORM: none
        ISTIO_META_ENABLE_HBONE: "true"
  components:
    cni:
      enabled: true
    ztunnel:
      enabled: true
  values:
    pilot:
      env:
        AMBIENT_ENABLE_MULTI_NETWORK_WAYPOINT: "false"
    global:
      waypoint:
        resources:
          requests: {cpu: 10m, memory: 32Mi}
    cni:
      cniBinDir: /run/cni/bin
      cniConfDir: /run/cni/net.d
      ambient:
        enabled: true
        ipv6: false
    ztunnel:
      terminationGracePeriodSeconds: 2
      env:
        IPV6_ENABLED: "false"
      resources:
        requests: {cpu: 200m, memory: 32Mi}
