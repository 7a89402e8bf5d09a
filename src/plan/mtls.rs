//! Explicit mTLS for every headless Service that a caller depends on.
//!
//! Istio infers mTLS for a headless Service as a whole, from the endpoints that it has at that moment, and may not
//! look again. A DestinationRule settles it.

use std::collections::{BTreeMap, BTreeSet};

use super::{AppProtocol, DestinationRule, Export, Input, Listener, Meta, Plan, Service, naming};
use crate::cluster::{in_cluster, may_share};
use crate::config::Config;
use crate::krm::Labels;
use crate::ray::{KUBEFLOW_KUBERAY, LATEST_KUBERAY, Role, Workload};
use crate::report::{Code, Report};

/// The Services through which callers of other namespaces get mTLS when they call a pod's address.
///
/// A sidecar gives such a call to the oldest headless Service that lists the address and the port as TCP. KubeRay's
/// head Service does, but where its name is random no DestinationRule can name it. Ours is older, and takes the call.
pub fn address_services(
    config: &Config,
    index: usize,
    workload: &Workload,
    ports: &BTreeMap<u16, Role>,
) -> Vec<Service> {
    let service = |role, selector, wanted: fn(Role) -> bool| Service {
        meta: naming::service_meta(index, workload, role),
        selector,
        headless: Some(Export::Everywhere),
        labels: Labels::new(),
        annotations: Labels::new(),
        ports: (ports.iter().filter(|(_, role)| wanted(**role)))
            .map(|(&number, role)| Listener {
                name: format!("{}-{number}", role.name()).into(),
                number,
                protocol: AppProtocol::Tcp,
            })
            .collect(),
    };
    let head = (!workload.names_its_cluster()).then(|| {
        let is_endpoint = |role| matches!(role, Role::Dashboard | Role::Client | Role::Serve);
        service("head", workload.head_selector(), is_endpoint)
    });
    let metrics = config.has_scrapers().then(|| service("metrics", workload.selector(), Role::is_metrics));
    head.into_iter().chain(metrics).collect()
}

pub fn plan(input: &Input, plan: &mut Plan, report: &mut Report) {
    let ours = plan.services.iter().filter(|service| service.headless.is_some());
    let mut hosts: BTreeSet<_> = ours.filter_map(|s| Some((s.meta.workload?, s.meta.name.clone()))).collect();
    let routed = plan.routes.iter().filter(|route| route.backend.headless);
    hosts.extend(routed.filter_map(|route| Some((route.ray?.workload?, route.backend.service.clone()))));
    for (index, workload) in input.managed().filter(|(_, workload)| workload.names_its_cluster()) {
        let versions = input.config.kuberay.map_or(vec![KUBEFLOW_KUBERAY, LATEST_KUBERAY], |version| vec![version]);
        let heads = versions.into_iter().filter_map(|version| workload.head_service(version));
        hosts.extend(heads.filter(|head| head.headless).map(|head| (index, head.name)));
    }
    for (index, host) in hosts {
        let workload = &input.workloads[index];
        // A pod without a sidecar could not answer.
        let meshed = workload.groups().all(|group| group.pod.refuses_sidecar().is_none());
        if workload.managed && !workload.is_external() && meshed && !has_own_rule(input, workload, &host, report) {
            let meta =
                Meta { name: format!("{host}-mtls"), namespace: workload.namespace.clone(), workload: Some(index) };
            plan.destination_rules.push(DestinationRule { meta, host });
        }
    }
}

/// Istio uses the traffic policy of only one rule for a host, so the user's is left in charge.
fn has_own_rule(input: &Input, workload: &Workload, host: &str, report: &mut Report) -> bool {
    let namespace = workload.namespace.as_deref();
    let own = input.inventory.objects.of_kind("networking.istio.io", "DestinationRule").find(|rule| {
        let spec = &rule.value["spec"];
        let named = spec["host"].as_str().and_then(in_cluster);
        named.is_some_and(|(there, name)| name == host && may_share(there, namespace))
            && may_share(rule.namespace(), namespace)
            && spec["workloadSelector"].is_null()
            && !spec["trafficPolicy"].is_null()
    });
    if let Some(rule) = own.filter(|rule| rule.value["spec"]["trafficPolicy"]["tls"]["mode"] != "ISTIO_MUTUAL") {
        let message = format!(
            "{host} is headless, so its callers may send plaintext, which the policy refuses. Set this to ISTIO_MUTUAL"
        );
        report.add(Code::PlaintextCalls, &rule.subject().at("spec.trafficPolicy.tls.mode"), message);
    }
    own.is_some()
}

/// Names the pods' accounts on our Services. Callers check the server against that list, and one that istiod draws
/// from the endpoints can stay as it was before a pod with another account came.
pub fn name_accounts(plan: &mut Plan, accounts: &[BTreeSet<String>]) {
    for service in &mut plan.services {
        if let Some(names) = service.meta.workload.map(|index| &accounts[index]).filter(|names| !names.is_empty()) {
            let names = names.iter().map(String::as_str).collect::<Vec<_>>().join(",");
            service.annotations.set("alpha.istio.io/kubernetes-serviceaccounts", &names);
        }
    }
}
