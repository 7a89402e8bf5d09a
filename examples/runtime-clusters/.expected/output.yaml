apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-dashboard
  namespace: team-a
spec:
  ports:
  - appProtocol: http
    name: dashboard
    port: 8265
  selector:
    ray.io/cluster: demo
    ray.io/node-type: head
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    networking.istio.io/exportTo: .
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-fabric
  namespace: team-a
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: gcs-server-6379
    port: 6379
  - appProtocol: grpc
    name: node-manager-6380
    port: 6380
  - appProtocol: grpc
    name: object-manager-6381
    port: 6381
  - appProtocol: http
    name: runtime-env-agent-6382
    port: 6382
  - appProtocol: grpc
    name: agent-grpc-6383
    port: 6383
  - appProtocol: http
    name: metrics-8080
    port: 8080
  - appProtocol: http
    name: dashboard-8265
    port: 8265
  - appProtocol: tcp
    name: client-10001
    port: 10001
  - appProtocol: grpc
    name: worker-10002
    port: 10002
  - appProtocol: grpc
    name: worker-10003
    port: 10003
  - appProtocol: grpc
    name: worker-10004
    port: 10004
  - appProtocol: grpc
    name: worker-10005
    port: 10005
  - appProtocol: grpc
    name: worker-10006
    port: 10006
  - appProtocol: grpc
    name: worker-10007
    port: 10007
  - appProtocol: grpc
    name: worker-10008
    port: 10008
  - appProtocol: grpc
    name: worker-10009
    port: 10009
  - appProtocol: grpc
    name: worker-10010
    port: 10010
  - appProtocol: grpc
    name: worker-10011
    port: 10011
  - appProtocol: grpc
    name: worker-10012
    port: 10012
  - appProtocol: grpc
    name: worker-10013
    port: 10013
  - appProtocol: grpc
    name: worker-10014
    port: 10014
  - appProtocol: grpc
    name: worker-10015
    port: 10015
  - appProtocol: grpc
    name: worker-10016
    port: 10016
  - appProtocol: grpc
    name: worker-10017
    port: 10017
  - appProtocol: grpc
    name: worker-10018
    port: 10018
  - appProtocol: grpc
    name: worker-10019
    port: 10019
  - appProtocol: grpc
    name: worker-10020
    port: 10020
  - appProtocol: grpc
    name: worker-10021
    port: 10021
  - appProtocol: grpc
    name: worker-10022
    port: 10022
  - appProtocol: grpc
    name: worker-10023
    port: 10023
  - appProtocol: grpc
    name: worker-10024
    port: 10024
  - appProtocol: grpc
    name: worker-10025
    port: 10025
  - appProtocol: grpc
    name: worker-10026
    port: 10026
  - appProtocol: grpc
    name: worker-10027
    port: 10027
  - appProtocol: grpc
    name: worker-10028
    port: 10028
  - appProtocol: grpc
    name: worker-10029
    port: 10029
  - appProtocol: grpc
    name: worker-10030
    port: 10030
  - appProtocol: grpc
    name: worker-10031
    port: 10031
  - appProtocol: grpc
    name: worker-10032
    port: 10032
  - appProtocol: grpc
    name: worker-10033
    port: 10033
  - appProtocol: grpc
    name: worker-10034
    port: 10034
  - appProtocol: grpc
    name: worker-10035
    port: 10035
  - appProtocol: grpc
    name: worker-10036
    port: 10036
  - appProtocol: grpc
    name: worker-10037
    port: 10037
  - appProtocol: grpc
    name: worker-10038
    port: 10038
  - appProtocol: grpc
    name: worker-10039
    port: 10039
  - appProtocol: grpc
    name: worker-10040
    port: 10040
  - appProtocol: grpc
    name: worker-10041
    port: 10041
  - appProtocol: grpc
    name: worker-10042
    port: 10042
  - appProtocol: grpc
    name: worker-10043
    port: 10043
  - appProtocol: grpc
    name: worker-10044
    port: 10044
  - appProtocol: grpc
    name: worker-10045
    port: 10045
  - appProtocol: grpc
    name: worker-10046
    port: 10046
  - appProtocol: grpc
    name: worker-10047
    port: 10047
  - appProtocol: grpc
    name: worker-10048
    port: 10048
  - appProtocol: grpc
    name: worker-10049
    port: 10049
  - appProtocol: grpc
    name: worker-10050
    port: 10050
  - appProtocol: grpc
    name: worker-10051
    port: 10051
  - appProtocol: http
    name: autoscaler-metrics-44217
    port: 44217
  - appProtocol: http
    name: dashboard-metrics-44227
    port: 44227
  - appProtocol: http
    name: agent-http-52365
    port: 52365
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/runtime
  labels:
    app.kubernetes.io/managed-by: raygate
  name: runtime-0-dashboard
  namespace: team-a
