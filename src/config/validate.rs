//! Checks on a configuration that need no workload.

use super::names::{self, is_url};
use super::ranges::ip_block;
use super::{Account, AuthMode, Config, Principal, ServicePort, Version};
use crate::report::{Code, Report};

pub fn validate(config: &Config, report: &mut Report) {
    let spec = &config.spec;

    let named = [
        ("namespace", spec.namespace.as_deref().filter(|text| !text.is_empty()).map(names::namespace)),
        ("access.serviceAccountName", spec.access.service_account_name.as_deref().map(names::object)),
        ("kubeflow.userHeader", spec.kubeflow.user_header.as_deref().map(names::token)),
        ("kubeflow.sessionCookie", spec.kubeflow.session_cookie.as_deref().map(names::token)),
        ("mesh.clusterDomain", spec.mesh.cluster_domain.as_deref().map(names::object)),
    ];
    for (field, result) in named {
        result.map(|result| report.check(Code::InvalidConfig, &config.at(field), result));
    }
    let profiles = spec.profiles.iter().flat_map(|profiles| profiles.names.iter().flatten());
    report.check_each(Code::InvalidConfig, &config.at("profiles.names"), profiles, |name| names::namespace(name));
    if spec.profiles.as_ref().is_some_and(|profiles| profiles.names.is_none() && !profiles.from_input) {
        report.add(Code::InvalidConfig, &config.at("profiles"), "give `names`, or set `fromInput: true`");
    }
    platform(config, report);
    super::network_settings::validate(config, report);
    ingress(config, report);
    other_routes(config, report);
    runtime_clusters(config, report);
    spec.monitoring.validate(&config.at("monitoring"), report);
}

fn runtime_clusters(config: &Config, report: &mut Report) {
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

fn platform(config: &Config, report: &mut Report) {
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

fn ingress(config: &Config, report: &mut Report) {
    let ingress = &config.spec.ingress;
    let mut invalid = |place, message: &str| report.add(Code::InvalidConfig, &place, message);
    if !ingress.hosts.is_empty() && (ingress.host.is_some() || ingress.path.is_some() || ingress.path_type.is_some()) {
        invalid(config.at("ingress.hosts"), "`hosts` replaces `host`, `path` and `pathType`. Move them into the list");
    }
    let auth = &ingress.auth;
    match (auth.mode, &auth.url) {
        (Some(AuthMode::Forward), None) => {
            invalid(config.at("ingress.auth.url"), "mode `forward` needs the URL to ask");
        }
        (None | Some(AuthMode::Forward), Some(_)) | (_, None) => {}
        (Some(_), Some(_)) => {
            invalid(config.at("ingress.auth.url"), "only mode `forward` asks a URL. Remove one of them");
        }
    }
    if auth.sign_in.is_some() && auth.url.is_none() {
        invalid(config.at("ingress.auth.signIn"), "a sign-in page guards nothing without `url`. Add `url`");
    }
    for (field, url) in [("ingress.auth.url", &auth.url), ("ingress.auth.signIn", &auth.sign_in)] {
        if url.as_deref().is_some_and(|url| !is_url(url)) {
            invalid(
                config.at(field),
                "write a whole URL that starts with http:// or https://, without spaces or quotes",
            );
        }
    }
    for (index, host) in ingress.hosts.iter().enumerate() {
        let place = config.at("ingress.hosts").index(index);
        if let Some(Err(error)) = host.namespace.as_deref().map(names::namespace) {
            invalid(place.key("namespace"), &error.to_string());
        }
        for (index, path) in host.paths.iter().enumerate() {
            let place = place.key("paths").index(index);
            match (path.endpoint, &path.service_name, &path.service_port) {
                (None, Some(_), Some(ServicePort::Name(name)))
                    if name.len() > 15 || names::namespace(name).is_err() =>
                {
                    invalid(place.key("servicePort"), "write a port's number, or its name of at most 15 characters");
                }
                (_, None, None) | (None, Some(_), Some(_)) => {}
                _ => invalid(place, "give either `endpoint`, or both `serviceName` and `servicePort`"),
            }
        }
    }
    for key in ingress.annotations.keys() {
        report.check(Code::InvalidConfig, &config.at("ingress.annotations").key(key), names::annotation_key(key));
    }
    report.check_each(Code::InvalidConfig, &config.at("ingress.source.ipBlocks"), &ingress.source.ip_blocks, |it| {
        ip_block(it)
    });
}

fn other_routes(config: &Config, report: &mut Report) {
    if let Some(gateway) = &config.spec.kubeflow_gateway.gateway {
        let place = config.at("kubeflowGateway.gateway");
        if gateway.parse::<Account>().is_err() {
            report.add(Code::InvalidConfig, &place, "write the Gateway as NAMESPACE/NAME");
        } else if !gateway.ends_with("/kubeflow-gateway") {
            let message = "raygate grants this gateway nothing, so the route works only if the Gateway selects the \
                           pods of Kubeflow's own. For any other gateway, use `ingress` or `httpRoute`";
            report.add(Code::RouteAtRisk, &place, message);
        }
    }
    if config.spec.kubeflow_gateway.endpoints.iter().flatten().any(|endpoint| endpoint.is_grpc()) {
        let message = "gRPC cannot live under a path. Give it a host of its own under ingress.hosts";
        report.add(Code::Unsupported, &config.at("kubeflowGateway.endpoints"), message);
    }
    if let Some(route) = &config.spec.http_route
        && (route.parent_refs.is_empty() || route.parent_refs.iter().any(|parent| !names::is_domain(&parent.name)))
    {
        let message = "list at least one Gateway, each with its `name`";
        report.add(Code::InvalidConfig, &config.at("httpRoute.parentRefs"), message);
    }
}
