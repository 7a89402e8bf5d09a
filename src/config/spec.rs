//! Declares the fields of a RayAccess, as users write them. The doc comments become the JSON Schema.

use std::collections::BTreeMap;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use super::macros::{choice, section};
use super::monitoring::Monitoring;
use super::name_types::{
    AnnotationKey, CookieName, DomainName, GroupName, HeaderName, KindName, LabelKey, LabelValue, Namespace,
    ObjectName, SectionName, ServiceName, mapping,
};
use super::network::{AccessRole, MeshMode, NetworkPolicy};
use crate::krm::Labels;

choice!(Platform { Kubeflow = "kubeflow", Istio = "istio", None = "none" });
choice!(FailOn { Error = "error", Warning = "warning" });
choice!(Isolation { Additive = "additive", Strict = "strict" });
choice!(Operator { In = "In", NotIn = "NotIn", Exists = "Exists", DoesNotExist = "DoesNotExist" });
choice!(NodeAddress { Dns = "dns", PodIp = "podIP" });
choice!(PathType { Prefix = "Prefix", Exact = "Exact", ImplementationSpecific = "ImplementationSpecific" });
choice!(BackendChoice { Dedicated = "dedicated", HeadService = "headService" });
choice!(Layout { Merged = "merged", PerHost = "perHost" });
choice!(Endpoint { Dashboard = "dashboard", Serve = "serve", Client = "client", ServeGrpc = "serveGrpc" });
choice!(AuthMode {
    Kubeflow = "kubeflow",
    Forward = "forward",
    Annotations = "annotations",
    RayToken = "rayToken",
    None = "none",
    Oidc = "oidc",
    Jwt = "jwt",
    Iap = "iap",
    ApiKey = "apiKey"
});
choice!(Implementation {
    Generic = "generic",
    EnvoyGateway = "envoyGateway",
    Istio = "istio",
    Gke = "gke",
    Traefik = "traefik"
});
choice!(ControllerName {
    Istio = "istio",
    Nginx = "nginx",
    Traefik = "traefik",
    Alb = "alb",
    Gce = "gce",
    GceInternal = "gce-internal",
    Generic = "generic"
});

impl Endpoint {
    /// Whether Serve's applications answer at this endpoint. Ray's token does not guard them.
    pub fn is_serve(self) -> bool {
        matches!(self, Self::Serve | Self::ServeGrpc)
    }

    pub fn is_grpc(self) -> bool {
        matches!(self, Self::Client | Self::ServeGrpc)
    }
}

section! {
    /// Who may reach the Ray workloads of a set of manifests, and by which routes.
    RayAccess {
        /// `raygate.fn/v1alpha1`.
        api_version: String,
        /// `RayAccess`.
        kind: String,
        /// `name` marks what this RayAccess generates. Default: `ray-access`.
        metadata: BTreeMap<String, serde_json::Value>,
        spec: Spec,
    }
}

section! {
    Spec {
        /// `kubeflow` (the default), `istio` for a plain mesh, or `none` for a cluster without one.
        platform: Platform,
        /// The namespace of workloads that name none. `--namespace` and `RAYGATE_NAMESPACE` win over it.
        namespace: Option<Namespace>,
        /// Selects workloads by their labels. Default: all.
        selector: LabelSelector,
        /// The least severity that fails the run. Default: `error`.
        fail_on: FailOn,
        /// They go on every generated object.
        #[schemars(schema_with = "mapping::<LabelKey, LabelValue>")]
        labels: BTreeMap<LabelKey, LabelValue>,
        /// Former names of this RayAccess, whose output it takes over.
        replaces: Vec<String>,
        /// `false` ignores the hosts, paths and skip annotations of the workloads. Default: `true`.
        workload_overrides: Option<bool>,
        /// The operator's version, such as "1.3.2". Unset, raygate warns wherever 1.3 and 1.7 differ.
        kuberay_version: Option<String>,
        /// The API server's version. Before "1.36", `runtimeClusters` uses the beta admission API. Default: "1.36".
        kubernetes_version: Option<String>,
        /// Adds standing objects for the clusters that users create later, from a notebook or a pipeline.
        runtime_clusters: bool,
        kubeflow: Kubeflow,
        access: Access,
        mesh: Mesh,
        network_policy: NetworkPolicy,
        ingress: Ingress,
        kubeflow_gateway: KubeflowGateway,
        http_route: Option<HttpRoute>,
        monitoring: Monitoring,
        profiles: Option<Profiles>,
        /// As a generator: manifests to read, process and emit, inside the kustomization's folder.
        files: Vec<String>,
        /// RayClusters that are defined elsewhere, and get only policy and routes.
        clusters: Vec<ExternalCluster>,
    }
}

