//! Reports scrapers that the policies keep out, since whoever rendered the policies does not see a scrape fail.

use crate::cluster::has_ray_label;
use crate::config::{AccessRole, Selector};
use crate::dataplane::network;
use crate::k8s::addons::Monitor;
use crate::krm::Place;
use crate::model::Input;
use crate::report::{Code, Report};

pub fn report(input: &Input, report: &mut Report) {
    let config = input.config;
    if input.managed().all(|workload| workload.cluster.is_none()) {
        return;
    }
    let by_peer = config.spec.network_policy.from.iter().any(|peer| peer.role == Some(AccessRole::Metrics));
    // Kubeflow's own policy admits any scraper.
    let is_closed =
        config.wants_network_policy() || (input.installation.has_mesh() && (!input.on_kubeflow() || config.strict()));
    let is_admitted = by_peer || input.managed().any(|it| input.has_scrapers(it));
    let sign = if is_closed && !is_admitted { sign_of_scraper(input) } else { None };
    if let Some(place) = sign {
        let message = format!(
            "this shows that Ray's metrics are scraped, and the policy admits no scraper. Name {} in access.metricsFrom",
            input.inventory.prometheus_account()
        );
        network::report_shut_out(config, Code::ScraperShutOut, &place, &message, report);
    }
}

fn sign_of_scraper(input: &Input) -> Option<Place> {
    let monitor = input.inventory.objects.all::<Monitor>().find(|monitor| {
        let selector = monitor.selector.clone().unwrap_or_default();
        let has_key = selector.match_expressions.iter().flatten().any(|it| it.key.starts_with("ray.io/"));
        has_key || Selector::read(selector).is_ok_and(|it| has_ray_label(&it.exact()))
    });
    let annotated = || {
        let mut pods = input.managed().flat_map(|workload| workload.groups().map(move |it| (workload, &it.pod)));
        let (workload, pod) = pods.find(|(_, pod)| pod.annotations.get(SCRAPE).is_some_and(|it| it == "true"))?;
        Some(workload.at(&pod.annotation_field(SCRAPE)))
    };
    let configured =
        input.config.spec.monitoring.prometheus_url.as_ref().map(|_| input.config.at("monitoring.prometheusUrl"));
    monitor.map(|monitor| monitor.object.place("spec.selector")).or_else(annotated).or(configured)
}

const SCRAPE: &str = "prometheus.io/scrape";
