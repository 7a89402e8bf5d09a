//! Reports a PodMonitor or ServiceMonitor that selects Ray's pods, and would get no metrics from them.

use itertools::{Itertools, chain};

use crate::access::{AuditedWorkload, Pods, Purpose, Requester};
use crate::cluster::has_ray_label;
use crate::config::{Account, Selector, ServicePort};
use crate::istio::{Request, Verdict};
use crate::k8s::Typed;
use crate::k8s::addons::{Endpoint, Monitor, Prometheus};
use crate::krm::Labels;
use crate::ray::Role;
use crate::report::{Code, Report};

pub fn check(audited: &AuditedWorkload, report: &mut Report) {
    for monitor in audited.inventory.objects.all::<Monitor>().filter(|it| watches_namespace(*it, audited.namespace)) {
        let kind = monitor.object.kind();
        let key = if kind == "PodMonitor" { "podMetricsEndpoints" } else { "endpoints" };
        let Some(selector) = monitor.selector.clone().and_then(|it| Selector::read(it).ok()) else { continue };
        for (index, endpoint) in monitor.endpoints.iter().enumerate() {
            let found = audited
                .groups
                .iter()
                .flat_map(|pods| scraped_ports(kind, &selector, endpoint, pods).into_iter().map(move |it| (pods, it)));
            let (found, place) = (found.collect_vec(), monitor.object.place("spec").key(key).index(index));
            let mut scraped = found.iter().filter_map(|(pods, port)| Some((*pods, (*port)?)));
            if !found.is_empty() && scraped.clone().next().is_none() && has_ray_label(&selector.exact()) {
                let message = format!(
                    "{} has no port of this name, so Prometheus finds no target there. Declare it among the Ray \
                         container's `ports`, beside those that Ray needs",
                    audited.workload.subject
                );
                report.add(Code::ScraperShutOut, &place.key("port"), message);
            } else if let Some(message) = scraped.find_map(|(pods, port)| refusal(audited, pods, port, endpoint)) {
                report.add(Code::ScraperShutOut, &place, message);
            }
        }
    }
}

fn watches_namespace(monitor: Typed<Monitor>, namespace: &str) -> bool {
    let chosen = &monitor.namespace_selector;
    let is_own = chosen.match_names.is_empty() && monitor.object.namespace().is_none_or(|own| own == namespace);
    is_own || chosen.any || chosen.match_names.iter().any(|it| *it == namespace)
}

/// Returns the pod's port that `endpoint` names, for the pods or for each of their Services that the monitor selects.
/// An element is `None` if there is no such port.
fn scraped_ports(kind: &str, selector: &Selector, endpoint: &Endpoint, pods: &Pods) -> Vec<Option<u16>> {
    let Some(port) = [&endpoint.port, &endpoint.port_number, &endpoint.target_port].into_iter().find_map(Clone::clone)
    else {
        return Vec::new();
    };
    let (pod, is_selected) = (&pods.group.pod, |own: &Labels| selector.selects(own, true) == Some(true));
    let of_pod = || match &port {
        ServicePort::Number(number) => Some(*number),
        // KubeRay itself declares the port `metrics`.
        ServicePort::Name(name) if name == "metrics" => pod.named_port(name).or(pods.group.port(Role::Metrics)),
        ServicePort::Name(name) => pod.named_port(name),
    };
    if kind == "PodMonitor" {
        return Vec::from_iter(is_selected(&pods.labels).then(of_pod));
    }
    let selected = pods.services.iter().filter(|it| match &it.object {
        Some(own) => is_selected(&own.labels()),
        None => is_selected(
            &chain(&it.selector, &it.kuberay_labels).map(|(key, value)| (key.clone(), value.clone())).collect(),
        ),
    });
    selected.map(|it| if endpoint.port.is_none() { of_pod() } else { it.port(&port)?.target(pod) }).collect()
}

/// Returns why the mesh refuses the scrape, and the setting that fixes it. Other checks report on NetworkPolicies.
fn refusal(audited: &AuditedWorkload, pods: &Pods, port: u16, endpoint: &Endpoint) -> Option<String> {
    let is_metrics = pods.port_groups.iter().any(|it| it.purpose == Purpose::Metrics && it.ports.contains(port));
    let proxy = pods.proxy.as_ref()?;
    if !is_metrics || pods.bypass(port).is_some() {
        return None;
    }
    let admits = |caller: &Requester| {
        let path = endpoint.path.as_deref().unwrap_or("/metrics").into();
        let request = Request { path, ..caller.request(&audited.installation.trust, port) };
        proxy.decide(&request, pods.protocol(port)).verdict != Verdict::No
    };
    if admits(&Requester::default()) {
        return None;
    }
    let invited = audited
        .admitted_audiences()
        .ok()?
        .into_iter()
        .map(|(_, caller)| caller)
        .filter(|it| it.user.is_none() && admits(it));
    let scrapers = invited.filter_map(|it| it.account).filter(|it| *it.name != pods.account).collect_vec();
    let by_address = "give the role `metrics` to its `ipBlocks` in access.grants";
    let Some(first) = scrapers.first() else {
        return Some(format!(
            "no scraper is admitted to port {port} of {}. If Prometheus has a sidecar, name {} in \
             access.metricsFrom, and else {by_address}",
            audited.workload.subject,
            audited.inventory.prometheus_account()
        ));
    };
    // A scrape over HTTPS is assumed to present the mesh's certificate without a sidecar.
    (endpoint.scheme != "https" && scrapers.iter().all(|it| prometheus_lacks_sidecar(audited, it))).then(|| {
        format!("port {port} admits {first} by its identity, and the input shows that Prometheus has no sidecar. Give it one, or {by_address}")
    })
}

fn prometheus_lacks_sidecar(audited: &AuditedWorkload, Account { namespace, .. }: &Account) -> bool {
    let servers = audited.inventory.objects.all::<Prometheus>().filter(|it| it.object.namespace() == Some(namespace));
    let proxy =
        |it: Typed<Prometheus>| audited.inventory.proxy_of(namespace, &it.pod_metadata.labels, &Labels::new(), true);
    servers.map(proxy).all_equal_value() == Ok(None)
}