spec:
  ports:
  - appProtocol: http
    name: dashboard
    port: 8265
  selector:
    ray.io/node-type: head
    raygate.fn/created-at: runtime
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    networking.istio.io/exportTo: .
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/runtime
  labels:
    app.kubernetes.io/managed-by: raygate
  name: runtime-0-fabric
  namespace: team-a
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: gcs-server-6379
    port: 6379
  - appProtocol: tcp
    name: node-manager-6380
    port: 6380
  - appProtocol: tcp
    name: object-manager-6381
    port: 6381
  - appProtocol: tcp
    name: runtime-env-agent-6382
    port: 6382
  - appProtocol: tcp
    name: agent-grpc-6383
    port: 6383
  - appProtocol: http
    name: serve-8000
    port: 8000
  - appProtocol: tcp
    name: metrics-8080
    port: 8080
  - appProtocol: http
    name: dashboard-8265
    port: 8265
  - appProtocol: tcp
    name: client-10001
    port: 10001
  - appProtocol: tcp
    name: worker-10002
    port: 10002
  - appProtocol: tcp
    name: worker-10003
    port: 10003
  - appProtocol: tcp
    name: worker-10004
    port: 10004
  - appProtocol: tcp
    name: worker-10005
    port: 10005
  - appProtocol: tcp
    name: worker-10006
    port: 10006
  - appProtocol: tcp
    name: worker-10007
    port: 10007
  - appProtocol: tcp
    name: worker-10008
    port: 10008
  - appProtocol: tcp
    name: worker-10009
    port: 10009
  - appProtocol: tcp
    name: worker-10010
    port: 10010
  - appProtocol: tcp
    name: worker-10011
    port: 10011
  - appProtocol: tcp
    name: worker-10012
    port: 10012
  - appProtocol: tcp
    name: worker-10013
    port: 10013
  - appProtocol: tcp
    name: worker-10014
    port: 10014
  - appProtocol: tcp
    name: worker-10015
    port: 10015
  - appProtocol: tcp
    name: worker-10016
    port: 10016
  - appProtocol: tcp
    name: worker-10017
    port: 10017
  - appProtocol: tcp
    name: worker-10018
    port: 10018
  - appProtocol: tcp
    name: worker-10019
    port: 10019
  - appProtocol: tcp
    name: worker-10020
    port: 10020
  - appProtocol: tcp
    name: worker-10021
    port: 10021
  - appProtocol: tcp
    name: worker-10022
    port: 10022
  - appProtocol: tcp
    name: worker-10023
    port: 10023
  - appProtocol: tcp
    name: worker-10024
    port: 10024
  - appProtocol: tcp
    name: worker-10025
    port: 10025
  - appProtocol: tcp
    name: worker-10026
    port: 10026
  - appProtocol: tcp
    name: worker-10027
    port: 10027
  - appProtocol: tcp
    name: worker-10028
    port: 10028
  - appProtocol: tcp
    name: worker-10029
    port: 10029
  - appProtocol: tcp
    name: worker-10030
    port: 10030
  - appProtocol: tcp
    name: worker-10031
    port: 10031
  - appProtocol: tcp
    name: worker-10032
    port: 10032
  - appProtocol: tcp
    name: worker-10033
    port: 10033
  - appProtocol: tcp
    name: worker-10034
    port: 10034
  - appProtocol: tcp
    name: worker-10035
    port: 10035
  - appProtocol: tcp
    name: worker-10036
    port: 10036
  - appProtocol: tcp
    name: worker-10037
    port: 10037
  - appProtocol: tcp
    name: worker-10038
    port: 10038
  - appProtocol: tcp
    name: worker-10039
    port: 10039
  - appProtocol: tcp
    name: worker-10040
    port: 10040
  - appProtocol: tcp
    name: worker-10041
    port: 10041
  - appProtocol: tcp
    name: worker-10042
    port: 10042
  - appProtocol: tcp
    name: worker-10043
    port: 10043
  - appProtocol: tcp
    name: worker-10044
    port: 10044
  - appProtocol: tcp
    name: worker-10045
    port: 10045
  - appProtocol: tcp
    name: worker-10046
    port: 10046
  - appProtocol: tcp
    name: worker-10047
    port: 10047
  - appProtocol: tcp
    name: worker-10048
    port: 10048
  - appProtocol: tcp
    name: worker-10049
    port: 10049
  - appProtocol: tcp
    name: worker-10050
    port: 10050
  - appProtocol: tcp
    name: worker-10051
    port: 10051
  - appProtocol: tcp
    name: worker-10052
    port: 10052
  - appProtocol: tcp
    name: worker-10053
    port: 10053
  - appProtocol: tcp
    name: worker-10054
    port: 10054
  - appProtocol: tcp
    name: worker-10055
    port: 10055
  - appProtocol: tcp
    name: worker-10056
    port: 10056
  - appProtocol: tcp
    name: worker-10057
    port: 10057
  - appProtocol: tcp
    name: worker-10058
    port: 10058
  - appProtocol: tcp
    name: worker-10059
    port: 10059
  - appProtocol: tcp
    name: worker-10060
    port: 10060
  - appProtocol: tcp
    name: worker-10061
    port: 10061
  - appProtocol: tcp
    name: worker-10062
    port: 10062
  - appProtocol: tcp
    name: worker-10063
    port: 10063
  - appProtocol: tcp
    name: worker-10064
    port: 10064
  - appProtocol: tcp
    name: worker-10065
    port: 10065
  - appProtocol: tcp
    name: worker-10066
    port: 10066
  - appProtocol: tcp
    name: worker-10067
    port: 10067
  - appProtocol: tcp
    name: worker-10068
    port: 10068
  - appProtocol: tcp
    name: worker-10069
    port: 10069
  - appProtocol: tcp
    name: worker-10070
    port: 10070
  - appProtocol: tcp
    name: worker-10071
    port: 10071
  - appProtocol: tcp
    name: worker-10072
    port: 10072
  - appProtocol: tcp
    name: worker-10073
    port: 10073
  - appProtocol: tcp
    name: worker-10074
    port: 10074
  - appProtocol: tcp
    name: worker-10075
    port: 10075
  - appProtocol: tcp
    name: worker-10076
    port: 10076
  - appProtocol: tcp
    name: worker-10077
    port: 10077
  - appProtocol: tcp
    name: worker-10078
    port: 10078
  - appProtocol: tcp
    name: worker-10079
    port: 10079
  - appProtocol: tcp
    name: worker-10080
    port: 10080
  - appProtocol: tcp
    name: worker-10081
    port: 10081
  - appProtocol: tcp
    name: worker-10082
    port: 10082
  - appProtocol: tcp
    name: worker-10083
    port: 10083
  - appProtocol: tcp
    name: worker-10084
    port: 10084
  - appProtocol: tcp
    name: worker-10085
    port: 10085
  - appProtocol: tcp
    name: worker-10086
    port: 10086
  - appProtocol: tcp
    name: worker-10087
    port: 10087
  - appProtocol: tcp
    name: worker-10088
    port: 10088
  - appProtocol: tcp
    name: worker-10089
    port: 10089
  - appProtocol: tcp
    name: worker-10090
    port: 10090
  - appProtocol: tcp
    name: worker-10091
    port: 10091
  - appProtocol: tcp
    name: worker-10092
    port: 10092
  - appProtocol: tcp
    name: worker-10093
    port: 10093
  - appProtocol: tcp
    name: worker-10094
    port: 10094
  - appProtocol: tcp
    name: worker-10095
    port: 10095
  - appProtocol: tcp
    name: worker-10096
    port: 10096
  - appProtocol: tcp
    name: worker-10097
    port: 10097
  - appProtocol: tcp
    name: worker-10098
    port: 10098
  - appProtocol: tcp
    name: worker-10099
    port: 10099
  - appProtocol: tcp
    name: worker-10100
    port: 10100
  - appProtocol: tcp
    name: worker-10101
    port: 10101
  - appProtocol: tcp
    name: autoscaler-metrics-44217
    port: 44217
  - appProtocol: tcp
    name: dashboard-metrics-44227
    port: 44227
  - appProtocol: tcp
    name: agent-http-52365
    port: 52365
  publishNotReadyAddresses: true
  selector:
    raygate.fn/created-at: runtime
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/runtime
  labels:
    app.kubernetes.io/managed-by: raygate
  name: runtime-0-head
  namespace: team-a
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: serve-8000
    port: 8000
  - appProtocol: tcp
    name: dashboard-8265
    port: 8265
  - appProtocol: tcp
    name: client-10001
    port: 10001
  publishNotReadyAddresses: true
  selector:
    ray.io/node-type: head
    raygate.fn/created-at: runtime
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
  labels:
    app.kubernetes.io/managed-by: raygate
  name: raygate.team-a.clusters
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: '!("raygate.fn/managed-by" in object.metadata.?annotations.orValue({})
      || object.spec.headGroupSpec.template.?metadata.?labels.orValue({}).exists(key,
      key.startsWith("raygate.fn/ray")))'
    name: not-rendered
  - expression: request.operation == "CREATE" || "raygate.fn/created-at" in oldObject.spec.headGroupSpec.template.?metadata.?labels.orValue({})
    name: new-or-ours
  - expression: object.metadata.?annotations.orValue({})[?"raygate.fn/skip"].orValue("")
      != "true"
    name: not-skipped
  matchConstraints:
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: team-a
    objectSelector: {}
    resourceRules:
    - apiGroups:
      - ray.io
      apiVersions:
      - '*'
      operations:
      - CREATE
      - UPDATE
      resources:
      - rayclusters
  validations:
  - expression: variables.parts.all(part, part.?template.?metadata.?labels[?"raygate.fn/created-at"].orValue("")
      == "runtime")
    message: 'raygate: template.metadata.labels[raygate.fn/created-at] would leave
      Ray''s ports unguarded. Remove it from each group'
  - expression: variables.parts.all(part, part.?template.?spec.?hostNetwork.orValue(false)
      == false)
    message: 'raygate: template.spec.hostNetwork would leave Ray''s ports unguarded.
      Remove it from each group'
  - expression: variables.parts.all(part, part.?template.?metadata.?labels[?"sidecar.istio.io/inject"].orValue("true")
      == "true")
    message: 'raygate: template.metadata.labels[sidecar.istio.io/inject] would leave
      Ray''s ports unguarded. Remove it from each group'
  - expression: variables.parts.all(part, part.?template.?metadata.?annotations[?"sidecar.istio.io/inject"].orValue("true")
      == "true")
    message: 'raygate: template.metadata.annotations[sidecar.istio.io/inject] would
      leave Ray''s ports unguarded. Remove it from each group'
  - expression: variables.parts.all(part, part.?template.?metadata.?annotations[?"traffic.sidecar.istio.io/includeInboundPorts"].orValue("*")
      == "*")
    message: 'raygate: template.metadata.annotations[traffic.sidecar.istio.io/includeInboundPorts]
      would leave Ray''s ports unguarded. Remove it from each group'
  - expression: variables.parts.all(part, part.?template.?metadata.?annotations[?"traffic.sidecar.istio.io/excludeInboundPorts"].orValue("")
      == "")
    message: 'raygate: template.metadata.annotations[traffic.sidecar.istio.io/excludeInboundPorts]
      would leave Ray''s ports unguarded. Remove it from each group'
  - expression: variables.parts.all(part, part.?template.?metadata.?annotations[?"sidecar.istio.io/interceptionMode"].orValue("REDIRECT")
      == "REDIRECT")
    message: 'raygate: template.metadata.annotations[sidecar.istio.io/interceptionMode]
      would leave Ray''s ports unguarded. Remove it from each group'
  variables:
  - expression: '[dyn(object.spec.headGroupSpec)] + dyn(object.spec.?workerGroupSpecs.orValue([]))'
    name: parts
  - expression: 'variables.parts.transformList(i, part, i == 0 ? "/spec/headGroupSpec"
      : "/spec/workerGroupSpecs/" + string(i - 1))'
    name: paths
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
  labels:
    app.kubernetes.io/managed-by: raygate
  name: raygate.team-a.clusters