section! {
    LabelSelector {
        match_labels: Labels,
        match_expressions: Vec<Expression>,
    }
}

section! {
    Expression {
        key: String,
        operator: Option<Operator>,
        values: Vec<String>,
    }
}

section! {
    /// How the distribution of Kubeflow logs users in. Each field is read from the input, where that shows it.
    Kubeflow {
        /// The header in which the gateway names the user. Default: `kubeflow-userid`.
        user_header: Option<HeaderName>,
        /// What that header has before the login, such as `accounts.google.com:`. Default: nothing.
        user_prefix: Option<String>,
        /// The login's cookie, which is kept from Ray. Default: `oauth2_proxy_kubeflow`.
        session_cookie: Option<CookieName>,
        /// NAMESPACE/ACCOUNT. Default: `istio-system/istio-ingressgateway-service-account`.
        gateway_account: Option<String>,
        /// For a grant to `groups`: the `iss` of the users' tokens.
        issuer: Option<String>,
        /// Where that issuer publishes its keys. Default: istiod asks the issuer.
        jwks_uri: Option<String>,
        /// The claim that lists a user's groups. A dot leads into a nested claim. Default: `groups`.
        groups_claim: Option<String>,
    }
}

section! {
    /// Who is admitted.
    Access {
        /// For pods that name none. Default: `default-editor`; on `istio`, an account generated for each workload.
        service_account_name: Option<ObjectName>,
        /// Callers admitted to every port, as principals or as NAMESPACE/ACCOUNT. `ns/*` means the workload's own namespace.
        /// Default: `cluster.local/ns/*/sa/default-editor`; on `istio`, none.
        principals: Option<Vec<String>>,
        /// Accepts principals that match callers of any namespace.
        allow_any_namespace: bool,
        /// `strict` adds a DENY policy, so that only the listed callers get in.
        isolation: Isolation,
        /// The oldest Istio that will run the output. Default: "1.25".
        istio_version: Option<String>,
        /// NAMESPACE/ACCOUNT of the KubeRay operator. Default on `kubeflow`: `kubeflow/kuberay-operator`.
        operator: Option<String>,
        /// NAMESPACE/ACCOUNT of scrapers, admitted to the metrics ports only.
        metrics_from: Vec<String>,
        /// Roles for further users and accounts.
        grants: Vec<RoleGrant>,
    }
}

section! {
    /// One role, and those who have it.
    RoleGrant {
        /// `view` reads the dashboard, `serve` calls Serve, `metrics` scrapes, and `run` runs code.
        role: Option<AccessRole>,
        /// Logins, which hold on every gateway that knows users. They may hold `{namespace}`.
        users: Vec<String>,
        /// The same for groups, as a verified token lists them.
        groups: Vec<String>,
        /// NAMESPACE/ACCOUNT, or ACCOUNT alone for the workload's own namespace.
        accounts: Vec<String>,
        /// For `metrics` only: the addresses of a scraper that has no sidecar.
        ip_blocks: Vec<String>,
        /// The profiles in which it holds. Default: each.
        profiles: Option<Vec<Namespace>>,
        /// The names of the workloads for which it holds. Default: each.
        workloads: Option<Vec<ObjectName>>,
        /// For `serve` only: prefixes by whole segments, as Serve sees them. They give no gRPC. Default: all of Serve.
        paths: Option<Vec<String>>,
    }
}

