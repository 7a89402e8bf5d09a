nameReference:
# What selects a RayCluster's pods.
- kind: RayCluster
  group: ray.io
  fieldSpecs:
  - kind: AuthorizationPolicy
    path: spec/selector/matchLabels/ray.io\/cluster
  - kind: Service
    path: spec/selector/ray.io\/cluster
  - kind: EnvoyFilter
    path: spec/workloadSelector/labels/ray.io\/cluster
  - kind: DestinationRule
    path: spec/workloadSelector/matchLabels/ray.io\/cluster
  - kind: NetworkPolicy
    path: spec/podSelector/matchLabels/ray.io\/cluster
  - kind: NetworkPolicy
    path: spec/ingress/from/podSelector/matchLabels/ray.io\/cluster
  - kind: NetworkPolicy
    path: spec/egress/to/podSelector/matchLabels/ray.io\/cluster
  - kind: RayJob
    path: spec/clusterSelector/ray.io\/cluster
  - kind: RayCronJob
    path: spec/jobTemplate/clusterSelector/ray.io\/cluster
  - kind: RayCronJob
    path: spec/jobTemplate/spec/clusterSelector/ray.io\/cluster
# What selects a RayService's pods.
- kind: RayService
  group: ray.io
  fieldSpecs:
  - kind: AuthorizationPolicy
    path: spec/selector/matchLabels/raygate.fn\/rayservice
  - kind: Service
    path: spec/selector/raygate.fn\/rayservice
  - kind: EnvoyFilter
    path: spec/workloadSelector/labels/raygate.fn\/rayservice
  - kind: DestinationRule
    path: spec/workloadSelector/matchLabels/raygate.fn\/rayservice
  - kind: NetworkPolicy
    path: spec/podSelector/matchLabels/raygate.fn\/rayservice
  - kind: NetworkPolicy
    path: spec/ingress/from/podSelector/matchLabels/raygate.fn\/rayservice
  - kind: NetworkPolicy
    path: spec/egress/to/podSelector/matchLabels/raygate.fn\/rayservice
  - kind: RayService
    path: spec/rayClusterConfig/headGroupSpec/template/metadata/labels/raygate.fn\/rayservice
  - kind: RayService
    path: spec/rayClusterConfig/workerGroupSpecs/template/metadata/labels/raygate.fn\/rayservice
# What selects a RayJob's pods.
- kind: RayJob
  group: ray.io
  fieldSpecs:
  - kind: AuthorizationPolicy
    path: spec/selector/matchLabels/raygate.fn\/rayjob
  - kind: Service
    path: spec/selector/raygate.fn\/rayjob
  - kind: EnvoyFilter
    path: spec/workloadSelector/labels/raygate.fn\/rayjob
  - kind: DestinationRule
    path: spec/workloadSelector/matchLabels/raygate.fn\/rayjob
  - kind: NetworkPolicy
    path: spec/podSelector/matchLabels/raygate.fn\/rayjob
  - kind: NetworkPolicy
    path: spec/ingress/from/podSelector/matchLabels/raygate.fn\/rayjob
  - kind: NetworkPolicy
    path: spec/egress/to/podSelector/matchLabels/raygate.fn\/rayjob
  - kind: RayJob
    path: spec/rayClusterSpec/headGroupSpec/template/metadata/labels/raygate.fn\/rayjob
  - kind: RayJob
    path: spec/rayClusterSpec/workerGroupSpecs/template/metadata/labels/raygate.fn\/rayjob
# What selects a RayCronJob's pods.
- kind: RayCronJob
  group: ray.io
  fieldSpecs:
  - kind: AuthorizationPolicy
    path: spec/selector/matchLabels/raygate.fn\/raycronjob
  - kind: Service
    path: spec/selector/raygate.fn\/raycronjob
  - kind: EnvoyFilter
    path: spec/workloadSelector/labels/raygate.fn\/raycronjob
  - kind: DestinationRule
    path: spec/workloadSelector/matchLabels/raygate.fn\/raycronjob
  - kind: NetworkPolicy
    path: spec/podSelector/matchLabels/raygate.fn\/raycronjob
  - kind: NetworkPolicy
    path: spec/ingress/from/podSelector/matchLabels/raygate.fn\/raycronjob
  - kind: NetworkPolicy
    path: spec/egress/to/podSelector/matchLabels/raygate.fn\/raycronjob
  - kind: RayCronJob
    path: spec/jobTemplate/rayClusterSpec/headGroupSpec/template/metadata/labels/raygate.fn\/raycronjob
  - kind: RayCronJob
    path: spec/jobTemplate/spec/rayClusterSpec/headGroupSpec/template/metadata/labels/raygate.fn\/raycronjob
  - kind: RayCronJob
    path: spec/jobTemplate/rayClusterSpec/workerGroupSpecs/template/metadata/labels/raygate.fn\/raycronjob
  - kind: RayCronJob
    path: spec/jobTemplate/spec/rayClusterSpec/workerGroupSpecs/template/metadata/labels/raygate.fn\/raycronjob