spec:
  matchResources:
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: team-a
  policyName: raygate.team-a.clusters
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata:
  annotations:
    raygate.fn/admitted-as: '{"metadata":{"generateName":"runtime","namespace":"team-a"},"spec":{"headGroupSpec":{"template":{"spec":{"containers":[{"ports":[{"name":"gcs-server","containerPort":6379},{"name":"dashboard","containerPort":8265},{"name":"client","containerPort":10001},{"name":"serve","containerPort":8000}]}],"serviceAccountName":"default-editor"},"metadata":{"labels":{"raygate.fn/created-at":"runtime","sidecar.istio.io/inject":"true"},"annotations":{"sidecar.istio.io/nativeSidecar":"true"}}},"rayStartParams":{"node-manager-port":"6380","object-manager-port":"6381","runtime-env-agent-port":"6382","dashboard-agent-grpc-port":"6383","dashboard-agent-listen-port":"52365","metrics-export-port":"8080","min-worker-port":"10002","max-worker-port":"10101"}},"workerGroupSpecs":[{"groupName":"workers","rayStartParams":{"num-cpus":"40","node-manager-port":"6380","object-manager-port":"6381","runtime-env-agent-port":"6382","dashboard-agent-grpc-port":"6383","dashboard-agent-listen-port":"52365","metrics-export-port":"8080","min-worker-port":"10002","max-worker-port":"10101"},"template":{"spec":{"containers":[{}],"serviceAccountName":"default-editor"},"metadata":{"labels":{"raygate.fn/created-at":"runtime","sidecar.istio.io/inject":"true"},"annotations":{"sidecar.istio.io/nativeSidecar":"true"}}}}],"submitterPodTemplate":{"spec":{"restartPolicy":"Never","containers":[{}],"serviceAccountName":"default-editor"},"metadata":{"labels":{"sidecar.istio.io/inject":"true"},"annotations":{"sidecar.istio.io/nativeSidecar":"true"}}}}}'
    raygate.fn/generated-by: ray-access
  labels:
    app.kubernetes.io/managed-by: raygate
  name: raygate.team-a.clusters
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: '!("raygate.fn/managed-by" in object.metadata.?annotations.orValue({})
      || object.spec.headGroupSpec.template.?metadata.?labels.orValue({}).exists(key,
      key.startsWith("raygate.fn/ray")))'
    name: not-rendered
  - expression: request.operation == "CREATE" || "raygate.fn/created-at" in oldObject.spec.headGroupSpec.template.?metadata.?labels.orValue({})
    name: new-or-ours
  - expression: object.metadata.?annotations.orValue({})[?"raygate.fn/skip"].orValue("")
      != "true"
    name: not-skipped
  matchConstraints:
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: team-a
    objectSelector: {}
    resourceRules:
    - apiGroups:
      - ray.io
      apiVersions:
      - '*'
      operations:
      - CREATE
      - UPDATE
      resources:
      - rayclusters
  mutations:
  - jsonPatch:
      expression: |
        variables.parts.transformList(i, part, !part.?template.?metadata.hasValue(), JSONPatch{op: "add", path: variables.paths[i] + "/template/metadata", value: {}}) +
        variables.parts.transformList(i, part, !part.?template.?metadata.?labels.hasValue(), JSONPatch{op: "add", path: variables.paths[i] + "/template/metadata/labels", value: {}}) +
        variables.parts.transformList(i, part, !part.?template.?metadata.?labels[?"raygate.fn/created-at"].hasValue(), JSONPatch{op: "add", path: variables.paths[i] + "/template/metadata/labels/raygate.fn~1created-at", value: "runtime"}) +
        variables.parts.transformList(i, part, part.?template.?spec.?serviceAccountName.orValue("") == "" && part.?template.?spec.?serviceAccount.orValue("") == "", JSONPatch{op: "add", path: variables.paths[i] + "/template/spec/serviceAccountName", value: "default-editor"}) +
        variables.parts.transformList(i, part, !part.?rayStartParams.hasValue(), JSONPatch{op: "add", path: variables.paths[i] + "/rayStartParams", value: {}}) +
        variables.parts.transformList(i, part, !part.?rayStartParams[?"node-manager-port"].hasValue(), JSONPatch{op: "add", path: variables.paths[i] + "/rayStartParams/node-manager-port", value: "6380"}) +
        variables.parts.transformList(i, part, !part.?rayStartParams[?"object-manager-port"].hasValue(), JSONPatch{op: "add", path: variables.paths[i] + "/rayStartParams/object-manager-port", value: "6381"}) +
        variables.parts.transformList(i, part, !part.?rayStartParams[?"runtime-env-agent-port"].hasValue(), JSONPatch{op: "add", path: variables.paths[i] + "/rayStartParams/runtime-env-agent-port", value: "6382"}) +
        variables.parts.transformList(i, part, !part.?rayStartParams[?"dashboard-agent-grpc-port"].hasValue(), JSONPatch{op: "add", path: variables.paths[i] + "/rayStartParams/dashboard-agent-grpc-port", value: "6383"}) +
        variables.parts.transformList(i, part, !part.?rayStartParams[?"dashboard-agent-listen-port"].hasValue(), JSONPatch{op: "add", path: variables.paths[i] + "/rayStartParams/dashboard-agent-listen-port", value: "52365"}) +
        variables.parts.transformList(i, part, !part.?rayStartParams[?"metrics-export-port"].hasValue(), JSONPatch{op: "add", path: variables.paths[i] + "/rayStartParams/metrics-export-port", value: "8080"}) +
        variables.parts.transformList(i, part, !part.?rayStartParams[?"min-worker-port"].hasValue(), JSONPatch{op: "add", path: variables.paths[i] + "/rayStartParams/min-worker-port", value: "10002"}) +
        variables.parts.transformList(i, part, !part.?rayStartParams[?"max-worker-port"].hasValue(), JSONPatch{op: "add", path: variables.paths[i] + "/rayStartParams/max-worker-port", value: "10101"}) +
        variables.parts.transformList(i, part, !part.?template.?metadata.?labels[?"sidecar.istio.io/inject"].hasValue() && part.?template.?metadata.?annotations[?"sidecar.istio.io/inject"].orValue("true") == "true", JSONPatch{op: "add", path: variables.paths[i] + "/template/metadata/labels/sidecar.istio.io~1inject", value: "true"}) +
        variables.parts.transformList(i, part, !part.?template.?metadata.?annotations.hasValue(), JSONPatch{op: "add", path: variables.paths[i] + "/template/metadata/annotations", value: {}}) +
        variables.parts.transformList(i, part, !part.?template.?metadata.?annotations[?"sidecar.istio.io/nativeSidecar"].hasValue(), JSONPatch{op: "add", path: variables.paths[i] + "/template/metadata/annotations/sidecar.istio.io~1nativeSidecar", value: "true"})
    patchType: JSONPatch
  reinvocationPolicy: IfNeeded
  variables:
  - expression: '[dyn(object.spec.headGroupSpec)] + dyn(object.spec.?workerGroupSpecs.orValue([]))'
    name: parts
  - expression: 'variables.parts.transformList(i, part, i == 0 ? "/spec/headGroupSpec"
      : "/spec/workerGroupSpecs/" + string(i - 1))'
    name: paths
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
  labels:
    app.kubernetes.io/managed-by: raygate
  name: raygate.team-a.submitters
