//! A PodMonitor or ServiceMonitor that selects Ray's pods, and would get nothing from them.

use itertools::{Itertools, chain};

use crate::access::{Caller, Deployed, Pods, Purpose};
use crate::cluster::{NamespaceMode, has_ray_label};
use crate::config::{Account, Selector, ServicePort};
use crate::istio::{Request, Verdict};
use crate::json::Json;
use crate::krm::{Labels, Resource, each, labels};
use crate::ray::{INJECT, Role};
use crate::report::{Code, Report};

const GROUP: &str = "monitoring.coreos.com";

pub fn check(deployed: &Deployed, report: &mut Report) {
    let objects = &deployed.inventory.objects;
    for (kind, key) in [("PodMonitor", "podMetricsEndpoints"), ("ServiceMonitor", "endpoints")] {
        for monitor in objects.of_kind(GROUP, kind).filter(|it| looks_in(*it, deployed.namespace)) {
            let spec = &monitor.value["spec"];
            let Some(selector) = spec["selector"].parse().ok().and_then(|it| Selector::read(it).ok()) else { continue };
            for (index, endpoint) in each(&spec[key]).enumerate() {
                let found = deployed
                    .groups
                    .iter()
                    .flat_map(|pods| ports(kind, &selector, endpoint, pods).into_iter().map(move |it| (pods, it)));
                let (found, place) = (found.collect_vec(), monitor.subject().at("spec").key(key).index(index));
                let mut scraped = found.iter().filter_map(|(pods, port)| Some((*pods, (*port)?)));
                if !found.is_empty()
                    && scraped.clone().next().is_none()
                    && has_ray_label(&labels(&spec["selector"]["matchLabels"]))
                {
                    let message = format!(
                        "{} has no port of this name, so Prometheus finds no target there. Declare it among the Ray \
                         container's `ports`, beside those that Ray needs",
                        deployed.workload.subject
                    );
                    report.add(Code::ScraperShutOut, &place.key("port"), message);
                } else if let Some(message) = scraped.find_map(|(pods, port)| refusal(deployed, pods, port, endpoint)) {
                    report.add(Code::ScraperShutOut, &place, message);
                }
            }
        }
    }
}

fn looks_in(monitor: Resource, namespace: &str) -> bool {
    let chosen = &monitor.value["spec"]["namespaceSelector"];
    let is_own = chosen["matchNames"][0].is_null() && monitor.namespace().is_none_or(|own| own == namespace);
    is_own || chosen["any"] == true || each(&chosen["matchNames"]).any(|it| *it == namespace)
}

/// For these pods or each of their Services, if it is selected: the pod's port that `endpoint` names, if there is one.
fn ports(kind: &str, selector: &Selector, endpoint: &Json, pods: &Pods) -> Vec<Option<u16>> {
    let Some(port) = ["port", "portNumber", "targetPort"].iter().find_map(|key| endpoint[key].parse().ok()) else {
        return Vec::new();
    };
    let (pod, is_selected) = (&pods.group.pod, |own: &Labels| selector.selects(own, true) == Some(true));
    let of_pod = || match &port {
        ServicePort::Number(number) => Some(*number),
        // KubeRay declares that one.
        ServicePort::Name(name) => {
            pod.named_port(name).or(pods.group.port(Role::Metrics).filter(|_| name == "metrics"))
        }
    };
    if kind == "PodMonitor" {
        return Vec::from_iter(is_selected(&pods.labels).then(of_pod));
    }
    let selected = pods.services.iter().filter(|it| match it.resource {
        Some(own) => is_selected(&labels(&own.value["metadata"]["labels"])),
        None => is_selected(
            &chain(&it.selector, &it.kuberay_labels).map(|(key, value)| (key.clone(), value.clone())).collect(),
        ),
    });
    selected.map(|it| if endpoint["port"].is_null() { of_pod() } else { it.port(&port)?.target(pod) }).collect()
}

/// Why the mesh refuses the scrape, and the setting that mends it. A NetworkPolicy has findings of its own.
fn refusal(deployed: &Deployed, pods: &Pods, port: u16, endpoint: &Json) -> Option<String> {
    let is_metrics = pods.port_groups.iter().any(|it| it.purpose == Purpose::Metrics && it.ports.contains(port));
    let proxy = pods.proxy.as_ref().filter(|_| is_metrics && pods.bypass(port).is_none())?;
    let admits = |caller: &Caller| {
        let path = endpoint["path"].as_str().unwrap_or("/metrics").into();
        let request = Request { path, ..caller.request(&deployed.installation.trust, port) };
        proxy.decide(&request, pods.protocol(port)).verdict != Verdict::No
    };
    if admits(&Caller::default()) {
        return None;
    }
    let invited =
        deployed.invited().ok()?.into_iter().map(|(_, caller)| caller).filter(|it| it.user.is_none() && admits(it));
    let scrapers = invited.filter_map(|it| it.account).filter(|it| *it.name != pods.account).collect_vec();
    let by_address = "give the role `metrics` to its `ipBlocks` in access.grants";
    let Some(first) = scrapers.first() else {
        return Some(format!(
            "no scraper is admitted to port {port} of {}. If Prometheus has a sidecar, name its NAMESPACE/ACCOUNT in \
             access.metricsFrom, and else {by_address}",
            deployed.workload.subject
        ));
    };
    // Over HTTPS it brings the mesh's certificate itself.
    (endpoint["scheme"] != "https" && scrapers.iter().all(|it| lacks_sidecar(deployed, it))).then(|| {
        format!("port {port} admits {first} by its identity, and the input shows that Prometheus has no sidecar. Give it one, or {by_address}")
    })
}

fn lacks_sidecar(deployed: &Deployed, Account { namespace, .. }: &Account) -> bool {
    let objects = &deployed.inventory.objects;
    let mut servers = objects.of_kind(GROUP, "Prometheus").filter(|it| it.namespace() == Some(namespace));
    let asked = servers.next().map(|it| labels(&it.value["spec"]["podMetadata"]["labels"]));
    let NamespaceMode { sidecars, ambient, .. } = NamespaceMode::of(objects, Some(namespace));
    let is_plain = objects.find("", "Namespace", None, namespace).is_some() && sidecars.or(ambient).is_none();
    asked.is_some_and(|own| own.get(INJECT).map_or(is_plain, |value| value != "true"))
}