section! {
    /// What Ray needs to run in the mesh.
    Mesh {
        /// The sidecar, and the objects that give calls between a cluster's pods mTLS. Default: `true`.
        enabled: Option<bool>,
        /// `sidecar` gives mTLS between a cluster's pods. `direct` lets them reach each other with no proxy, behind a
        /// NetworkPolicy. `ambient` gives mTLS through ztunnel, with no sidecar. Default: `ambient` if the workload's
        /// Namespace in the input is, and else `sidecar`.
        mode: Option<MeshMode>,
        /// Under `ambient`: the waypoint that Kubeflow makes in each profile, with the profile's policy attached to it.
        /// Default: the one that the input's Namespace names, else a generated one.
        waypoint: Option<ServiceName>,
        /// Under `sidecar`: further ports below 32768 between a cluster's pods, such as 7000 or "9000-9010".
        extra_ports: Vec<ServicePort>,
        /// Under `sidecar`: ports from 32768 up on which Ray calls something outside the mesh. Well-known ones, and
        /// those of the input's Services, need no entry.
        external_ports: Vec<ServicePort>,
        /// Under `direct`: the cluster's Service CIDRs. Ray's calls to them keep the sidecar, and so an identity.
        service_ranges: Vec<String>,
        /// Under `sidecar`: bounds the ports of Ray's worker processes, such as "10002-10101". Default: no bound.
        worker_ports: Option<String>,
        /// Has no effect: nodes go by their pod's address.
        node_address: NodeAddress,
        /// Default: `cluster.local`.
        cluster_domain: Option<DomainName>,
    }
}

section! {
    /// Routes through an ingress controller.
    Ingress {
        /// Default: `true`.
        enabled: Option<bool>,
        /// Default: inferred from `className`, else `istio`.
        controller: Option<ControllerName>,
        class_name: Option<ObjectName>,
        /// They win over the controller's presets. Values take `{name}` and `{namespace}`.
        #[schemars(schema_with = "mapping::<AnnotationKey, String>")]
        annotations: Labels,
        /// Default: `{name}.{namespace}.ray.localhost`. The empty string matches any host.
        host: Option<String>,
        /// Default: `/`. A prefix is stripped for Ray.
        path: Option<String>,
        /// Default: `Prefix`. With `ImplementationSpecific`, the path and its rewrite are your own.
        path_type: Option<PathType>,
        tls: Vec<Tls>,
        /// `dedicated` (the default) generates a Service; `headService` uses KubeRay's.
        backend: BackendChoice,
        /// Replaces `host`, `path` and `pathType`.
        hosts: Vec<Host>,
        /// `merged` gives one Ingress wherever annotations allow; `perHost`, one for each host. Default: one for each
        /// workload where that takes no further balancer, else `merged`.
        layout: Option<Layout>,
        /// Names a merged Ingress, so that it keeps its address. Default: after its first workload by name.
        name: Option<ObjectName>,
        auth: Auth,
        source: Source,
    }
}

section! {
    /// A certificate, as in an Ingress.
    Tls {
        /// Default: the generated hosts.
        hosts: Vec<String>,
        secret_name: Option<String>,
    }
}

section! {
    Host {
        /// With `{name}` it stands once for each workload. Default: as `ingress.host`.
        host: Option<String>,
        /// Where its Services are. Required if the input spans namespaces.
        namespace: Option<Namespace>,
        /// Default: the dashboard at `/`.
        paths: Vec<HostPath>,
        /// Replaces the section's login on this host.
        auth: Option<Auth>,
    }
}

section! {
    /// One path, leading to a Ray endpoint or to any Service.
    HostPath {
        /// Default: `/`.
        path: Option<String>,
        path_type: PathType,
        /// Default: `dashboard`, unless there is a `serviceName`.
        endpoint: Option<Endpoint>,
        service_name: Option<String>,
        /// A number or a name.
        service_port: Option<ServicePort>,
        /// Whether the backend gets the path without this prefix. Default: `true` for Ray, but `false` for a path that is,
        /// or lies under, the `route_prefix` of one of Serve's applications.
        strip_prefix: Option<bool>,
    }
}