spec:
  failurePolicy: Fail
  matchConstraints:
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: team-a
    objectSelector:
      matchLabels:
        ray.io/originated-from-crd: RayJob
    resourceRules:
    - apiGroups:
      - batch
      apiVersions:
      - v1
      operations:
      - CREATE
      resources:
      - jobs
  mutations:
  - jsonPatch:
      expression: |
        variables.parts.transformList(i, part, !part.?template.?metadata.hasValue(), JSONPatch{op: "add", path: variables.paths[i] + "/template/metadata", value: {}}) +
        variables.parts.transformList(i, part, !part.?template.?metadata.?labels.hasValue(), JSONPatch{op: "add", path: variables.paths[i] + "/template/metadata/labels", value: {}}) +
        variables.parts.transformList(i, part, !part.?template.?metadata.?labels[?"sidecar.istio.io/inject"].hasValue() && part.?template.?metadata.?annotations[?"sidecar.istio.io/inject"].orValue("true") == "true", JSONPatch{op: "add", path: variables.paths[i] + "/template/metadata/labels/sidecar.istio.io~1inject", value: "true"}) +
        variables.parts.transformList(i, part, !part.?template.?metadata.?annotations.hasValue(), JSONPatch{op: "add", path: variables.paths[i] + "/template/metadata/annotations", value: {}}) +
        variables.parts.transformList(i, part, !part.?template.?metadata.?annotations[?"sidecar.istio.io/nativeSidecar"].hasValue(), JSONPatch{op: "add", path: variables.paths[i] + "/template/metadata/annotations/sidecar.istio.io~1nativeSidecar", value: "true"}) +
        variables.parts.transformList(i, part, part.?template.?spec.?serviceAccountName.orValue("") == "" && part.?template.?spec.?serviceAccount.orValue("") == "", JSONPatch{op: "add", path: variables.paths[i] + "/template/spec/serviceAccountName", value: "default-editor"})
    patchType: JSONPatch
  reinvocationPolicy: IfNeeded
  variables:
  - expression: '[dyn(object.spec)]'
    name: parts
  - expression: '["/spec"]'
    name: paths
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
  labels:
    app.kubernetes.io/managed-by: raygate
  name: raygate.team-a.clusters
