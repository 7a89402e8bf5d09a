# raygate render
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: demo
  annotations:
    raygate.fn/inserted: |
      {"format":2}
      {set:{"namespace":"a"},"at":["/metadata"]}
      {"set":{"serviceAccountName":"default-editor"},"at":["headGroupSpec/template/spec","workerGroupSpecs/0=cpu/template/spec"]}
      {"set":{"min-worker-port":"0"},"at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"set":{"max-worker-port":"0"},
       "at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"add":[{"name":"net.ipv4.ip_local_reserved_ports","value":"33060,44217,44227,50000,50010,50051,50070,50075,52365,61616"}],
       "at":["headGroupSpec/template/spec/+securityContext/+sysctls","workerGroupSpecs/0=cpu/template/spec/+securityContext/+sysctls"]}
      {"set":{"sidecar.istio.io/inject":"true"},"at":["headGroupSpec/template/+metadata/+labels","workerGroupSpecs/0=cpu/template/+metadata/+labels"]}
      {"set":{"sidecar.istio.io/nativeSidecar":"true"},"at":["headGroupSpec/template/+metadata/+annotations","workerGroupSpecs/0=cpu/template/+metadata/+annotations"]}
