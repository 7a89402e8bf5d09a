//! Each result code, with its severity, meaning, example and fix. `raygate why`, SARIF's rules and the tables of
//! `docs/reference/codes.md` are generated from this list. The texts are Markdown, with links from that page.

use super::code::{Entry, Severity, codes};

codes! {
    "Input and configuration" {
        1 InvalidInput Error {
            meaning: "The input cannot be read, is not UTF-8 or YAML, exceeds a [limit](input.md#limits), or holds a \
                      document without a `kind`",
            example: "A Helm template with `{{ .Values.image }}` in it",
            fix: "Mend the line that the message names. For a chart, give raygate what `helm template` prints",
        }
        2 UnknownField Error {
            meaning: "The configuration has an unknown field",
            example: "`spec.acess`",
            fix: "Take the name that the message suggests. `raygate schema` lists all fields",
        }
        3 InvalidConfig Error {
            meaning: "A configured value is invalid, or two contradict each other",
            example: "`isolation: tight`",
            fix: "Write one of the values that the message lists",
        }
        4 NothingToGenerate Error {
            meaning: "A generator has neither `files` nor `clusters`",
            example: "A RayAccess with an empty `spec` under `generators:`",
            fix: "List it under `transformers:`, or name the manifests in `files`",
        }
        5 FileRefused Error {
            meaning: "An entry of `files` is missing, leaves the kustomization's folder, or is also in the input",
            example: "`files: [../other/ray.yaml]`",
            fix: "Move the file inside the folder, and list it in one place only",
        }
        6 InvalidWorkload Error {
            meaning: "A workload is malformed: its name, a field's type, a repeated key, a label of raygate's",
            example: "A RayCluster named `My_Cluster`",
            fix: "Correct the field that the message names",
        }
        7 DuplicateWorkload Error {
            meaning: "One workload stands twice in a namespace",
            example: "Two files that both define the RayCluster `demo`",
            fix: "Rename one, or leave one out",
        }
        8 NameTaken Error {
            meaning: "Another object has a name that raygate needs",
            example: "A hand-written policy with the name of a generated one",
            fix: "Rename or remove your object. After renaming a RayAccess, list its old name in `replaces`",
        }
        9 ManagedElsewhere Error {
            meaning: "Another RayAccess manages the workload",
            example: "Two RayAccess objects without selectors",
            fix: "Give them selectors that do not overlap. After a rename, list the old name in `replaces`",
        }
        10 NamespaceUnknown Error {
            meaning: "The namespace is needed and unknown",
            example: "`host: \"{namespace}.example.com\"` for a workload with no namespace",
            fix: "Set `metadata.namespace`, `--namespace`, `RAYGATE_NAMESPACE` or `spec.namespace`",
        }
        11 NamespaceConflict Error {
            meaning: "A generator's kustomization would move objects to another namespace than they were made for",
            example: "`spec.namespace: team-a` in a kustomization with `namespace: team-b`",
            fix: "Give one namespace, or list raygate under `transformers:`",
        }
        12 CannotEdit Error {
            meaning: "A workload cannot be edited safely, or its `raygate.fn/inserted` record is unreadable",
            example: "A merge conflict left inside the record",
            fix: "Restore the annotation, or render again from the original manifest",
        }
        13 NoEffect Warning {
            meaning: "A setting has no effect",
            example: "`profiles: {names: []}`",
            fix: "Remove the setting, or add what it needs",
        }
        14 EmptyOutput Error {
            meaning: "The output would be empty",
            example: "`raygate render` behind a command that failed and printed nothing",
            fix: "See that the workloads are in the input, and that `profiles` names a profile",
        }
        15 InvalidProfiles Error {
            meaning: "`fromInput` finds no Profile, or the copies of one template differ",
            example: "`profiles: {fromInput: true}` with only a RayCluster as input",
            fix: "Add what `kubectl get profiles -o yaml` prints. Edit the template, not a copy",
        }
        16 Unprotected Warning {
            meaning: "A workload gets no policy or check: skipped or unselected under `strict`, `local-config` under \
                      `render`, or of an unknown kind",
            example: "`raygate.fn/skip: \"true\"` under `isolation: strict`",
            fix: "Include the workload in this RayAccess or in another",
        }
        17 AmbiguousMerge Warning {
            meaning: "A merge key (`<<`) follows a key that it also brings in, so kubectl and kustomize read different \
                      values",
            example: "`replicas: 2` above a `<<: *group` that also has `replicas`",
            fix: "Put `<<` first in its mapping",
        }
        18 TooMany Error {
            meaning: "The run would exceed a [limit](input.md#limits) on workloads, groups, routes or annotations",
            example: "200 workloads for each of 200 profiles",
            fix: "Split the run, or the workload",
        }
        140 StrayConfig Error {
            meaning: "An object looks like a RayAccess or a RayAccessCheck and would not be run as one: its kind or \
                      apiVersion is misspelt, or it is inside a List",
            example: "`kind: Rayaccess`",
            fix: "Correct it, and make it a document of its own. If it is another project's kind, add its CRD to the \
                  input",
        }
        141 ConfigOverridden Warning {
            meaning: "A RayAccess among the manifests is passed over for another configuration",
            example: "`raygate render manifests/ --config other.yaml`, where the folder holds a RayAccess",
            fix: "Pass it with `--config` too, or take it out of the manifests",
        }
        142 InvalidIgnore Warning {
            meaning: "[`raygate.fn/ignore`](../guides/gitops.md#accepting-a-finding) names something that is no code, \
                      or a code that it cannot accept",
            example: "`raygate.fn/ignore: all`",
            fix: "List codes with commas, such as `RG074,RG081`",
        }
        143 RenamedAfterGenerator Error {
            meaning: "A generator's kustomization would rename the workloads, and their policies would then select no \
                      pod",
            example: "`namePrefix: dev-` beside `generators:`",
            fix: "List raygate under `transformers:`, or add `kustomization/name-references` to `components:`",
        }
        118 ProtectionLost Warning {
            meaning: "A workload loses the policy, or the strict isolation, that an earlier run under this name gave \
                      it",
            example: "A base and an overlay each have a RayAccess named `ray-access`, and the overlay's selector \
                      leaves the base's cluster out",
            fix: "Give the two RayAccess objects different names. If you narrowed the selector on purpose, let another \
                  RayAccess select the workload",
        }
        124 CopiedEdit Warning {
            meaning: "A worker group keeps a value that raygate had given another group and now takes back",
            example: "A copy of a rendered group, whose account stays `default-editor` after a change to `platform: \
                      istio`",
            fix: "Remove from the copy what raygate had put there",
        }
        126 NamespaceParted Warning {
            meaning: "`render` gave a workload a namespace, and an object that it uses names none, so `kubectl apply \
                      -f -` would part them",
            example: "`render -n team-a` on a cluster and its Secret",
            fix: "Apply with `kubectl apply -n NAMESPACE -f -`, or write the namespace in the object",
        }
        119 SelectorMatchesNothing Warning {
            meaning: "The selector matches no workload of the input",
            example: "`team: ML` in the selector, and `team: ml` on the cluster",
            fix: "Make the selector agree with the workloads' `metadata.labels`",
        }
    }
    "Access" {
        20 SpansNamespaces Error {
            meaning: "A principal spans namespaces",
            example: "`principals: [\"*/sa/default-editor\"]`",
            fix: "Write `cluster.local/ns/*/sa/default-editor` for the workload's own profile, or name the other \
                  namespace",
        }
        21 AnyNamespaceAllowed Warning {
            meaning: "A principal spans namespaces, and `allowAnyNamespace` accepts it",
            example: "`principals: [\"*/sa/default-editor\"]` with `allowAnyNamespace: true`",
            fix: "Name the namespaces, unless all of them may run code on the cluster",
        }
        22 InvalidPrincipal Error {
            meaning: "A principal is malformed, or Istio would never match it",
            example: "`principals: [default-editor]`",
            fix: "Write it as `NAMESPACE/ACCOUNT` or `cluster.local/ns/NAMESPACE/sa/ACCOUNT`",
        }
        23 GatewayGranted Error {
            meaning: "A field would admit Kubeflow's gateway",
            example: "`principals` with `istio-system`'s `istio-ingressgateway-service-account`",
            fix: "Remove it. The profile's own policy lets its owner through the gateway",
        }
        24 ProfileDecides Info {
            meaning: "raygate adds no rule, because the profile's own policy decides",
            example: "`principals: [cluster.local/ns/*/sa/*]` with the namespace unknown",
            fix: "Nothing needs to change",
        }
        26 InvalidAccount Error {
            meaning: "A pod's account name is invalid",
            example: "`serviceAccountName: Ray_Runner`",
            fix: "Use lower-case letters, digits, `-` and `.`",
        }
        27 OperatorShutOut Warning {
            meaning: "The KubeRay operator cannot reach a port that it needs",
            example: "A RayService on `platform: istio` with no `access.operator`",
            fix: "Set `access.operator` to the operator's `NAMESPACE/ACCOUNT`, and declare the port that the message \
                  names",
        }
        165 InvalidGrant Error {
            meaning: "An entry of `access.grants` has no role, names nobody, has a wildcard, or names a workload or a \
                      path that cannot be meant",
            example: "`{role: view, users: [\"*@example.com\"]}`",
            fix: "Give it a `role`, and list each login under `users`, each group under `groups` and each \
                  `NAMESPACE/ACCOUNT` under `accounts`",
        }
        166 UsersWithoutGateway Error {
            meaning: "A grant names users or groups, and no route to the workload has a login that tells them apart",
            example: "`users` on `platform: istio` with no `httpRoute`",
            fix: "Use Kubeflow's gateway, or an `httpRoute` whose login has an `issuer`, or name `accounts`",
        }
        167 GrantUnrouted Warning {
            meaning: "A user or a group has a role, and no route whose login knows them leads to what it gives",
            example: "`{role: serve, users: [ana@example.com]}` with `kubeflowGateway.endpoints: [dashboard]`",
            fix: "Add the route that the message names",
        }
        168 RoleExceeded Warning {
            meaning: "An account can do more than its role says",
            example: "`{role: serve, accounts: [default-editor]}`",
            fix: "Give the role to an account of its own. If that is in the profile, set `access.isolation: strict`",
        }
        169 RuntimeUnsupported Error {
            meaning: "`runtimeClusters` cannot work on this installation",
            example: "`runtimeClusters: true` with `kubernetesVersion: \"1.33\"`",
            fix: "Use Kubernetes 1.34 or later, with a mesh or a NetworkPolicy",
        }
        41 AccountReplaced Warning {
            meaning: "Pods lose the cloud role, the pull secrets or a Role of the account that they would have had",
            example: "A ServiceAccount `default` with annotations, beside pods that name no account",
            fix: "Name an account that has them in the pods' template",
        }
        42 NotAProfile Warning {
            meaning: "The namespace seems to be no Kubeflow profile, so `default-editor` may not exist there",
            example: "A manifest with `namespace: default`, which wins over `-n team-a`",
            fix: "Deploy to a profile, or set `access.serviceAccountName`",
        }
        43 InitLacksToken Warning {
            meaning: "A worker's token is in `envFrom`, which KubeRay's init container does not get, so the worker \
                      never starts",
            example: "`RAY_AUTH_MODE=token` in the head's `env`, and the token in a Secret under `envFrom`",
            fix: "Put `RAY_AUTH_TOKEN` in the worker's `env`, with `valueFrom`",
        }
        44 ListenerRefused Error {
            meaning: "Envoy would refuse a listener of Ray's sidecars, so new pods would get no traffic",
            example: "Two of raygate's EnvoyFilters select one pod, or a mesh-wide one adds a filter chain with no \
                      name",
            fix: "Delete the left-over filter or label, or name the chain",
        }
        45 ChainUnused Warning {
            meaning: "An EnvoyFilter adds an outbound filter chain that Ray's sidecars never use",
            example: "A mesh-wide chain that blocks port 25",
            fix: "If it must hold for Ray, choose the mode `direct` or `ambient`",
        }
        46 SentElsewhere Warning {
            meaning: "MultiKueue runs a workload that has no token in another cluster, without its policy",
            example: "`managedBy: kueue.x-k8s.io/multikueue`",
            fix: "Give it `authOptions: {mode: token}`, or apply the generated objects in each worker cluster",
        }
    }
    "Mesh" {
        30 PortClash Error {
            meaning: "Two uses of one port",
            example: "`dashboard-port: \"6379\"`, which is also GCS's",
            fix: "Move one of the two",
        }
        31 InvalidPort Error {
            meaning: "A port is not a number, or a range of worker ports is reversed",
            example: "`dashboard-port: \"0\"`",
            fix: "Write a number from 1 to 65535, or remove the parameter",
        }
        32 LiteralNamespace Warning {
            meaning: "`node-ip-address` names a namespace",
            example: "An address that ends in `.team-a.svc.cluster.local`",
            fix: "Remove the parameter, and the node goes by its pod's address",
        }
        35 FewWorkerPorts Warning {
            meaning: "Too few worker ports for the group's CPUs",
            example: "`workerPorts: \"10002-10011\"` for pods with 32 CPUs",
            fix: "Remove or widen `mesh.workerPorts`, or the group's own bounds",
        }
        37 SidecarUnseen Warning {
            meaning: "The input does not show that the pods get a sidecar, or does not show the pods at all",
            example: "`clusters: [{name: demo}]`",
            fix: "List the cluster's manifest under `files`, or give its pods the sidecar, the account and the ports \
                  yourself",
        }
        38 SubmitterAtRisk Warning {
            meaning: "A RayJob's submitter will be refused, or its Job will never finish",
            example: "A RayJob whose submitter runs as an account that no policy admits",
            fix: "Change the submitter's template as the message says, or admit its account to the dashboard",
        }
        39 ClusterElsewhere Warning {
            meaning: "A `clusterSelector` names a cluster that this RayAccess does not manage",
            example: "A RayJob that is rendered without the RayCluster that it selects",
            fix: "Render the two together, or admit the operator and the submitter in that cluster's policy",
        }
        40 KubeRayVersion Warning {
            meaning: "The result depends on KubeRay's version, and `kuberayVersion` is unset",
            example: "A route to a RayJob's head Service, which KubeRay makes only from 1.5",
            fix: "Set `spec.kuberayVersion`",
        }
        100 OperatorNeedsStep Info {
            meaning: "The KubeRay operator needs its [one-time step](workloads.md#the-operator), and the input does \
                      not hold it",
            example: "A RayJob on `kubeflow`, or a RayService in any mesh",
            fix: "Apply what `raygate setup` prints, once for the cluster. In ambient mode, run the command that it \
                  prints",
        }
        101 CallerNeedsSidecar Info {
            meaning: "A caller of another namespace [needs a Sidecar](security.md#callers-of-other-namespaces), and \
                      the input does not hold it",
            example: "A principal of another profile",
            fix: "Apply what `raygate setup` prints",
        }
        102 PlaintextCalls Warning {
            meaning: "Calls to Ray would leave as plaintext, and be refused",
            example: "`excludeOutboundPorts: \"6379\"` on a worker, a DestinationRule of yours without `ISTIO_MUTUAL`, \
                      or reserved ports of your own that lack 50051",
            fix: "Let the sidecar take those calls, with mTLS",
        }
        103 ClassicSidecar Warning {
            meaning: "A pod may get a classic sidecar, with which its init container or the Redis cleanup hangs",
            example: "A worker group under `istioVersion: \"1.22\"` on `istio`",
            fix: "Switch native sidecars on",
        }
        105 TokenNotShared Error {
            meaning: "Ray's token is set in `env` alone, so the operator or the autoscaler would be refused",
            example: "A RayJob whose head has `RAY_AUTH_MODE=token`",
            fix: "Use `authOptions: {mode: token}`",
        }
        106 TokenBehindKubeflow Warning {
            meaning: "Ray's token is on, and a browser cannot send it through Kubeflow's gateway or a Gateway's login",
            example: "`authOptions` with the default routes",
            fix: "Route the dashboard through another controller, or switch the token off",
        }
        107 ServePortMoved Warning {
            meaning: "The container port named `serve` is missing, or is not the one that Serve listens on",
            example: "`http_options.port` is 9090, and no container declares that port",
            fix: "Declare the port that Serve listens on",
        }
        108 SharedService Warning {
            meaning: "KubeRay would make one Service for two workloads",
            example: "A RayCluster and a RayService that are both named `demo`",
            fix: "Rename one of them",
        }
        109 TokenUndecided Error {
            meaning: "Ray 2.61 or later would not start, and raygate [may not switch its token \
                      off](workloads.md#rays-token)",
            example: "Such a cluster with `envFrom`, under `direct`, or on `platform: none`",
            fix: "Set `authOptions: {mode: token}`, or write `RAY_AUTH_MODE` in the head's `env`",
        }
        110 RayVersionUnknown Warning {
            meaning: "The same, if the manifest does not show Ray's version",
            example: "The image `rayproject/ray:nightly` on `platform: none`",
            fix: "Make the same choice, or state a `rayVersion` below 2.61",
        }
        116 InjectionDisabled Error {
            meaning: "Istio injects no sidecar in the workload's namespace, so no policy would be enforced",
            example: "A Namespace with the label `istio-injection: disabled`",
            fix: "Remove the label or set it to `enabled`, or use another namespace",
        }
        120 PortUnknown Warning {
            meaning: "A start command takes a port from a variable whose value the manifest does not show",
            example: "`--dashboard-port=$PORT`, with `PORT` from a ConfigMap",
            fix: "Write the number, or give the variable a `value` in `env`",
        }
    }
    "Mesh modes and NetworkPolicy" {
        150 PortUnguarded Error {
            meaning: "A port would be guarded by neither a sidecar nor the NetworkPolicy",
            example: "`hostNetwork`, or `excludeInboundPorts: \"8265\"`, under `mesh.mode: direct`",
            fix: "Remove the field that the result names",
        }
        151 NodesCaptured Error {
            meaning: "Under `direct`, calls between the nodes would pass a sidecar at one end only, so workers never \
                      join",
            example: "`includeOutboundIPRanges: \"*\"` on a worker",
            fix: "Remove the annotation, and raygate sets it",
        }
        152 CallsWithoutIdentity Warning {
            meaning: "Under `direct`, Ray's calls to other services of the mesh [arrive as \
                      plaintext](../guides/network.md#calls-to-other-services)",
            example: "`mesh.mode: direct` with no `serviceRanges`",
            fix: "List the Service CIDRs in `mesh.serviceRanges`",
        }
        154 WholeNamespace Warning {
            meaning: "Without a mesh, a grant to an account admits its whole namespace",
            example: "`access.principals` on `platform: none` with a NetworkPolicy",
            fix: "Name the pods by label in `networkPolicy.from`",
        }
        155 EgressBlocked Warning {
            meaning: "A NetworkPolicy keeps Ray's pods from something that they call",
            example: "KubeRay's `networkPolicy` with the autoscaler and no `egressRules`",
            fix: "Add an egress rule",
        }
        157 NoNetworkPolicy Warning {
            meaning: "There is no mesh and no NetworkPolicy, so every pod of the cluster can run code on Ray",
            example: "`check` on the output of `platform: none` with `networkPolicy.enabled: false`",
            fix: "Render with the NetworkPolicy on",
        }
        158 ScraperShutOut Warning {
            meaning: "The input shows a scraper, and the policy admits none",
            example: "A PodMonitor for Ray's pods, under `isolation: strict`",
            fix: "Name its account in `access.metricsFrom`",
        }
        159 SourceAssumed Info {
            meaning: "The default NetworkPolicy takes the controller to run in its usual namespace",
            example: "`platform: none` with `controller: nginx`",
            fix: "Name its account in `ingress.source.serviceAccount`",
        }
        160 ControllerSetting Info {
            meaning: "The route needs a setting that holds for its whole controller or Gateway",
            example: "Ray Client through ingress-nginx, which cuts a stream after a quiet minute",
            fix: "Make the setting that the message names",
        }
        161 CallerShutOut Warning {
            meaning: "A workload of the input names one of Ray's Services, and would be refused there",
            example: "A Deployment of another namespace whose `env` holds the address of a `-serve-svc`",
            fix: "If it should get in, add the lines that the message gives",
        }
        156 DashboardUrl Info {
            meaning: "Job logs give the pod's address for the dashboard, not the route's",
            example: "A dashboard route with a host of your own",
            fix: "Set `RAY_OVERRIDE_DASHBOARD_URL` on the head, as the message gives it",
        }
    }
    "Ambient mode" {
        170 ModeConflict Error {
            meaning: "`mesh.mode` contradicts the Namespace in the input, or a setting of the workload",
            example: "`mesh.mode: sidecar` and a Namespace with `istio.io/dataplane-mode: ambient`",
            fix: "Change the mode, or the label that the message names",
        }
        171 OwnerUnknown Warning {
            meaning: "The waypoint refuses the profile's owner, since Kubeflow's rule does not hold there and the \
                      input does not name them",
            example: "`mesh.mode: ambient` with a route on Kubeflow's gateway, and no Profile in the input",
            fix: "Add the Profile, give `users` the role `run` in `access.grants`, or set `mesh.waypoint`",
        }
        172 ChangedByZtunnel Warning {
            meaning: "ztunnel drops an ALLOW rule, or widens a DENY rule to whole connections",
            example: "An ALLOW with `methods: [GET]` that selects ambient pods",
            fix: "Attach the policy to a waypoint with `targetRefs`",
        }
        173 IgnoredByZtunnel Error {
            meaning: "ztunnel does not enforce a restriction",
            example: "A DENY with only `paths`, or a CUSTOM policy, that selects ambient pods",
            fix: "Attach the policy to a waypoint with `targetRefs`",
        }
        174 WaypointBypassed Error {
            meaning: "A request that a waypoint refuses gets in when it is sent to the pod",
            example: "A policy on the waypoint, and none on the pods",
            fix: "Admit only the waypoint and the cluster's own accounts to the pods",
        }
        175 SidecarInAmbient Warning {
            meaning: "Pods ask for a sidecar in a namespace of the ambient mesh",
            example: "Output of `mesh.mode: sidecar` in a Namespace with `istio.io/dataplane-mode: ambient`",
            fix: "Render with `mesh.mode: ambient`",
        }
    }
    "Routes" {
        50 PlaceholderHost Warning {
            meaning: "The namespace is unknown, so the default host is a placeholder",
            example: "`raygate render raycluster.yaml` without `-n`",
            fix: "Give the namespace, set `ingress.host`, or set `ingress.enabled: false`",
        }
        51 InvalidHost Error {
            meaning: "Invalid host",
            example: "`host: https://ray.example.com`",
            fix: "Write the DNS name alone. `\"\"` matches any host",
        }
        52 InvalidPath Error {
            meaning: "Invalid path, or a `pathType` that does not fit it",
            example: "`path: ray`",
            fix: "Start the path with `/`, and use `ImplementationSpecific` only for a pattern that the controller \
                  reads",
        }
        53 Unsupported Error {
            meaning: "The controller, the platform or KubeRay cannot carry this route",
            example: "A path prefix for the dashboard on `gce`, which cannot strip it",
            fix: "Give the workload a host of its own, or take the way that the message names",
        }
        54 DuplicateRoute Error {
            meaning: "Two routes on one host and path",
            example: "`host: ray.example.com` for two clusters",
            fix: "Tell them apart with `{name}` and `{namespace}`",
        }
        55 ShadowedRoute Error {
            meaning: "One route would take requests meant for another, or publish another Serve application",
            example: "A dashboard at `/` and another at `/api` of one host",
            fix: "Move one of them",
        }
        56 MissingPort Error {
            meaning: "The backend Service will lack the port",
            example: "A head container that declares port 6379 and no other",
            fix: "Declare the port that the message names beside the others",
        }
        57 TlsGap Error {
            meaning: "A host needs a certificate and has none",
            example: "A route to Ray Client with no `ingress.tls`",
            fix: "Add a certificate for that host to `ingress.tls`",
        }
        58 CatchAll Error {
            meaning: "A route would take over Kubeflow's own pages",
            example: "`kubeflowGateway.path: /`",
            fix: "Use a path such as `/ray/{namespace}/{name}/`, or a host of its own",
        }
        59 NoLogin Error {
            meaning: "A route to Ray has no evident login",
            example: "`controller: nginx` with no `ingress.auth`",
            fix: "Choose a login in `ingress.auth`, or switch the route off. Make a Service that publishes Ray a \
                  ClusterIP",
        }
        60 LoginIneffective Error {
            meaning: "The chosen login would not guard this route",
            example: "`auth.mode: kubeflow` with `controller: nginx`",
            fix: "Choose a login that this controller enforces",
        }
        61 SharedController Error {
            meaning: "A shared controller would be admitted without Ray's token or `source.trusted`",
            example: "`controller: nginx` with `auth.mode: forward` in a mesh",
            fix: "Turn on Ray's token. Or keep tenants from aiming the controller at other namespaces, and set \
                  `ingress.source.trusted`",
        }
        62 SourceUnknown Error {
            meaning: "A policy must admit a controller or, under the default NetworkPolicy, the operator, a scraper or \
                      a route of yours, and raygate cannot tell who that is",
            example: "`controller: alb` with no `ingress.source`",
            fix: "Name the caller in the field that the message gives. Without a mesh, `networkPolicy.enabled: false` \
                  is the other way",
        }
        63 RouteWithoutSidecar Error {
            meaning: "A route leads to a pod without a sidecar",
            example: "`sidecar.istio.io/inject: \"false\"` on a head that has a route",
            fix: "Remove what keeps the sidecar out, or switch off the workload's routes",
        }
        64 ExposedAroundLogin Warning {
            meaning: "Your manifests publish Ray on an address of its own, and only a policy or a token stands before \
                      it",
            example: "`headGroupSpec.serviceType: LoadBalancer`",
            fix: "Use `ClusterIP`, or remove the route",
        }
        65 OperatorIngress Warning {
            meaning: "`enableIngress` was switched off",
            example: "`headGroupSpec.enableIngress: true`",
            fix: "Remove the field, and delete any `…-head-ingress` that the operator has made",
        }
        66 NoBackendPolicy Warning {
            meaning: "A backend gets no policy",
            example: "A path whose `serviceName` is not in the input",
            fix: "Add the Service to the input, or see that its own policy admits the controller",
        }
        67 RouteAtRisk Warning {
            meaning: "The route is emitted, but may not work or may do harm until something else changes",
            example: "`layout: perHost` on GKE, where each Ingress is a balancer",
            fix: "Make the change that the message names",
        }
        68 RunsShareRoute Warning {
            meaning: "Several runs of a RayCronJob, or of a workload with `generateName`, stand behind one route",
            example: "A RayCronJob whose clusters outlive their jobs",
            fix: "Set `shutdownAfterJobFinishes: true`, and run one job at a time",
        }
        69 RouteNotAccepted Error {
            meaning: "The Gateway in the input would not take this route",
            example: "A listener without `allowedRoutes`, and a route of another namespace",
            fix: "Change the listener, or the route's host or parent",
        }
    }
    "Audit" {
        70 OpenToPlaintext Error {
            meaning: "A Ray port admits plaintext",
            example: "An ALLOW rule with `to` and no `from`",
            fix: "Give the rule a `from` that names who may call",
        }
        71 OpenToProfiles Error {
            meaning: "A Ray port admits other profiles: by a wildcard, a missing source, or a hand-written grant to \
                      another profile's editor",
            example: "`principals: [\"*/sa/default-editor\"]` in a policy",
            fix: "Write `serviceAccounts: [default-editor]`, or let raygate write the policy",
        }
        72 OpenToUsers Error {
            meaning: "A Ray port admits every user who is logged in to Kubeflow",
            example: "An ALLOW for the principal of Kubeflow's gateway",
            fix: "Remove the rule. The profile's own policy admits its owner",
        }
        73 OpenOnCondition Warning {
            meaning: "A Ray port admits one of those on a condition: an address, a JWT, a provider or Ray's token",
            example: "An ALLOW whose only source is `ipBlocks: [10.0.0.0/8]`",
            fix: "Name who may call, or accept the finding if the condition is enough",
        }
        74 NamedGrant Warning {
            meaning: "A Ray port admits another namespace that the policy names",
            example: "An ALLOW with `namespaces: [team-b]`",
            fix: "Remove the grant, or accept the finding if all of them may run code there",
        }
        75 MetricsOpen Warning {
            meaning: "A policy opens Ray's metrics or health checks, and nothing else",
            example: "An ALLOW for port 8080 with no `from`",
            fix: "Name the scraper in the rule, or use `access.metricsFrom`",
        }
        130 DashboardReadable Warning {
            meaning: "Plaintext callers, another namespace or every logged-in user can read the dashboard, and do no \
                      more",
            example: "An ALLOW for `paths: [/api/cluster_status]` with no `from`",
            fix: "Name who may read, since jobs and actors show their `runtime_env`",
        }
        131 TooComplex Error {
            meaning: "A workload's policies are too intricate to work out who gets in. Nothing is known about it",
            example: "Forty rules that each pair two different headers",
            fix: "Test fewer different headers, claims and wildcards. `can-reach` still answers for single requests",
        }
        76 KubeflowPaths Info {
            meaning: "Kubeflow's own policy opens `/healthz`, `/metrics` and `/wait-for-drain`",
            example: "A Ray workload in a profile that raygate did not render",
            fix: "Run the manifests through raygate",
        }
        77 KubeflowPathsOnServe Warning {
            meaning: "The same, on a Serve port, where the application answers",
            example: "A RayService in a profile, with a Service that marks port 8000 as HTTP and no DENY",
            fix: "Run the manifests through raygate",
        }
        78 SplitRule Error {
            meaning: "`from` and `to` of an ALLOW stand in two rules",
            example: "`- from: …` followed by `- to: …`",
            fix: "Remove the dash before `to`",
        }
        79 LiteralStar Error {
            meaning: "Istio takes a `*` literally",
            example: "`cluster.local/ns/*/sa/default-editor` in a policy",
            fix: "Write `serviceAccounts: [default-editor]`, or put that principal in a RayAccess",
        }
        80 InvalidPolicy Error {
            meaning: "The API server or istiod would refuse a policy, or drop a part of it",
            example: "`ports: [\"10002-10012\"]`",
            fix: "Correct the field that the message names",
        }
        81 NoSelector Warning {
            meaning: "An ALLOW policy on Ray's pods has no selector",
            example: "A policy for Ray's ports that covers the whole namespace",
            fix: "Add a `selector` for Ray's pods",
        }
        82 SelectsNothing Warning {
            meaning: "A policy selects no pod of the input, or only if it is applied to the right namespace",
            example: "A selector with `ray.io/cluster: dmeo`",
            fix: "Correct the labels or the namespace",
        }
        83 HardCodedNamespace Warning {
            meaning: "A policy spells out the namespace that it is meant for",
            example: "`principals: [cluster.local/ns/team-a/sa/default-editor]` in a policy with no namespace",
            fix: "Write `serviceAccounts: [default-editor]`, or let raygate write the policy",
        }
        84 PortsWithoutMtls Error {
            meaning: "Calls between Ray's nodes get [no mTLS](workloads.md#ports) on some port that Ray can use",
            example: "A RayCluster with sidecars that raygate did not render, or whose EnvoyFilter was left out",
            fix: "Run the manifests through raygate, in the outermost overlay",
        }
        85 PodsShutOut Error {
            meaning: "A cluster's pods cannot reach each other",
            example: "A policy that admits `default-editor`, and workers that run as `default`",
            fix: "Admit the pods' own accounts to every port",
        }
        86 NodeAddressBroken Error {
            meaning: "`node-ip-address` names another namespace, or a Service that does not select the pod",
            example: "An address in `team-a` on a cluster in `team-b`",
            fix: "Remove the parameter",
        }
        87 SingleStackAddress Warning {
            meaning: "`node-ip-address` breaks on a dual-stack cluster",
            example: "An address that is built from `hostname -I`",
            fix: "Remove the parameter",
        }
        88 LoginUnseen Warning {
            meaning: "A route may have a login that raygate cannot read",
            example: "An HTTPRoute to the dashboard, with a policy of an unknown kind attached to it",
            fix: "See that the gateway has a login, then accept the finding",
        }
        89 MissingService Error {
            meaning: "A route to Ray leads to a Service that does not exist",
            example: "A backend `demo-head-svc` after a `namePrefix` renamed the cluster",
            fix: "Correct the name, or add the Service",
        }
        90 ServiceUnseen Warning {
            meaning: "Another route leads to a Service that is not in the input",
            example: "An Ingress path to a Service of another application",
            fix: "Add that Service to the input, or accept the finding",
        }
        91 OwnerShutOut Warning {
            meaning: "The profile's owner is refused on a route through Kubeflow's gateway",
            example: "A VirtualService to KubeRay's head Service, whose ports are TCP",
            fix: "Route to a Service with `appProtocol: http`, as raygate's is",
        }
        92 StaleOutput Error {
            meaning: "An overlay moved raygate's output to another namespace, or broke its selectors",
            example: "`namespace: team-b` over a base that was rendered for `team-a`",
            fix: "Run raygate again in that overlay",
        }
        93 Renamed Warning {
            meaning: "An overlay renamed a workload, and its hosts and paths have the old name",
            example: "`namePrefix: dev-` over a rendered base",
            fix: "Run raygate again in that overlay",
        }
        94 NoWorkload Warning {
            meaning: "The input holds no Ray workload",
            example: "`raygate check policy.yaml`",
            fix: "Add the workloads' manifests",
        }
        95 OtherPlatform Warning {
            meaning: "Output for `platform: none` is checked as if it were in a mesh",
            example: "`raygate check` on such output, with `--platform kubeflow`",
            fix: "Pass `--platform none`, or render for the mesh",
        }
        121 UnreadObject Warning {
            meaning: "An object that raygate cannot read names one of Ray's Services or selects its pods. In `diff`, \
                      also a change to a policy for Ray pods that are not in the input",
            example: "A Contour HTTPProxy to `demo-head-svc`, or a tunnel's settings in a ConfigMap",
            fix: "Make sure that it has a login, then accept the finding with `raygate.fn/ignore`",
        }
        122 DuplicatePolicy Warning {
            meaning: "Two different policies have one name, and only the last is judged, since it replaces the other",
            example: "Two AuthorizationPolicies named `guard` in one namespace",
            fix: "Rename one",
        }
        123 LocalConfig Warning {
            meaning: "A workload, or a policy or a route that touches Ray, is marked `local-config`. kustomize and kpt \
                      leave it out, and kubectl applies it",
            example: "An ALLOW policy with `config.kubernetes.io/local-config: \"true\"` in the output of `render`",
            fix: "Remove the annotation to have it judged, or take the object out",
        }
        125 InstallationConflict Warning {
            meaning: "Two objects disagree about the installation, so raygate believes neither and takes the default",
            example: "Two KubeRay operators with different accounts",
            fix: "Set the field that the message names, such as `access.operator`, or leave one object out",
        }
        117 AcceptedByConfig Info {
            meaning: "The RayAccess that `check` was given asks for something that is otherwise a finding",
            example: "A route without a login under `ingress.auth.mode: none`",
            fix: "Nothing, if that is what you want",
        }
        180 NotReadable Error {
            meaning: "You may not read all that the answer rests on, or the cluster fails to list it. `explain`, \
                      `can-reach` and `diff` give this as a warning",
            example: "`raygate check --live` as a profile's editor",
            fix: "Ask as a user who may, or mend the API that fails",
        }
        181 OutdatedPods Warning {
            meaning: "A running pod predates its template",
            example: "raygate's output applied over a cluster that runs",
            fix: "Delete the pods, as the message says",
        }
        182 OlderHeadService Warning {
            meaning: "KubeRay's head Service is older than raygate's, so the dashboard's port counts as TCP",
            example: "The same",
            fix: "Delete that Service, as the message says",
        }
        183 PolicyMissing Error {
            meaning: "The cluster lacks the policy of a workload that raygate rendered",
            example: "`kubectl delete authorizationpolicy demo-ray`",
            fix: "Apply the output again",
        }
        184 ObjectMissing Error {
            meaning: "The cluster lacks an object that raygate generated for a workload",
            example: "`kubectl delete envoyfilter demo-peers`",
            fix: "Apply the output again. If the mutating policies of `runtimeClusters` are missing, set \
                  `kubernetesVersion` first",
        }
    }
}
