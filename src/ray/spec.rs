//! The fields of KubeRay's resources that raygate reads. All other fields are ignored and left as they are.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::config::{PathType, ServicePort};
use crate::json::{Json, Text};
use crate::krm::{Labels, Place};
use crate::report::{Code, Report};
use crate::yaml;
use crate::yaml::{Fault, Typing};

macro_rules! fields {
    ($name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty),* $(,)? }) => {
        #[derive(Clone, Debug, Default, Deserialize)]
        #[serde(default, rename_all = "camelCase", expecting = "a mapping")]
        #[allow(clippy::struct_field_names, reason = "the names are KubeRay's")]
        pub struct $name {
            $($(#[$attribute])* pub $field: $type,)*
            /// Without a flattened field, serde would also read a struct from a list.
            #[serde(flatten)]
            _mapping_only: (),
        }
    };
}

fields!(Metadata { name: String, generate_name: String, namespace: String, labels: Labels, annotations: Labels });

fields!(ClusterSpec {
    head_group_spec: Option<Box<GroupSpec>>,
    worker_group_specs: Vec<GroupSpec>,
    ray_version: Text,
    enable_in_tree_autoscaling: bool,
    autoscaler_options: AutoscalerOptions,
    gcs_fault_tolerance_options: Option<Json>,
    auth_options: Option<Mode>,
    tls_options: TlsOptions,
    network_policy: Option<Box<NetworkPolicy>>,
    head_service_annotations: Labels,
});

fields!(AutoscalerOptions { env: Vec<EnvVar>, env_from: Vec<Json>, });
fields!(TlsOptions { enabled: bool });
fields!(Mode { mode: String });

fields!(NetworkPolicy { mode: String, head: NetworkRules, worker: NetworkRules, worker_groups: Vec<NetworkRules> });
fields!(NetworkRules { group_name: String, ingress_rules: Vec<Json>, egress_rules: Vec<Json> });

impl NetworkPolicy {
    pub fn denies_ingress(&self) -> bool {
        self.mode != "DenyAllEgress"
    }

    pub fn denies_egress(&self) -> bool {
        self.mode != "DenyAllIngress"
    }
}

fields!(GroupSpec {
    group_name: Text,
    ray_start_params: Labels,
    labels: Labels,
    resources: Labels,
    template: Template,
    service_type: String,
    head_service: Option<Box<Service>>,
    enable_ingress: bool,
    ingress_options: IngressOptions,
});

fields!(IngressOptions {
    host: Option<String>,
    path: Option<String>,
    path_type: Option<PathType>,
    tls: Vec<crate::config::Tls>,
});

fields!(Template { metadata: Metadata, spec: PodSpec });

fields!(PodSpec {
    service_account_name: String,
    service_account: String,
    host_network: bool,
    restart_policy: String,
    containers: Vec<Container>,
    init_containers: Vec<Container>,
    security_context: SecurityContext,
});

fields!(SecurityContext { sysctls: Vec<EnvVar>, });

fields!(Container {
    name: String,
    image: String,
    command: Vec<Text>,
    args: Vec<Text>,
    env: Vec<EnvVar>,
    env_from: Vec<Json>,
    volume_mounts: Vec<VolumeMount>,
    ports: Vec<ContainerPort>,
    resources: Resources,
});

fields!(VolumeMount { mount_path: String });

fields!(EnvVar {
    name: String,
    value: Text,
    value_from: Option<Json>,
});

fields!(ContainerPort { name: String, container_port: u16, host_port: u16, protocol: String });

impl ContainerPort {
    pub fn is_tcp(&self) -> bool {
        ["", "TCP"].contains(&self.protocol.as_str())
    }
}

fields!(Resources { limits: Labels, requests: Labels });

fields!(Service { metadata: Metadata, spec: ServiceSpec });

fields!(ServiceSpec {
    r#type: String,
    #[serde(rename = "clusterIP")]
    cluster_ip: String,
    #[serde(rename = "externalIPs")]
    external_ips: Vec<String>,
    load_balancer_source_ranges: Vec<Text>,
    ports: Vec<ServicePortSpec>,
});

fields!(ServicePortSpec {
    name: String,
    port: u16,
    target_port: Option<ServicePort>,
    app_protocol: Option<String>,
});

fields!(ServeSpec {
    serve_config_v2: String,
    serve_service: Option<Box<Service>>,
    upgrade_strategy: UpgradeStrategy,
});

pub const SERVE_GRPC_PORT: u16 = 9000;

impl ServeSpec {
    pub fn config(&self) -> Result<Json, Fault> {
        yaml::read(&self.serve_config_v2, Typing::Kubernetes)
    }

    /// Whether upgrades are incremental. Each cluster then has its own Serve Service, behind the operator's Gateway.
    pub fn upgrades_incrementally(&self) -> bool {
        self.upgrade_strategy.r#type == "NewClusterWithIncrementalUpgrade"
    }

    /// Returns the port that Serve listens on, or `None` if the configuration does not show it.
    pub fn http_port(&self) -> Option<u16> {
        match &self.config().ok()?["http_options"]["port"] {
            Json::Null => Some(8000),
            port => port.as_u64()?.try_into().ok().filter(|&port| port > 0),
        }
    }

    /// The name of each application that takes HTTP, and its `route_prefix` without a final slash.
    pub fn applications(&self) -> Vec<(String, String)> {
        let config = self.config().unwrap_or_default();
        let read = |application: &Json| {
            let prefix = application.get("route_prefix").map_or(Some("/"), Json::as_str)?;
            let name = application["name"].as_str().unwrap_or("default");
            Some((name.to_owned(), prefix.trim_end_matches('/').to_owned()))
        };
        config["applications"].children().filter_map(read).collect()
    }

    /// The port of Serve's gRPC proxy, which runs only if it has a servicer.
    pub fn grpc_port(&self) -> Option<u16> {
        let config = self.config().ok()?;
        let options = &config["grpc_options"];
        options["grpc_servicer_functions"].as_array()?.first()?;
        match &options["port"] {
            Json::Null => Some(SERVE_GRPC_PORT),
            port => port.as_u64()?.try_into().ok().filter(|&port| port > 0),
        }
    }
}

fields!(UpgradeStrategy { r#type: String, cluster_upgrade_options: ClusterUpgradeOptions });
fields!(ClusterUpgradeOptions { gateway_class_name: String });

fields!(JobSpec {
    submission_mode: String,
    submitter_pod_template: Option<Template>,
    cluster_selector: Labels,
    shutdown_after_job_finishes: bool,
});

/// Reads the field of `object` that `place` names. Null counts as absent, as it does for the API server.
pub fn read<T: DeserializeOwned + Default>(object: &Json, place: &Place, report: &mut Report) -> Option<T> {
    let value = place.field.of(object);
    if value.is_null() {
        return Some(T::default());
    }
    serde_path_to_error::deserialize(without_nulls(value))
        .map_err(|error| {
            let message = format!("{}. Correct it to the type that KubeRay's CRD gives this field", error.inner());
            report.add(Code::InvalidWorkload, &place.along(error.path()), message);
        })
        .ok()
}

fn without_nulls(value: &Json) -> Value {
    match value {
        Json::Object(map) => map.iter().filter(|(_, v)| !v.is_null()).map(|(k, v)| (&**k, without_nulls(v))).collect(),
        Json::Array(items) => items.iter().map(without_nulls).collect(),
        scalar => scalar.into(),
    }
}
