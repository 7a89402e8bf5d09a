apiVersion: install.istio.io/v1alpha1
kind: IstioOperator
spec:
  hub: raygate.test
  tag: test
  meshConfig:
    accessLogFile: /dev/stdout
    extensionProviders:
    - name: oauth2-proxy
      envoyExtAuthzHttp:
        service: oauth2-proxy.oauth2-proxy.svc.cluster.local
        port: 80
        includeRequestHeadersInCheck: [authorization, cookie]
        headersToUpstreamOnAllow: [authorization]
        headersToDownstreamOnDeny: [content-type, set-cookie]
    defaultConfig:
      binaryPath: /opt/envoy
      concurrency: 1
      terminationDrainDuration: 1s
      proxyMetadata:
        # Or the agent asks the clouds' metadata services where it runs.
        CLOUD_PLATFORM: none
  components:
    ingressGateways:
    - name: istio-ingressgateway
      enabled: true
      k8s:
        service:
          type: ClusterIP
        resources:
          requests: {cpu: 50m, memory: 64Mi}
  values:
    # Plain Envoy has none of Istio's extensions: telemetry, metadata exchange and the ALPN filter.
    telemetry:
      enabled: false
    pilot:
      autoscaleEnabled: false
      env:
        PILOT_ENABLE_METADATA_EXCHANGE: "false"
        PILOT_ENABLE_ALPN_FILTER: "false"
      resources:
        requests: {cpu: 100m, memory: 128Mi}
    gateways:
      istio-ingressgateway:
        autoscaleEnabled: false
    global:
      imagePullPolicy: Never
      proxy:
        resources:
          requests: {cpu: 10m, memory: 32Mi}