# Route backends and DestinationRules. kustomize knows the backends of an Ingress already.
- kind: Service
  version: v1
  fieldSpecs:
  - kind: VirtualService
    path: spec/http/route/destination/host
  - kind: DestinationRule
    path: spec/host
  - kind: HTTPRoute
    path: spec/rules/backendRefs/name
  - kind: HTTPRoute
    path: spec/parentRefs/name
  - kind: AuthorizationPolicy
    path: spec/targetRefs/name
  - kind: GCPBackendPolicy
    path: spec/targetRef/name
  - kind: HealthCheckPolicy
    path: spec/targetRef/name
# What puts a login before a route.
- kind: HTTPRoute
  group: gateway.networking.k8s.io
  fieldSpecs:
  - kind: SecurityPolicy
    path: spec/targetRefs/name
- kind: Middleware
  group: traefik.io
  fieldSpecs:
  - kind: HTTPRoute
    path: spec/rules/filters/extensionRef/name
- kind: Secret
  version: v1
  fieldSpecs:
  - kind: SecurityPolicy
    path: spec/oidc/clientSecret/name
  - kind: GCPBackendPolicy
    path: spec/default/iap/oauth2ClientSecret/name
# A waypoint, whose account has the name of its Gateway.
- kind: Gateway
  group: gateway.networking.k8s.io
  fieldSpecs:
  - kind: Service
    path: metadata/labels/istio.io\/use-waypoint
  - kind: RayService
    path: spec/serveService/metadata/labels/istio.io\/use-waypoint
  - kind: AuthorizationPolicy
    path: spec/targetRefs/name
  - kind: AuthorizationPolicy
    path: spec/rules/from/source/serviceAccounts
  - kind: AuthorizationPolicy
    path: spec/rules/from/source/notServiceAccounts
# Accounts, in pods and in the policies that admit them.
- kind: ServiceAccount
  version: v1
  fieldSpecs:
  - kind: Service
    path: metadata/annotations/alpha.istio.io\/kubernetes-serviceaccounts
  - kind: AuthorizationPolicy
    path: spec/rules/from/source/serviceAccounts
  - kind: AuthorizationPolicy
    path: spec/rules/from/source/notServiceAccounts
  - kind: RayCluster
    path: spec/headGroupSpec/template/spec/serviceAccountName
  - kind: RayCluster
    path: spec/workerGroupSpecs/template/spec/serviceAccountName
  - kind: RayService
    path: spec/rayClusterConfig/headGroupSpec/template/spec/serviceAccountName
  - kind: RayService
    path: spec/rayClusterConfig/workerGroupSpecs/template/spec/serviceAccountName
  - kind: RayJob
    path: spec/rayClusterSpec/headGroupSpec/template/spec/serviceAccountName
  - kind: RayJob
    path: spec/rayClusterSpec/workerGroupSpecs/template/spec/serviceAccountName
  - kind: RayCronJob
    path: spec/jobTemplate/rayClusterSpec/headGroupSpec/template/spec/serviceAccountName
  - kind: RayCronJob
    path: spec/jobTemplate/spec/rayClusterSpec/headGroupSpec/template/spec/serviceAccountName
  - kind: RayCronJob
    path: spec/jobTemplate/rayClusterSpec/workerGroupSpecs/template/spec/serviceAccountName
  - kind: RayCronJob
    path: spec/jobTemplate/spec/rayClusterSpec/workerGroupSpecs/template/spec/serviceAccountName
  - kind: RayJob
    path: spec/submitterPodTemplate/spec/serviceAccountName
  - kind: RayCronJob
    path: spec/jobTemplate/submitterPodTemplate/spec/serviceAccountName
  - kind: RayCronJob
    path: spec/jobTemplate/spec/submitterPodTemplate/spec/serviceAccountName