spec:
  matchResources:
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: team-a
  policyName: raygate.team-a.clusters
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
  labels:
    app.kubernetes.io/managed-by: raygate
  name: raygate.team-a.submitters
spec:
  matchResources:
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: team-a
  policyName: raygate.team-a.submitters
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-fabric-mtls
  namespace: team-a
spec:
  host: demo-fabric
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-head-svc-mtls
  namespace: team-a
spec:
  host: demo-head-svc
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/runtime
  labels:
    app.kubernetes.io/managed-by: raygate
  name: runtime-0-fabric-mtls
  namespace: team-a
spec:
  host: runtime-0-fabric
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/runtime
  labels:
    app.kubernetes.io/managed-by: raygate
  name: runtime-0-head-mtls
  namespace: team-a
spec:
  host: runtime-0-head
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: team-a
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-ray
  namespace: team-a
spec:
  gateways:
  - kubeflow/kubeflow-gateway
  hosts:
  - '*'
  http:
  - match:
    - uri:
        exact: /ray/team-a/demo
    redirect:
      uri: /ray/team-a/demo/
  - headers:
      request:
        remove:
        - authorization
    match:
    - uri:
        prefix: /ray/team-a/demo/
    rewrite:
      uri: /
    route:
    - destination:
        host: demo-dashboard
        port:
          number: 8265
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/runtime
    raygate.fn/generated-in: team-a
  labels:
    app.kubernetes.io/managed-by: raygate
  name: runtime-ray
  namespace: team-a
