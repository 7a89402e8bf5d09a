//! Makes the checks on a configuration that need no workload.

use super::{Config, Principal, Version};
use crate::report::{Code, Report};

pub fn validate(config: &Config, report: &mut Report) {
    let spec = &config.spec;

    if spec.profiles.as_ref().is_some_and(|profiles| profiles.names.is_none() && !profiles.from_input) {
        report.add(Code::InvalidConfig, &config.at("profiles"), "give `names`, or set `fromInput: true`");
    }
    for key in spec.labels.keys().map(|key| &**key) {
        let is_ours = key == "app.kubernetes.io/managed-by"
            || ["ray.io/", "istio.io/", "raygate.fn/"].iter().any(|it| key.starts_with(it));
        // The label istio.io/rev only says which istiod reads an object.
        if is_ours && key != "istio.io/rev" {
            let message = "raygate, KubeRay or Istio acts on this label. Choose another";
            report.add(Code::InvalidConfig, &config.at("labels").key(key), message);
        }
    }
    validate_platform(config, report);
    super::network_settings::validate(config, report);
    super::routes::validate(config, report);
    validate_runtime_clusters(config, report);
    spec.monitoring.validate(&config.at("monitoring"), report);
}

fn validate_runtime_clusters(config: &Config, report: &mut Report) {
    let mut unsupported = |message: &str| {
        if config.spec.runtime_clusters {
            report.add(Code::RuntimeUnsupported, &config.at("runtimeClusters"), message);
        }
    };
    if config.kubernetes.is_some_and(|version| version < Version(1, 34, 0)) {
        unsupported("this needs the MutatingAdmissionPolicy of Kubernetes 1.34. Upgrade, or render each cluster");
    }
    if !config.in_mesh() && !config.wants_network_policy() {
        unsupported(
            "on platform `none` only a NetworkPolicy can close those clusters. Remove networkPolicy.enabled: false",
        );
    }
}

fn validate_platform(config: &Config, report: &mut Report) {
    let spec = &config.spec;
    if !config.in_mesh() {
        if config.strict() {
            let message = "platform `none` has no mesh to enforce strict isolation. Choose `istio` or `kubeflow`";
            report.add(Code::InvalidConfig, &config.at("access.isolation"), message);
        } else if config.wants_network_policy() {
            for (principal, place) in &config.principals {
                if let Principal::Spanning(pattern) = principal {
                    let message = format!(
                        "without a mesh nothing checks {pattern:?}, so every pod of the cluster could run code. Name \
                         the pods in networkPolicy.from"
                    );
                    report.add(Code::PortUnguarded, place, message);
                } else if *principal != Principal::OwnNamespace {
                    let message = "a NetworkPolicy cannot tell accounts apart, so every pod of this one's namespace can \
                                   run code on the cluster. To narrow that, name pods by label in networkPolicy.from";
                    report.add(Code::WholeNamespace, place, message);
                }
            }
        } else if !config.principals.is_empty() || !config.scrapers.is_empty() {
            let message = "platform `none` gives no policy, so these callers are not the only ones that get in. \
                           Choose `istio` or `kubeflow`, remove networkPolicy.enabled: false, or remove them";
            report.add(Code::NoEffect, &config.at("access"), message);
        }
    }
    if !config.on_kubeflow() && spec.kubeflow_gateway.enabled == Some(true) {
        let message = "only platform `kubeflow` has the login that guards this route. Use `ingress` or `httpRoute`";
        report.add(Code::Unsupported, &config.at("kubeflowGateway.enabled"), message);
    }
    if spec
        .kubeflow
        .user_prefix
        .iter()
        .flat_map(|text| text.bytes())
        .any(|byte| !byte.is_ascii_graphic() || b",*".contains(&byte))
    {
        report.add(Code::InvalidConfig, &config.at("kubeflow.userPrefix"), "write it without spaces, commas and `*`");
    }
}
