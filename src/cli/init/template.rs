//! Writes the text of a first RayAccess. A setting that was not chosen starts with `# `, and a remark with `## `.

use clap::Args;

use crate::config::{ControllerName, MeshMode, Platform};
use crate::ray::Kind;
use crate::yaml::write;

/// How many workloads the heading names.
const NAMED: usize = 5;

#[derive(Args)]
pub struct Choices {
    /// What the cluster has already
    #[arg(long, value_enum, default_value_t)]
    pub platform: Platform,
    /// How a cluster's pods reach each other [default: ambient if the folder's Namespace is, else sidecar]
    #[arg(long, value_enum)]
    pub mode: Option<MeshMode>,
    /// The ingress controller [default: outside Kubeflow, that of the folder's Ingresses]
    #[arg(long, value_enum)]
    pub controller: Option<ControllerName>,
    /// The dashboards' host, such as '{name}.{namespace}.example.com'
    #[arg(long)]
    host: Option<String>,
    /// The forward authentication service that nginx or Traefik asks
    #[arg(long, value_name = "URL")]
    auth_url: Option<String>,
    /// KubeRay's operator, which RayJobs and RayServices need outside Kubeflow
    #[arg(long, value_name = "NAMESPACE/ACCOUNT")]
    operator: Option<String>,
    /// Admit only those whom the RayAccess lists, whatever other policies allow
    #[arg(long)]
    strict: bool,
}

impl Choices {
    /// Whether `--operator` is needed and missing. Without a mesh the NetworkPolicy must name KubeRay's operator, and
    /// no Ray manifest says where the operator runs.
    pub fn lacks_operator(&self, workloads: &[(Kind, &str)]) -> bool {
        self.platform == Platform::None && self.operator.is_none() && need_operator(workloads)
    }
}

fn need_operator(workloads: &[(Kind, &str)]) -> bool {
    workloads.iter().any(|(kind, _)| *kind != Kind::Cluster)
}

#[derive(Default)]
struct Text(String);

impl Text {
    fn line(&mut self, depth: usize, text: &str) {
        self.0.extend([&"  ".repeat(depth), text, "\n"]);
    }

    /// Writes the field with its `chosen` value, or else as a comment with the `example`.
    fn field(&mut self, depth: usize, remark: &str, key: &str, chosen: Option<&str>, example: &str) {
        self.line(depth, &format!("## {remark}"));
        match chosen {
            Some(value) => self.0 += &write::entry(key, &value.into(), 2 * depth),
            None => self.line(depth, &format!("# {key}: {example}")),
        }
    }
}

/// Returns the text of the RayAccess. `package` is `Some` for a kpt package, and holds the namespace that was given.
#[expect(clippy::option_option, reason = "a package may have no namespace")]
pub fn ray_access(
    flags: &Choices,
    mesh_mode: Option<MeshMode>,
    controller: Option<ControllerName>,
    workloads: &[(Kind, &str)],
    package: Option<Option<&str>>,
) -> String {
    let mut text = Text::default();
    text.line(0, "## Who may reach Ray, and by which routes. `raygate schema` describes every field.");
    if !workloads.is_empty() {
        let names =
            workloads.iter().take(NAMED).map(|(kind, name)| format!("{} {}", kind.name(), name.escape_default()));
        let more = if workloads.len() > NAMED { " and others" } else { "" };
        text.line(0, &format!("## It covers {}{more}.", names.collect::<Vec<_>>().join(", ")));
    }
    text.line(0, "apiVersion: raygate.fn/v1alpha1\nkind: RayAccess\nmetadata:\n  name: ray-access");
    if package.is_some() {
        text.line(1, "annotations:\n    config.kubernetes.io/local-config: \"true\"");
    }
    text.line(0, "spec:");
    if let Some(namespace) = package {
        text.field(1, "For workloads that name none.", "namespace", namespace, "team-a");
    }
    let platform = flags.platform.to_string();
    text.field(
        1,
        "kubeflow, istio for a plain mesh, or none for a cluster without one.",
        "platform",
        Some(&platform),
        "",
    );
    text.field(1, "kustomize shows raygate's warnings only if they fail the build.", "failOn", None, "warning");
    if let Some(chosen) = mesh_mode {
        text.line(1, "mesh:");
        text.field(
            2,
            "sidecar, direct for the most speed, or ambient for a mesh without sidecars.",
            "mode",
            Some(&chosen.to_string()),
            "",
        );
    }
    write_access(&mut text, flags, need_operator(workloads));
    write_ingress(&mut text, flags, controller);
    text.0
}

fn write_access(text: &mut Text, flags: &Choices, needs_operator: bool) {
    text.line(1, "access:");
    let remark = match flags.platform {
        Platform::Kubeflow => "Who may run code, besides Ray's own pods. The default is the profile's default-editor.",
        _ => "Who may run code, besides Ray's own pods. The default is nobody.",
    };
    if flags.platform != Platform::None || flags.strict {
        text.field(2, remark, "principals", None, "[cluster.local/ns/*/sa/default-editor]");
        let remark = "strict also shuts out those whom other policies admit.";
        text.field(2, remark, "isolation", flags.strict.then_some("strict"), "strict");
    }
    text.field(2, "Scrapers, as NAMESPACE/ACCOUNT.", "metricsFrom", None, "[monitoring/prometheus]");
    if flags.operator.is_some() || (needs_operator && flags.platform != Platform::Kubeflow) {
        let remark = "RayJobs and RayServices work only once you name KubeRay's operator here.";
        text.field(2, remark, "operator", flags.operator.as_deref(), "ray-system/kuberay-operator");
    }
}

fn write_ingress(text: &mut Text, flags: &Choices, controller: Option<ControllerName>) {
    text.line(1, "ingress:");
    let own_gateway =
        flags.platform == Platform::Kubeflow && controller.is_none_or(|name| name == ControllerName::Istio);
    let has_login = own_gateway || flags.auth_url.is_some();
    let is_shared = !own_gateway && flags.platform != Platform::None;
    if !has_login || is_shared {
        let needs = if is_shared { "`auth` and `source` are" } else { "`auth` is" };
        text.line(2, &format!("## Whoever reaches a dashboard runs code. Remove this line once {needs} set."));
        text.line(2, "enabled: false");
    }
    let name = controller.map(|name| name.to_string());
    text.field(2, "istio, nginx, traefik, alb, gce, gce-internal or generic.", "controller", name.as_deref(), "nginx");
    let example = "\"{name}.{namespace}.example.com\"";
    text.field(2, "{name} and {namespace} are those of each workload.", "host", flags.host.as_deref(), example);
    if !own_gateway || flags.auth_url.is_some() {
        text.line(2, "auth:");
        let remark = "The login service that nginx or Traefik asks. Other controllers take a `mode`.";
        text.field(3, remark, "url", flags.auth_url.as_deref(), "https://login.example.com/oauth2/auth");
    }
    if is_shared {
        let remark = "Only if no tenant can aim the controller at another's Services: `raygate why RG061`.";
        text.field(2, remark, "source", None, "{trusted: true}");
    }
}
