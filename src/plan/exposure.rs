//! Warns of what the user's own manifests open, around the login or the policy.

use serde_json::Value;

use super::Input;
use super::neighbours::{Leads, may_share};
use crate::krm::{Code, Report, Resource, annotations, each};
use crate::ray::labels;

pub fn report(input: &Input, report: &mut Report) {
    for (_, workload) in input.managed() {
        for field in workload.published_services() {
            let message =
                "this publishes Ray's ports outside the cluster, around any login. Remove it, or use ClusterIP";
            report.add(Code::ExposedAroundLogin, &workload.subject.field(&field), message);
        }
    }
    for &resource in input.neighbours.resources.iter().filter(|r| r.annotation(annotations::GENERATED_BY).is_none()) {
        for (namespace, service) in published_by(resource) {
            if let Leads::Workload(index) = input.neighbours.leads(namespace, service)
                && input.workloads[index].managed
            {
                let message = format!(
                    "this leads to {} from outside the cluster, around raygate's login. Remove it, or make sure that \
                     it has a login of its own",
                    input.workloads[index].subject
                );
                report.add(Code::ExposedAroundLogin, &resource.subject().at("spec"), message);
            }
        }
        if input.config.in_mesh() && !input.config.strict() && resource.is("security.istio.io", "AuthorizationPolicy") {
            open_policy(input, resource, report);
        }
    }
}

/// The Services, with their namespaces, that `resource` makes reachable from outside the cluster.
fn published_by(resource: Resource<'_>) -> Vec<(Option<&str>, &str)> {
    let spec = &resource.value["spec"];
    let here = resource.namespace();
    match (resource.group(), resource.kind()) {
        ("", "Service")
            if spec["type"] == "NodePort" || spec["type"] == "LoadBalancer" || spec["externalIPs"][0].is_string() =>
        {
            vec![(here, resource.name())]
        }
        ("networking.k8s.io", "Ingress") => {
            let backends =
                each(&spec["rules"]).flat_map(|rule| each(&rule["http"]["paths"])).map(|path| &path["backend"]);
            let backends = backends.chain([&spec["defaultBackend"]]);
            backends.filter_map(|backend| Some((here, backend["service"]["name"].as_str()?))).collect()
        }
        ("gateway.networking.k8s.io", _) => {
            let backends = each(&spec["rules"]).flat_map(|rule| each(&rule["backendRefs"]));
            backends.filter_map(|to| Some((to["namespace"].as_str().or(here), to["name"].as_str()?))).collect()
        }
        ("networking.istio.io", "VirtualService") if each(&spec["gateways"]).any(|gateway| gateway != "mesh") => {
            let routes =
                ["http", "tcp", "tls"].into_iter().flat_map(|kind| each(&spec[kind])).flat_map(|r| each(&r["route"]));
            let hosts = routes.filter_map(|route| Some(route["destination"]["host"].as_str()?.split('.')));
            hosts.filter_map(|mut labels| labels.next().map(|name| (labels.next().or(here), name))).collect()
        }
        _ => Vec::new(),
    }
}

/// An ALLOW only ever widens, so one rule without a source undoes raygate's policy on its ports.
fn open_policy(input: &Input, policy: Resource, report: &mut Report) {
    let spec = &policy.value["spec"];
    let bound_elsewhere = !spec["targetRef"].is_null() || !spec["targetRefs"].is_null();
    if bound_elsewhere || spec["action"].as_str().is_some_and(|action| action != "ALLOW") {
        return;
    }
    let no_paths =
        |rule: &Value| rule["to"][0].is_null() || each(&rule["to"]).any(|to| to["operation"]["paths"].is_null());
    let open = |rule: &Value| rule["from"][0].is_null() && rule["when"][0].is_null() && no_paths(rule);
    let Some(index) = each(&spec["rules"]).position(open) else { return };
    let selector = labels(&spec["selector"]["matchLabels"]);
    let mesh_wide = policy.namespace() == Some("istio-system");
    let reached = input.managed().map(|(_, workload)| workload).find(|workload| {
        (mesh_wide || may_share(policy.namespace(), workload.namespace.as_deref()))
            && workload.is_selected_by(&selector)
    });
    if let Some(workload) = reached {
        let message = format!(
            "this rule has no `from`, so it admits anyone, plaintext too, to {}. Remove it, or give it a source",
            workload.subject
        );
        report.add(Code::OpenPolicy, &policy.subject().at("spec.rules").index(index), message);
    }
}
