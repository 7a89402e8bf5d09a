apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-with: Service/demo-dashboard,demo-groups AuthorizationPolicy/demo-ray,demo-ray-paths
      DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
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
  name: demo-groups
  namespace: team-a
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: gcs-server-6379
    port: 6379
  - appProtocol: http
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: dashboard-8265
    port: 8265
  - appProtocol: tcp
    name: client-10001
    port: 10001
  - appProtocol: tcp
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
    raygate.fn/generated-with: Service/runtime-0-dashboard,runtime-0-groups,runtime-0-proxies,runtime-0-head
      AuthorizationPolicy/runtime-ray,runtime-ray-paths DestinationRule/runtime-0-groups-mtls,runtime-0-head-mtls,runtime-0-proxies-mtls,runtime-peers,runtime-peers-inbound,runtime-0-groups-mtls-peers,runtime-ray
      ServiceEntry/runtime-peers EnvoyFilter/runtime-peers,runtime-peers-bounded,runtime-peers-inbound,runtime-ray,istio-system:team-a.runtime-ray-clusters-bb51f543
      VirtualService/runtime-ray MutatingAdmissionPolicy/:raygate.team-a.clusters,:raygate.team-a.submitters
      MutatingAdmissionPolicyBinding/:raygate.team-a.clusters,:raygate.team-a.submitters
      ValidatingAdmissionPolicy/:raygate.team-a.clusters ValidatingAdmissionPolicyBinding/:raygate.team-a.clusters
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
  name: runtime-0-groups
  namespace: team-a
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: gcs-server-6379
    port: 6379
  - appProtocol: http
    name: serve-8000
    port: 8000
  - appProtocol: http
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: dashboard-8265
    port: 8265
  - appProtocol: tcp
    name: client-10001
    port: 10001
  - appProtocol: tcp
    name: extra-11211
    port: 11211
  - appProtocol: tcp
    name: extra-11434
    port: 11434
  - appProtocol: tcp
    name: extra-15010
    port: 15010
  - appProtocol: tcp
    name: extra-15014
    port: 15014
  - appProtocol: tcp
    name: extra-19530
    port: 19530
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
  name: runtime-0-proxies
  namespace: team-a
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: serve-8000
    port: 8000
  publishNotReadyAddresses: true
  selector:
    raygate.fn/created-at: runtime
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  annotations:
    raygate.fn/admitted-as: '{"metadata":{"generateName":"runtime","namespace":"team-a"},"spec":{"enableInTreeAutoscaling":true,"headGroupSpec":{"template":{"spec":{"containers":[{"ports":[{"name":"gcs-server","containerPort":6379},{"name":"dashboard","containerPort":8265},{"name":"client","containerPort":10001},{"name":"serve","containerPort":8000}],"env":[{"name":"RAY_AUTH_MODE","value":"disabled"}]}],"serviceAccountName":"default-editor","securityContext":{"sysctls":[{"name":"net.ipv4.ip_local_port_range","value":"33061
      44216"}]}},"metadata":{"labels":{"raygate.fn/created-at":"runtime","sidecar.istio.io/inject":"true","raygate.fn/peer":"true"},"annotations":{"sidecar.istio.io/nativeSidecar":"true"}}},"rayStartParams":{"min-worker-port":"0","max-worker-port":"0"}},"workerGroupSpecs":[{"groupName":"workers","template":{"spec":{"containers":[{"env":[{"name":"RAY_AUTH_MODE","value":"disabled"}]}],"serviceAccountName":"default-editor","securityContext":{"sysctls":[{"name":"net.ipv4.ip_local_port_range","value":"33061
      44216"}]}},"metadata":{"labels":{"raygate.fn/created-at":"runtime","sidecar.istio.io/inject":"true","raygate.fn/peer":"true"},"annotations":{"sidecar.istio.io/nativeSidecar":"true"}}},"rayStartParams":{"min-worker-port":"0","max-worker-port":"0"}}],"submitterPodTemplate":{"spec":{"restartPolicy":"Never","containers":[{"env":[{"name":"RAY_AUTH_MODE","value":"disabled"}]}],"serviceAccountName":"default-editor"},"metadata":{"labels":{"sidecar.istio.io/inject":"true"},"annotations":{"sidecar.istio.io/nativeSidecar":"true"}}},"autoscalerOptions":{"env":[{"name":"RAY_AUTH_MODE","value":"disabled"}]}}}'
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
        variables.parts.transformList(i, part, !(part.?rayStartParams[?"min-worker-port"].hasValue() || part.?rayStartParams[?"max-worker-port"].hasValue() || part.?rayStartParams[?"worker-port-list"].hasValue()), JSONPatch{op: "add", path: variables.paths[i] + "/rayStartParams/min-worker-port", value: "0"}) +
        variables.parts.transformList(i, part, !(part.?rayStartParams[?"min-worker-port"].hasValue() || part.?rayStartParams[?"max-worker-port"].hasValue() || part.?rayStartParams[?"worker-port-list"].hasValue()), JSONPatch{op: "add", path: variables.paths[i] + "/rayStartParams/max-worker-port", value: "0"}) +
        variables.parts.transformList(i, part, !part.?template.?spec.?securityContext.hasValue(), JSONPatch{op: "add", path: variables.paths[i] + "/template/spec/securityContext", value: {}}) +
        variables.parts.transformList(i, part, !part.?template.?spec.?securityContext.?sysctls.hasValue(), JSONPatch{op: "add", path: variables.paths[i] + "/template/spec/securityContext/sysctls", value: []}) +
        variables.parts.transformList(i, part, !part.?template.?spec.?securityContext.?sysctls.orValue([]).exists(it, it.name == "net.ipv4.ip_local_reserved_ports") && !part.?template.?spec.?securityContext.?sysctls.orValue([]).exists(entry, entry.name == "net.ipv4.ip_local_port_range"), JSONPatch{op: "add", path: variables.paths[i] + "/template/spec/securityContext/sysctls/-", value: {"name":"net.ipv4.ip_local_port_range","value":"33061 44216"}}) +
        variables.parts.transformList(i, part, !part.?template.?metadata.?labels[?"sidecar.istio.io/inject"].hasValue() && part.?template.?metadata.?annotations[?"sidecar.istio.io/inject"].orValue("true") == "true", JSONPatch{op: "add", path: variables.paths[i] + "/template/metadata/labels/sidecar.istio.io~1inject", value: "true"}) +
        variables.parts.transformList(i, part, !part.?template.?metadata.?annotations.hasValue(), JSONPatch{op: "add", path: variables.paths[i] + "/template/metadata/annotations", value: {}}) +
        variables.parts.transformList(i, part, !part.?template.?metadata.?annotations[?"sidecar.istio.io/nativeSidecar"].hasValue(), JSONPatch{op: "add", path: variables.paths[i] + "/template/metadata/annotations/sidecar.istio.io~1nativeSidecar", value: "true"}) +
        variables.parts.transformList(i, part, [part.?template.?spec.?serviceAccountName.orValue(""), part.?template.?spec.?serviceAccount.orValue("")].all(name, name in ["", "default-editor"]) && !part.?template.?metadata.?labels[?"raygate.fn/peer"].hasValue(), JSONPatch{op: "add", path: variables.paths[i] + "/template/metadata/labels/raygate.fn~1peer", value: "true"}) +
        variables.parts.transformList(i, part, !part.?template.?spec.?containers[?0].?env.hasValue(), JSONPatch{op: "add", path: variables.paths[i] + "/template/spec/containers/0/env", value: []}) +
        variables.parts.transformList(i, part, variables.tokenOff && !part.?template.?spec.?containers[?0].?env.orValue([]).exists(entry, entry.name == "RAY_AUTH_MODE"), JSONPatch{op: "add", path: variables.paths[i] + "/template/spec/containers/0/env/-", value: {"name":"RAY_AUTH_MODE","value":"disabled"}}) +
        variables.parts.transformList(i, part, variables.bounded && !part.?template.?metadata.?labels[?"raygate.fn/worker-ports"].hasValue(), JSONPatch{op: "add", path: variables.paths[i] + "/template/metadata/labels/raygate.fn~1worker-ports", value: "bounded"}) +
        variables.scaled.transformList(i, part, !part.?autoscalerOptions.hasValue(), JSONPatch{op: "add", path: variables.scaledPaths[i] + "/autoscalerOptions", value: {}}) +
        variables.scaled.transformList(i, part, !part.?autoscalerOptions.?env.hasValue(), JSONPatch{op: "add", path: variables.scaledPaths[i] + "/autoscalerOptions/env", value: []}) +
        variables.scaled.transformList(i, part, variables.tokenOff && !part.?autoscalerOptions.?env.orValue([]).exists(entry, entry.name == "RAY_AUTH_MODE"), JSONPatch{op: "add", path: variables.scaledPaths[i] + "/autoscalerOptions/env/-", value: {"name":"RAY_AUTH_MODE","value":"disabled"}})
    patchType: JSONPatch
  reinvocationPolicy: IfNeeded
  variables:
  - expression: '[dyn(object.spec.headGroupSpec)] + dyn(object.spec.?workerGroupSpecs.orValue([]))'
    name: parts
  - expression: 'variables.parts.transformList(i, part, i == 0 ? "/spec/headGroupSpec"
      : "/spec/workerGroupSpecs/" + string(i - 1))'
    name: paths
  - expression: '[dyn(object.spec)].filter(spec, spec.?enableInTreeAutoscaling.orValue(false))'
    name: scaled
  - expression: '["/spec"]'
    name: scaledPaths
  - expression: variables.parts.map(part, part.template.spec.containers[0]).map(it,
      (dyn(it.?command.orValue([])) + dyn(it.?args.orValue([]))).map(word, string(word)).join("
      "))
    name: commands
  - expression: variables.parts.exists(i, part, (part.?rayStartParams[?"min-worker-port"].hasValue()
      || part.?rayStartParams[?"max-worker-port"].hasValue() || part.?rayStartParams[?"worker-port-list"].hasValue())
      && part.?rayStartParams[?"min-worker-port"].orValue("") != "0" || !variables.commands[i].contains("KUBERAY_GEN_RAY_START_CMD")
      && (variables.commands[i].contains("ray start") || object.?metadata.?annotations[?"ray.io/overwrite-container-cmd"].orValue("").lowerAscii()
      == "true" || part.template.?metadata.?annotations[?"ray.io/overwrite-container-cmd"].orValue("").lowerAscii()
      == "true"))
    name: bounded
  - expression: variables.parts[0].template.spec.containers[0].?env.orValue([]).exists(entry,
      entry.name == "RAY_AUTH_MODE" && entry.?value.orValue("").lowerAscii() == "disabled")
      || dyn(object.spec).?authOptions.?mode.orValue("") == "disabled" || dyn(object.spec).?authOptions.?mode.orValue("")
      != "token" && dyn(object.spec).?managedBy.orValue("ray.io/kuberay-operator")
      == "ray.io/kuberay-operator" && !variables.commands.exists(it, it.contains("RAY_AUTH_")
      || it.contains("auth_token")) && (variables.parts.map(part, part.template.spec.containers[0])
      + [dyn(object.spec).?autoscalerOptions.orValue({})]).all(it, it.?envFrom.orValue([]).size()
      == 0 && !it.?env.orValue([]).exists(entry, entry.name.startsWith("RAY_AUTH_")
      && entry.?value.orValue("").lowerAscii() != "disabled") && !it.?volumeMounts.orValue([]).exists(mount,
      mount.mountPath.contains("/.ray")))
    name: tokenOff
---
apiVersion: admissionregistration.k8s.io/v1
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
        variables.parts.transformList(i, part, part.?template.?spec.?serviceAccountName.orValue("") == "" && part.?template.?spec.?serviceAccount.orValue("") == "", JSONPatch{op: "add", path: variables.paths[i] + "/template/spec/serviceAccountName", value: "default-editor"}) +
        variables.parts.transformList(i, part, !part.?template.?spec.?containers[?0].?env.hasValue(), JSONPatch{op: "add", path: variables.paths[i] + "/template/spec/containers/0/env", value: []}) +
        variables.parts.transformList(i, part, variables.tokenOff && !part.?template.?spec.?containers[?0].?env.orValue([]).exists(entry, entry.name == "RAY_AUTH_MODE"), JSONPatch{op: "add", path: variables.paths[i] + "/template/spec/containers/0/env/-", value: {"name":"RAY_AUTH_MODE","value":"disabled"}})
    patchType: JSONPatch
  reinvocationPolicy: IfNeeded
  variables:
  - expression: '[dyn(object.spec)]'
    name: parts
  - expression: '["/spec"]'
    name: paths
  - expression: '[dyn(object.spec.template.spec.containers[0])].all(it, it.?envFrom.orValue([]).size()
      == 0 && !it.?env.orValue([]).exists(entry, entry.name.startsWith("RAY_AUTH_")
      && entry.?value.orValue("").lowerAscii() != "disabled") && !it.?volumeMounts.orValue([]).exists(mount,
      mount.mountPath.contains("/.ray")))'
    name: tokenOff
---
apiVersion: admissionregistration.k8s.io/v1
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
apiVersion: admissionregistration.k8s.io/v1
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
  - expression: '"raygate.fn/created-at" in object.spec.headGroupSpec.template.?metadata.?labels.orValue({})'
    name: mutated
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
  - expression: variables.parts.all(part, part.?template.?metadata.?labels[?"raygate.fn/created-at"].optMap(value,
      value == "runtime").orValue(true))
    message: 'raygate: template.metadata.labels[raygate.fn/created-at] would leave
      Ray''s ports unguarded. Remove it from each group'
  - expression: variables.parts.all(part, part.?template.?spec.?hostNetwork.optMap(value,
      value == false).orValue(true))
    message: 'raygate: template.spec.hostNetwork would leave Ray''s ports unguarded.
      Remove it from each group'
  - expression: variables.parts.all(part, part.?template.?metadata.?labels[?"sidecar.istio.io/inject"].optMap(value,
      value == "true").orValue(true))
    message: 'raygate: template.metadata.labels[sidecar.istio.io/inject] would leave
      Ray''s ports unguarded. Remove it from each group'
  - expression: variables.parts.all(part, part.?template.?metadata.?annotations[?"sidecar.istio.io/inject"].optMap(value,
      value == "true").orValue(true))
    message: 'raygate: template.metadata.annotations[sidecar.istio.io/inject] would
      leave Ray''s ports unguarded. Remove it from each group'
  - expression: variables.parts.all(part, part.?template.?metadata.?annotations[?"traffic.sidecar.istio.io/excludeInboundPorts"].optMap(value,
      value.trim() == "").orValue(true))
    message: 'raygate: template.metadata.annotations[traffic.sidecar.istio.io/excludeInboundPorts]
      would leave Ray''s ports unguarded. Remove it from each group'
  - expression: variables.parts.all(part, part.?template.?metadata.?annotations[?"traffic.sidecar.istio.io/includeInboundPorts"].optMap(value,
      value.trim() == "*").orValue(true))
    message: 'raygate: template.metadata.annotations[traffic.sidecar.istio.io/includeInboundPorts]
      would leave Ray''s ports unguarded. Remove it from each group'
  - expression: variables.parts.all(part, part.?template.?metadata.?annotations[?"sidecar.istio.io/interceptionMode"].optMap(value,
      value != "NONE").orValue(true))
    message: 'raygate: template.metadata.annotations[sidecar.istio.io/interceptionMode]
      would leave Ray''s ports unguarded. Remove it from each group'
  - expression: variables.parts.all(part, part.?template.?metadata.?annotations[?"proxy.istio.io/config"].optMap(value,
      !value.matches(r"interception|status_?[Pp]ort|\\|!!")).orValue(true))
    message: 'raygate: template.metadata.annotations[proxy.istio.io/config] would
      leave Ray''s ports unguarded. Remove it from each group'
  - expression: variables.parts.all(part, part.?template.?metadata.?annotations[?"traffic.sidecar.istio.io/excludeInterfaces"].optMap(value,
      !value.split(",").exists(name, name.trim() in ["eth0", "eth+"])).orValue(true))
    message: 'raygate: template.metadata.annotations[traffic.sidecar.istio.io/excludeInterfaces]
      would leave Ray''s ports unguarded. Remove it from each group'
  - expression: variables.parts.all(part, part.?template.?metadata.?annotations[?"traffic.sidecar.istio.io/kubevirtInterfaces"].optMap(value,
      !value.split(",").exists(name, name.trim() in ["eth0", "eth+"])).orValue(true))
    message: 'raygate: template.metadata.annotations[traffic.sidecar.istio.io/kubevirtInterfaces]
      would leave Ray''s ports unguarded. Remove it from each group'
  - expression: variables.parts.all(part, part.?template.?metadata.?annotations[?"istio.io/reroute-virtual-interfaces"].optMap(value,
      !value.split(",").exists(name, name.trim() in ["eth0", "eth+"])).orValue(true))
    message: 'raygate: template.metadata.annotations[istio.io/reroute-virtual-interfaces]
      would leave Ray''s ports unguarded. Remove it from each group'
  - expression: variables.parts.all(part, part.?template.?metadata.?annotations[?"inject.istio.io/templates"].optMap(value,
      value.split(",").exists(name, name.trim() == "sidecar")).orValue(true))
    message: 'raygate: template.metadata.annotations[inject.istio.io/templates] would
      leave Ray''s ports unguarded. Remove it from each group'
  - expression: variables.parts.all(part, part.?template.?metadata.?annotations[?"status.sidecar.istio.io/port"].optMap(value,
      value.trim() in ["0", "15020"]).orValue(true))
    message: 'raygate: template.metadata.annotations[status.sidecar.istio.io/port]
      would leave Ray''s ports unguarded. Remove it from each group'
  variables:
  - expression: '[dyn(object.spec.headGroupSpec)] + dyn(object.spec.?workerGroupSpecs.orValue([]))'
    name: parts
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
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-groups-mtls
  namespace: team-a
spec:
  host: demo-groups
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
  name: demo-groups-mtls-peers
  namespace: team-a
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 7b90d4c9.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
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
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-peers
  namespace: team-a
spec:
  host: peers.raygate.invalid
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
  name: demo-peers-inbound
  namespace: team-a
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 7b90d4c9.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/runtime
  labels:
    app.kubernetes.io/managed-by: raygate
  name: runtime-0-groups-mtls
  namespace: team-a
spec:
  host: runtime-0-groups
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
  name: runtime-0-groups-mtls-peers
  namespace: team-a
spec:
  host: runtime-0-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 2538fa0e.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      raygate.fn/created-at: runtime
      raygate.fn/peer: "true"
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
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/runtime
  labels:
    app.kubernetes.io/managed-by: raygate
  name: runtime-0-proxies-mtls
  namespace: team-a
spec:
  host: runtime-0-proxies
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
  name: runtime-peers
  namespace: team-a
spec:
  host: peers.raygate.invalid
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
  name: runtime-peers-inbound
  namespace: team-a
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 2538fa0e.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      raygate.fn/created-at: runtime
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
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
  exportTo:
  - istio-system
  host: '*-head-svc.team-a.svc.cluster.local'
  subsets:
  - labels:
      ray.io/node-type: head
      raygate.fn/created-at: runtime
    name: raygate-26db73d6
    trafficPolicy:
      tls:
        mode: ISTIO_MUTUAL
        subjectAltNames:
        - spiffe://cluster.local/ns/team-a/sa/default
---
apiVersion: networking.istio.io/v1
kind: ServiceEntry
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-peers
  namespace: team-a
spec:
  addresses:
  - 240.240.255.254
  exportTo:
  - .
  hosts:
  - peers.raygate.invalid
  location: MESH_INTERNAL
  ports:
  - name: tcp
    number: 1
    protocol: TCP
  resolution: NONE
---
apiVersion: networking.istio.io/v1
kind: ServiceEntry
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/runtime
  labels:
    app.kubernetes.io/managed-by: raygate
  name: runtime-peers
  namespace: team-a
spec:
  addresses:
  - 240.240.255.254
  exportTo:
  - .
  hosts:
  - peers.raygate.invalid
  location: MESH_INTERNAL
  ports:
  - name: tcp
    number: 1
    protocol: TCP
  resolution: NONE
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
        regex: /ray-clusters/team-a/[a-z][-a-z0-9]*
    name: raygate.ray-clusters.team-a.slash
    redirect:
      uri: /ray-clusters/team-a/
  - headers:
      request:
        remove:
        - authorization
    match:
    - uri:
        regex: /ray-clusters/team-a/[a-z][-a-z0-9]*/.*
    name: raygate.ray-clusters.team-a
    rewrite:
      uriRegexRewrite:
        match: ^/ray-clusters/team-a/[^/]+/?
        rewrite: /
    route:
    - destination:
        host: runtime-0-dashboard
        port:
          number: 8265
        subset: raygate-26db73d6
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/runtime
  labels:
    app.kubernetes.io/managed-by: raygate
  name: team-a.runtime-ray-clusters-bb51f543
  namespace: istio-system
spec:
  configPatches:
  - applyTo: HTTP_ROUTE
    match:
      context: GATEWAY
      routeConfiguration:
        vhost:
          route:
            name: raygate.ray-clusters.team-a.slash
    patch:
      operation: MERGE
      value:
        redirect:
          regex_rewrite:
            pattern:
              regex: ^(.*)$
            substitution: \1/
  - applyTo: HTTP_ROUTE
    match:
      context: GATEWAY
      routeConfiguration:
        vhost:
          route:
            name: raygate.ray-clusters.team-a
    patch:
      operation: MERGE
      value:
        route:
          inline_cluster_specifier_plugin:
            extension:
              name: raygate
              typed_config:
                '@type': type.googleapis.com/envoy.extensions.router.cluster_specifiers.lua.v3.LuaConfig
                default_cluster: none
                source_code:
                  inline_string: |
                    function envoy_on_route(route)
                      local name = route:headers():get(':path'):sub(22):match('^[a-z0-9-]+')
                      return 'outbound|8265|raygate-26db73d6|' .. name .. '-head-svc.team-a.svc.cluster.local'
                    end
            is_optional: true
  - applyTo: CLUSTER
    match:
      cluster:
        subset: raygate-26db73d6
      context: GATEWAY
    patch:
      operation: MERGE
      value:
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.UpstreamTlsContext
            common_tls_context:
              combined_validation_context:
                default_validation_context:
                  match_subject_alt_names:
                  - prefix: spiffe://cluster.local/ns/team-a/sa/
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-peers
  namespace: team-a
spec:
  configPatches:
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: ADD
      value:
        filters:
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: outbound|1||peers.raygate.invalid
            idle_timeout: 0s
            stat_prefix: raygate-peers
        name: raygate-peers
  - applyTo: LISTENER
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: MERGE
      value:
        filter_chain_matcher:
          matcher_list:
            matchers:
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: virtualOutbound-blackhole
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    exact: "15001"
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: raygate-peers
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    safe_regex:
                      google_re2: {}
                      regex: 8471|29500|3276[8-9]|327[7-9]\d|32[8-9]\d\d|330[0-5]\d|3306[1-9]|330[7-9]\d|33[1-9]\d\d|3[4-9]\d\d\d|4\d\d\d\d|5000[1-9]|5001[1-9]|500[2-4]\d|50050|5005[2-9]|5006\d|5007[1-4]|5007[6-9]|500[8-9]\d|50[1-9]\d\d|5[1-9]\d\d\d|60\d\d\d|61[0-5]\d\d|6160\d|6161[0-5]|6161[7-9]|616[2-9]\d|61[7-9]\d\d|6[2-9]\d\d\d
          on_no_match:
            action:
              name: chain
              typed_config:
                '@type': type.googleapis.com/google.protobuf.StringValue
                value: virtualOutbound-catchall-tcp
  - applyTo: NETWORK_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.tcp_proxy
    patch:
      operation: MERGE
      value:
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
          idle_timeout: 0s
  workloadSelector:
    labels:
      ray.io/cluster: demo
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-peers-inbound
  namespace: team-a
spec:
  configPatches:
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        listenerFilter: envoy.filters.listener.http_inspector
        name: virtualInbound
    patch:
      operation: REMOVE
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        name: envoy.filters.listener.http_inspector
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.listener.http_inspector.v3.HttpInspector
  - applyTo: CLUSTER
    match:
      context: SIDECAR_INBOUND
    patch:
      operation: ADD
      value:
        circuit_breakers:
          thresholds:
          - max_connections: 999999
            max_pending_requests: 999999
        connect_timeout: 10s
        lb_policy: CLUSTER_PROVIDED
        name: raygate-peers-inbound
        type: ORIGINAL_DST
        upstream_bind_config:
          extra_source_addresses:
          - address:
              address: ::6
              port_value: 0
          source_address:
            address: 127.0.0.6
            port_value: 0
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          server_names:
          - 7b90d4c9.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 6379
          server_names:
          - 7b90d4c9.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 52365
          server_names:
          - 7b90d4c9.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  workloadSelector:
    labels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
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
  name: runtime-peers
  namespace: team-a
spec:
  configPatches:
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: ADD
      value:
        filters:
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: outbound|1||peers.raygate.invalid
            idle_timeout: 0s
            stat_prefix: raygate-peers
        name: raygate-peers
  - applyTo: LISTENER
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: MERGE
      value:
        filter_chain_matcher:
          matcher_list:
            matchers:
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: virtualOutbound-blackhole
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    exact: "15001"
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: raygate-peers
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    safe_regex:
                      google_re2: {}
                      regex: 847[1-9]|848[0-2]|29500|3276[8-9]|327[7-9]\d|32[8-9]\d\d|330[0-5]\d|3306[1-9]|330[7-9]\d|33[1-9]\d\d|3[4-9]\d\d\d|4\d\d\d\d|5000[1-9]|5001[1-9]|500[2-4]\d|50050|5005[2-9]|5006\d|5007[1-4]|5007[6-9]|500[8-9]\d|50[1-9]\d\d|5[1-9]\d\d\d|60\d\d\d|61[0-5]\d\d|6160\d|6161[0-5]|6161[7-9]|616[2-9]\d|61[7-9]\d\d|6[2-9]\d\d\d
          on_no_match:
            action:
              name: chain
              typed_config:
                '@type': type.googleapis.com/google.protobuf.StringValue
                value: virtualOutbound-catchall-tcp
  - applyTo: NETWORK_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.tcp_proxy
    patch:
      operation: MERGE
      value:
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
          idle_timeout: 0s
  workloadSelector:
    labels:
      raygate.fn/created-at: runtime
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/runtime
  labels:
    app.kubernetes.io/managed-by: raygate
  name: runtime-peers-bounded
  namespace: team-a
spec:
  configPatches:
  - applyTo: LISTENER
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: MERGE
      value:
        filter_chain_matcher:
          matcher_list:
            matchers:
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: raygate-peers
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    safe_regex:
                      google_re2: {}
                      regex: 1000[2-9]|100[1-9]\d|10[1-9]\d\d|11[0-1]\d\d|1120\d|11210|1121[2-9]|112[2-9]\d|113\d\d|114[0-2]\d|1143[0-3]|1143[5-9]|114[4-9]\d|11[5-9]\d\d|1[2-4]\d\d\d|1500\d|1501[1-3]|1501[5-9]|150[2-9]\d|15[1-9]\d\d|1[6-8]\d\d\d|19[0-4]\d\d|195[0-2]\d|1953[1-9]|195[4-9]\d|19[6-9]\d\d
  workloadSelector:
    labels:
      raygate.fn/created-at: runtime
      raygate.fn/worker-ports: bounded
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/runtime
  labels:
    app.kubernetes.io/managed-by: raygate
  name: runtime-peers-inbound
  namespace: team-a
spec:
  configPatches:
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        listenerFilter: envoy.filters.listener.http_inspector
        name: virtualInbound
    patch:
      operation: REMOVE
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        name: envoy.filters.listener.http_inspector
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.listener.http_inspector.v3.HttpInspector
  - applyTo: CLUSTER
    match:
      context: SIDECAR_INBOUND
    patch:
      operation: ADD
      value:
        circuit_breakers:
          thresholds:
          - max_connections: 999999
            max_pending_requests: 999999
        connect_timeout: 10s
        lb_policy: CLUSTER_PROVIDED
        name: raygate-peers-inbound
        type: ORIGINAL_DST
        upstream_bind_config:
          extra_source_addresses:
          - address:
              address: ::6
              port_value: 0
          source_address:
            address: 127.0.0.6
            port_value: 0
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          server_names:
          - 2538fa0e.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 6379
          server_names:
          - 2538fa0e.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 11211
          server_names:
          - 2538fa0e.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 11434
          server_names:
          - 2538fa0e.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 15010
          server_names:
          - 2538fa0e.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 15014
          server_names:
          - 2538fa0e.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 19530
          server_names:
          - 2538fa0e.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 52365
          server_names:
          - 2538fa0e.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  workloadSelector:
    labels:
      raygate.fn/created-at: runtime
      raygate.fn/peer: "true"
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
      {"set":{"min-worker-port":"0"},"at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"set":{"max-worker-port":"0"},
       "at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"add":[{"name":"net.ipv4.ip_local_port_range","value":"33061 44216"}],"at":["headGroupSpec/template/spec/+securityContext/+sysctls","workerGroupSpecs/0=cpu/template/spec/+securityContext/+sysctls"]}
      {"set":{"sidecar.istio.io/inject":"true","raygate.fn/peer":"true"},"at":["headGroupSpec/template/+metadata/+labels","workerGroupSpecs/0=cpu/template/+metadata/+labels"]}
      {"set":{"sidecar.istio.io/nativeSidecar":"true"},"at":["headGroupSpec/template/+metadata/+annotations","workerGroupSpecs/0=cpu/template/+metadata/+annotations"]}
    raygate.fn/managed-by: ray-access
  name: demo
  namespace: team-a
spec:
  headGroupSpec:
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
      num-cpus: "0"
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-head
          resources:
            limits:
              cpu: "1"
              memory: 2Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
  rayVersion: 2.52.0
  workerGroupSpecs:
  - groupName: cpu
    maxReplicas: 4
    minReplicas: 0
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
    replicas: 2
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-worker
          resources:
            limits:
              cpu: "4"
              memory: 8Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-with: AuthorizationPolicy/demo-ray,demo-ray-paths Service/demo-dashboard,demo-groups
      DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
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
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: team-a
  labels:
    app.kubernetes.io/managed-by: raygate
  name: demo-ray-paths
  namespace: team-a
spec:
  action: DENY
  rules:
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notPorts:
        - "6379"
        - "8080"
        - "10001"
        - "44217"
        - "44227"
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
    - operation:
        notMethods:
        - GET
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8080"
        - "44217"
        - "44227"
    when:
    - key: source.namespace
      notValues:
      - team-a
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
    raygate.fn/generated-with: AuthorizationPolicy/runtime-ray,runtime-ray-paths Service/runtime-0-dashboard,runtime-0-groups,runtime-0-proxies,runtime-0-head
      DestinationRule/runtime-0-groups-mtls,runtime-0-head-mtls,runtime-0-proxies-mtls,runtime-peers,runtime-peers-inbound,runtime-0-groups-mtls-peers,runtime-ray
      ServiceEntry/runtime-peers EnvoyFilter/runtime-peers,runtime-peers-bounded,runtime-peers-inbound,runtime-ray,istio-system:team-a.runtime-ray-clusters-bb51f543
      VirtualService/runtime-ray MutatingAdmissionPolicy/:raygate.team-a.clusters,:raygate.team-a.submitters
      MutatingAdmissionPolicyBinding/:raygate.team-a.clusters,:raygate.team-a.submitters
      ValidatingAdmissionPolicy/:raygate.team-a.clusters ValidatingAdmissionPolicyBinding/:raygate.team-a.clusters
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
        - "8265"
  selector:
    matchLabels:
      raygate.fn/created-at: runtime
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/runtime
    raygate.fn/generated-in: team-a
  labels:
    app.kubernetes.io/managed-by: raygate
  name: runtime-ray-paths
  namespace: team-a
spec:
  action: DENY
  rules:
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notPorts:
        - "6379"
        - "8000"
        - "8080"
        - "8265"
        - "10001"
        - "44217"
        - "44227"
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
    - operation:
        notMethods:
        - GET
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8080"
        - "44217"
        - "44227"
    when:
    - key: source.namespace
      notValues:
      - team-a
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8000"
        - "8265"
    when:
    - key: source.namespace
      notValues:
      - team-a
    - key: source.principal
      notValues:
      - cluster.local/ns/kubeflow/sa/kuberay-operator
  selector:
    matchLabels:
      raygate.fn/created-at: runtime