spec:
  gateways:
  - kubeflow/kubeflow-gateway
  hosts:
  - '*'
  http:
  - match:
    - uri:
        exact: /ray/team-a/runtime
    redirect:
      uri: /ray/team-a/runtime/
  - headers:
      request:
        remove:
        - authorization
    match:
    - uri:
        prefix: /ray/team-a/runtime/
    rewrite:
      uri: /
    route:
    - destination:
        host: runtime-0-dashboard
        port:
          number: 8265
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-ray
  namespace: team-a
spec:
  configPatches:
  - applyTo: HTTP_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.http_connection_manager
            subFilter:
              name: envoy.filters.http.router
        portNumber: 8265
    patch:
      operation: INSERT_BEFORE
      value:
        name: raygate.login
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
          default_source_code:
            inline_string: |
              function envoy_on_request(request)
                local tls, headers, kept = request:streamInfo():downstreamSslConnection(), request:headers(), {}
                if not (tls and table.concat(tls:uriSanPeerCertificate()):find('/istio-system/sa/istio-ingressgateway-service-account', 1, true)) then return end
                for index = 0, headers:getNumValues('cookie') - 1 do
                  for cookie in headers:getAtIndex('cookie', index):gmatch('[^;%s][^;]*') do
                    if not cookie:find('^oauth2_proxy_kubeflow_?%d*%s*=') then table.insert(kept, cookie) end
                  end
                end
                headers:remove('cookie') headers:remove('authorization')
                if #kept > 0 then headers:add('cookie', table.concat(kept, '; ')) end
              end
  workloadSelector:
    labels:
      ray.io/cluster: demo
      ray.io/node-type: head
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/runtime
  labels:
    app.kubernetes.io/managed-by: raygate
  name: runtime-ray
  namespace: team-a