section! {
    /// The login in front of a route.
    Auth {
        /// Inferred where it is evident, and never as `none`.
        mode: Option<AuthMode>,
        /// Forward authentication: the URL that is asked about each request.
        url: Option<String>,
        /// Where a browser is sent to log in.
        sign_in: Option<String>,
        /// Hands Serve applications the `Authorization` header, which behind a login holds the user's token.
        keep_authorization: bool,
        /// `forward` on Istio's Gateway: the mesh's extension provider that is asked.
        provider: Option<String>,
        /// Whose tokens count, such as `https://id.example.com`.
        issuer: Option<String>,
        /// Where the issuer publishes its keys.
        jwks_uri: Option<String>,
        /// A token must be for one of these. Default: `clientID`, else any.
        audiences: Vec<String>,
        /// For `oidc` and `iap`: the OAuth client.
        #[serde(rename = "clientID")]
        client_id: Option<String>,
        /// The name of a Secret beside the workload, which holds that client's secret.
        client_secret: Option<String>,
        /// What `oidc` asks the issuer for. Default: `openid`, `email`, and `groups` if `allow` names any.
        scopes: Vec<String>,
        /// Admits to all that the route leads to. It may be left out where `access.grants` name users or groups.
        allow: Option<Allow>,
        /// For `apiKey`: the name of a Secret beside the workload, each of whose values is a key.
        keys_secret: Option<String>,
        /// For `apiKey`: the header that brings the key. Default: `Authorization`, with `Bearer ` before the key.
        header: Option<HeaderName>,
    }
}

section! {
    /// Which of those who can log in get in.
    Allow {
        users: Vec<String>,
        groups: Vec<String>,
        /// Admits everyone who has a token of the issuer.
        everyone: bool,
        /// The claim that holds the user. Default: `email`.
        user_claim: Option<String>,
        /// The claim that lists the groups. A dot leads into a nested claim. Default: `groups`.
        groups_claim: Option<String>,
    }
}

section! {
    /// How the mesh recognises the controller.
    Source {
        /// NAMESPACE/ACCOUNT. Default: the usual one for nginx, traefik and istio.
        service_account: Option<String>,
        /// The addresses of a controller outside the mesh.
        ip_blocks: Vec<String>,
        /// States that no tenant can aim the controller at another profile.
        trusted: bool,
    }
}

section! {
    /// A VirtualService behind Kubeflow's login.
    KubeflowGateway {
        /// Default: on `kubeflow`, when the namespace is known.
        enabled: Option<bool>,
        /// Default: `kubeflow/kubeflow-gateway`.
        gateway: Option<String>,
        /// Default: `dashboard`, and `serve` too if `servePath` is set or a user has that role.
        endpoints: Option<Vec<Endpoint>>,
        /// The dashboard's. Default: `/ray/{namespace}/{name}/`.
        path: Option<String>,
        /// Default: `/ray-serve/{namespace}/{name}/`.
        serve_path: Option<String>,
    }
}

section! {
    /// Routes through a Gateway of the Gateway API.
    HttpRoute {
        parent_refs: Vec<ParentRef>,
        /// Who serves those Gateways. Default: by their GatewayClass in the input, else `generic`.
        implementation: Option<Implementation>,
        /// Default: as `ingress.host`.
        host: Option<String>,
        /// Default: `/`. A prefix is stripped.
        path: Option<String>,
        /// Replaces `host` and `path`, as `ingress.hosts` does.
        hosts: Vec<Host>,
        /// Default: `ingress.auth`.
        auth: Option<Auth>,
        /// Default: `ingress.source`, and the Gateway's own pods.
        source: Option<Source>,
    }
}

section! {
    /// A Gateway, as in an HTTPRoute.
    ParentRef {
        group: Option<GroupName>,
        kind: Option<KindName>,
        namespace: Option<Namespace>,
        #[schemars(with = "ObjectName")]
        name: String,
        section_name: Option<SectionName>,
        port: Option<u16>,
    }
}

section! {
    /// Copies each workload that has no namespace into each profile.
    Profiles {
        names: Option<Vec<Namespace>>,
        /// Takes the names of the Kubeflow Profiles in the input.
        from_input: bool,
    }
}

section! {
    ExternalCluster {
        name: String,
        /// Default: 8265.
        dashboard_port: Option<u16>,
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize, Serialize, derive_more::Display)]
#[serde(untagged)]
pub enum ServicePort {
    Number(u16),
    Name(String),
}

impl Default for ServicePort {
    fn default() -> Self {
        Self::Number(80)
    }
}

impl JsonSchema for ServicePort {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "ServicePort".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["integer", "string"]})
    }
}

/// Returns the JSON Schema of a RayAccess, with every subschema inlined.
pub fn schema() -> serde_json::Value {
    schema_of::<RayAccess>()
}

pub(super) fn schema_of<T: JsonSchema>() -> serde_json::Value {
    let settings = schemars::generate::SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<T>().to_value()
}