spec:
  configPatches:
  - applyTo: HTTP_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.http_connection_manager
            subFilter:
              name: envoy.filters.http.router
        portNumber: 8265
    patch:
      operation: INSERT_BEFORE
      value:
        name: raygate.login
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
          default_source_code:
            inline_string: |
              function envoy_on_request(request)
                local tls, headers, kept = request:streamInfo():downstreamSslConnection(), request:headers(), {}
                if not (tls and table.concat(tls:uriSanPeerCertificate()):find('/istio-system/sa/istio-ingressgateway-service-account', 1, true)) then return end
                for index = 0, headers:getNumValues('cookie') - 1 do
                  for cookie in headers:getAtIndex('cookie', index):gmatch('[^;%s][^;]*') do
                    if not cookie:find('^oauth2_proxy_kubeflow_?%d*%s*=') then table.insert(kept, cookie) end
                  end
                end
                headers:remove('cookie') headers:remove('authorization')
                if #kept > 0 then headers:add('cookie', table.concat(kept, '; ')) end
              end
  workloadSelector:
    labels:
      ray.io/node-type: head
      raygate.fn/created-at: runtime
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    kubernetes.io/ingress.class: istio
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: team-a
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-ray
  namespace: team-a
spec:
  rules:
  - host: demo.team-a.ray.localhost
    http:
      paths:
      - backend:
          service:
            name: demo-dashboard
            port:
              number: 8265
        path: /
        pathType: Prefix
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  annotations:
    raygate.fn/inserted: |
      {"format":2}
      {"set":{"serviceAccountName":"default-editor"},"at":["headGroupSpec/template/spec","workerGroupSpecs/0=cpu/template/spec"]}
      {"set":{"node-manager-port":"6380","object-manager-port":"6381","runtime-env-agent-port":"6382","dashboard-agent-grpc-port":"6383","dashboard-agent-listen-port":"52365","metrics-export-port":"8080","min-worker-port":"10002","node-ip-address":"$(echo $RAYGATE_POD_IP|sed 's/::$/::0/;s/[.:]/-/g').$RAYGATE_SERVICE.$RAYGATE_POD_NAMESPACE.svc.cluster.local"},
       "at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"set":{"max-worker-port":"10051"},
       "at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"set":{"sidecar.istio.io/inject":"true"},"at":["headGroupSpec/template/+metadata/+labels","workerGroupSpecs/0=cpu/template/+metadata/+labels"]}
      {"set":{"sidecar.istio.io/nativeSidecar":"true"},"at":["headGroupSpec/template/+metadata/+annotations","workerGroupSpecs/0=cpu/template/+metadata/+annotations"]}
      {"add":[{"name":"RAYGATE_POD_IP","valueFrom":{"fieldRef":{"fieldPath":"status.podIP"}}},{"name":"RAYGATE_POD_NAMESPACE","valueFrom":{"fieldRef":{"fieldPath":"metadata.namespace"}}},{"name":"RAYGATE_SERVICE","value":"demo-fabric"}],
       "at":["headGroupSpec/template/spec/containers/0=ray-head/+env","workerGroupSpecs/0=cpu/template/spec/containers/0=ray-worker/+env"]}
    raygate.fn/managed-by: ray-access
  name: demo
  namespace: team-a
spec:
  headGroupSpec:
    rayStartParams:
      dashboard-agent-grpc-port: "6383"
      dashboard-agent-listen-port: "52365"
      max-worker-port: "10051"
      metrics-export-port: "8080"
      min-worker-port: "10002"
      node-ip-address: $(echo $RAYGATE_POD_IP|sed 's/::$/::0/;s/[.:]/-/g').$RAYGATE_SERVICE.$RAYGATE_POD_NAMESPACE.svc.cluster.local
      node-manager-port: "6380"
      num-cpus: "0"
      object-manager-port: "6381"
      runtime-env-agent-port: "6382"
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - env:
          - name: RAYGATE_POD_IP
            valueFrom:
              fieldRef:
                fieldPath: status.podIP
          - name: RAYGATE_POD_NAMESPACE
            valueFrom:
              fieldRef:
                fieldPath: metadata.namespace
          - name: RAYGATE_SERVICE
            value: demo-fabric
          image: rayproject/ray:2.52.0
          name: ray-head
          resources:
            limits:
              cpu: "1"
              memory: 2Gi
        serviceAccountName: default-editor
  rayVersion: 2.52.0
  workerGroupSpecs:
  - groupName: cpu
    maxReplicas: 4
    minReplicas: 0
    rayStartParams:
      dashboard-agent-grpc-port: "6383"
      dashboard-agent-listen-port: "52365"
      max-worker-port: "10051"
      metrics-export-port: "8080"
      min-worker-port: "10002"
      node-ip-address: $(echo $RAYGATE_POD_IP|sed 's/::$/::0/;s/[.:]/-/g').$RAYGATE_SERVICE.$RAYGATE_POD_NAMESPACE.svc.cluster.local
      node-manager-port: "6380"
      object-manager-port: "6381"
      runtime-env-agent-port: "6382"
    replicas: 2
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - env:
          - name: RAYGATE_POD_IP
            valueFrom:
              fieldRef:
                fieldPath: status.podIP
          - name: RAYGATE_POD_NAMESPACE
            valueFrom:
              fieldRef:
                fieldPath: metadata.namespace
          - name: RAYGATE_SERVICE
            value: demo-fabric
          image: rayproject/ray:2.52.0
          name: ray-worker
          resources:
            limits:
              cpu: "4"
              memory: 8Gi
        serviceAccountName: default-editor
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-ray
  namespace: team-a
spec:
  action: ALLOW
  rules:
  - from:
    - source:
        serviceAccounts:
        - default-editor
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/runtime
  labels:
    app.kubernetes.io/managed-by: raygate
  name: runtime-ray
  namespace: team-a
spec:
  action: ALLOW
  rules:
  - from:
    - source:
        serviceAccounts:
        - default-editor
  - from:
    - source:
        principals:
        - cluster.local/ns/kubeflow/sa/kuberay-operator
    to:
    - operation:
        ports:
        - "8000"
  - from:
    - source:
        principals:
        - cluster.local/ns/kubeflow/sa/kuberay-operator
    to:
    - operation:
        ports:
        - "8265"
  selector:
    matchLabels:
      raygate.fn/created-at: runtime
