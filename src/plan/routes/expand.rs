//! Expands the configured hosts and paths over workloads and namespaces.

use std::collections::BTreeSet;

use itertools::{Itertools, chain};

use super::{Destination, RouteDraft, Written};
use crate::config::placeholder::{NAME, NAMESPACE};
use crate::config::{AccessRole, Config, Endpoint, Grantee, Host, HostPath, PathType};
use crate::k8s::may_share;
use crate::krm::{Place, annotations};
use crate::model::{Input, Via};
use crate::ray::{Cluster, Workload};
use crate::report::{Code, Report};

const MAX_ROUTES: usize = 100_000;
const DEFAULT_HOST: &str = "{name}.{namespace}.ray.localhost";
/// This host replaces `DEFAULT_HOST` where the namespace is unknown.
const PLACEHOLDER_HOST: &str = "{name}.ray.localhost";

/// One path of one host, as configured.
struct Entry<'a> {
    via: Via,
    host: &'a Host,
    /// The position of the host in `hosts`.
    position: Option<usize>,
    host_place: Place,
    path: &'a HostPath,
    place: Place,
}

/// Returns the paths that one section lists in `hosts`, or else those of its `single` host.
fn entries<'a>(config: &Config, via: Via, hosts: &'a [Host], single: &'a Host) -> Vec<Entry<'a>> {
    const ROOT: &HostPath = &HostPath {
        path: None,
        path_type: PathType::Prefix,
        endpoint: None,
        service_name: None,
        service_port: None,
        strip_prefix: None,
    };
    let at = config.at(via.section());
    if hosts.is_empty() {
        return single
            .paths
            .iter()
            .map(|path| Entry { via, host: single, position: None, host_place: at.clone(), path, place: at.clone() })
            .collect();
    }
    let of_host = |(position, host): (usize, &'a Host)| {
        let host_place = at.key("hosts").index(position);
        let paths = host.paths.iter().chain(host.paths.is_empty().then_some(ROOT)).enumerate();
        paths.map(move |(index, path)| Entry {
            via,
            host,
            position: Some(position),
            host_place: host_place.clone(),
            path,
            place: host_place.key("paths").index(index),
        })
    };
    hosts.iter().enumerate().flat_map(of_host).collect()
}

pub fn drafts(input: &Input, report: &mut Report) -> Vec<RouteDraft> {
    let config = input.config;
    let (ingress, route) = (&config.spec.ingress, config.spec.http_route.as_ref());
    // The single host is the list's shortest form, so that moving to a list changes nothing.
    let single = |host: Option<&String>, path: &Option<String>, path_type: Option<PathType>| {
        let path = HostPath { path: path.clone(), path_type: path_type.unwrap_or_default(), ..HostPath::default() };
        Host { host: host.or(ingress.host.as_ref()).cloned(), paths: vec![path], ..Host::default() }
    };
    let (of_ingress, of_route) =
        (single(None, &ingress.path, ingress.path_type), route.map(|it| single(it.host.as_ref(), &it.path, None)));
    let of_ingress =
        (ingress.enabled != Some(false)).then(|| entries(config, Via::Ingress, &ingress.hosts, &of_ingress));
    let of_route =
        route.zip(of_route.as_ref()).map(|(route, single)| entries(config, Via::HttpRoute, &route.hosts, single));
    let entries = chain(of_ingress, of_route).flatten().collect_vec();
    let count = entries.len().saturating_mul(input.managed().count().max(1));
    if count > MAX_ROUTES
        && entries.len() > 1
        && let Some(listed) = entries.iter().find(|entry| entry.place != entry.host_place)
    {
        let message = format!(
            "these paths, for each workload, are up to {count} routes, and the limit is {MAX_ROUTES}. Split the run"
        );
        report.add(Code::TooMany, &config.at(listed.via.section()).key("hosts"), message);
        return Vec::new();
    }

    let mut drafts = Vec::new();
    for workload in input.managed() {
        let index = workload.position;
        let Some(cluster) = &workload.cluster else { continue };
        if workload.is_runtime() {
            // The route leads to KubeRay's own Services, which no waypoint serves.
            let is_routed = input.on_kubeflow() && !input.has_ztunnel(workload.namespace.as_deref());
            for mut draft in if is_routed { kubeflow_gateway_drafts(input, workload) } else { Vec::new() } {
                let is_serve = matches!(draft.to, Destination::Endpoint(Endpoint::Serve));
                draft.path.text = format!("/ray-clusters{}/{NAMESPACE}/", if is_serve { "-serve" } else { "" });
                drafts.push(draft);
            }
            continue;
        }
        let mine = entries.iter().filter(|entry| {
            entry.is_per_workload() && may_share(entry.host.namespace.as_deref(), workload.namespace.as_deref())
        });
        let namespace = workload.namespace.as_deref();
        let mut own: Vec<_> = mine.map(|entry| entry.draft(config, Some(index), namespace)).collect();

        if config.obeys_workloads() {
            override_dashboard(workload, cluster, &mut own, report);
        }
        // An Ingress cannot bring a user's groups to the pods, so a contributor who is a viewer by group would run code
        // through it. So the default Ingress is left out unless the user asked for it.
        let has_viewing_group =
            || input.grants_for(workload).any(|it| it.role == AccessRole::View && matches!(it.to, Grantee::Group(_)));
        if ingress.enabled.is_none() && has_viewing_group() && Via::Ingress.is_kubeflows(config, input.installation) {
            own.retain(|draft| draft.via != Via::Ingress || draft.entry.is_some() || draft.host.text != DEFAULT_HOST);
        }
        if input.on_kubeflow() {
            own.extend(kubeflow_gateway_drafts(input, workload));
        }
        if namespace.is_none() && own.iter().any(|draft| draft.host.text == PLACEHOLDER_HOST) {
            let message = format!(
                "the namespace is unknown, so the host is the placeholder {}.ray.localhost, which two profiles would \
                 share. Give the namespace, set ingress.host, or set ingress.enabled: false",
                workload.name
            );
            report.add(Code::PlaceholderHost, &workload.subject.at("metadata.namespace"), message);
        }
        drafts.append(&mut own);
    }
    for entry in entries.iter().filter(|entry| !entry.is_per_workload()) {
        drafts
            .extend(namespaces(input, entry, report).into_iter().map(|namespace| entry.draft(config, None, namespace)));
    }
    drafts
}

impl Entry<'_> {
    fn mentions(&self, placeholder: &str) -> bool {
        let texts = [
            self.host.host.as_deref().or(Some(DEFAULT_HOST)),
            self.path.path.as_deref(),
            self.path.service_name.as_deref(),
        ];
        texts.into_iter().flatten().any(|text| text.contains(placeholder))
    }

    fn is_per_workload(&self) -> bool {
        self.path.service_name.is_none() || self.mentions(NAME)
    }

    fn draft(&self, config: &Config, workload: Option<usize>, namespace: Option<&str>) -> RouteDraft {
        let to = match (&self.path.service_name, &self.path.service_port) {
            (Some(name), Some(port)) => {
                Destination::Service(Written::new(name, self.place.key("serviceName")).into(), port.clone())
            }
            _ => Destination::Endpoint(self.path.endpoint.unwrap_or_default()),
        };
        // Under the Gateway API, TLS is configured on the Gateway's listeners.
        let tls = if self.via == Via::Ingress { config.spec.ingress.tls.clone() } else { Vec::new() };
        RouteDraft {
            via: self.via,
            workload,
            namespace: namespace.map(Into::into),
            host: host_or_default(self.host.host.as_deref(), namespace, self.host_place.key("host")),
            path: Written::new(self.path.path.as_deref().unwrap_or("/"), self.place.key("path")),
            path_type: self.path.path_type,
            entry: self.position,
            strip_prefix: self.path.strip_prefix,
            tls: (tls, config.at("ingress.tls")),
            to,
        }
    }
}

fn host_or_default(host: Option<&str>, namespace: Option<&str>, place: Place) -> Written {
    Written::new(host.unwrap_or(if namespace.is_some() { DEFAULT_HOST } else { PLACEHOLDER_HOST }), place)
}

fn kubeflow_gateway_drafts(input @ &Input { config, .. }: &Input, workload: &Workload) -> Vec<RouteDraft> {
    let (gateway, namespace) = (&config.spec.kubeflow_gateway, workload.namespace.as_deref());
    // A user's path with `{namespace}` enables the route, so that an unknown namespace is an error.
    let asked_for = gateway.path.iter().chain(&gateway.serve_path).any(|path| path.contains(NAMESPACE));
    if !gateway.enabled.unwrap_or(namespace.is_some() || asked_for) {
        return Vec::new();
    }
    let serves = gateway.serve_path.is_some()
        || input.grants_for(workload).any(|it| it.role == AccessRole::Serve && it.to.logs_in());
    let paths = [
        (Endpoint::Dashboard, true, "path", gateway.path.as_deref().unwrap_or("/ray/{namespace}/{name}/")),
        (
            Endpoint::Serve,
            serves,
            "servePath",
            gateway.serve_path.as_deref().unwrap_or("/ray-serve/{namespace}/{name}/"),
        ),
    ];
    let wanted = paths.into_iter().filter(|(endpoint, by_default, ..)| {
        gateway.endpoints.as_ref().map_or(*by_default, |listed| listed.contains(endpoint))
    });
    let draft = |(endpoint, _, key, path)| {
        let place = config.at("kubeflowGateway");
        let (path, host) = (Written::new(path, place.key(key)), Written::new("", place));
        RouteDraft {
            via: Via::KubeflowGateway,
            workload: Some(workload.position),
            namespace: namespace.map(Into::into),
            entry: None,
            host,
            path,
            path_type: PathType::Prefix,
            strip_prefix: None,
            tls: Default::default(),
            to: Destination::Endpoint(endpoint),
        }
    };
    wanted.map(draft).collect()
}

/// A workload's own host, path, pathType and TLS replace those of its first dashboard route of each kind.
fn override_dashboard(workload: &Workload, cluster: &Cluster, drafts: &mut [RouteDraft], report: &mut Report) {
    let options = &cluster.head_spec.ingress_options;
    let place = workload.at(&cluster.head.field.key("ingressOptions"));
    let own = |annotation: &str, option: &Option<String>, key: &str| match workload.annotations.get(annotation) {
        Some(text) => Some(Written::new(text, workload.subject.at("metadata.annotations").key(annotation))),
        // KubeRay takes an empty option for one that is not set, and an empty host here would match any.
        None => option.as_ref().filter(|text| !text.is_empty()).map(|text| Written::new(text, place.key(key))),
    };
    let (host, path) =
        (own(annotations::HOST, &options.host, "host"), own(annotations::PATH_PREFIX, &options.path, "path"));
    let mut used = false;
    for via in [Via::Ingress, Via::HttpRoute] {
        let to_dashboard = |draft: &&mut RouteDraft| {
            draft.via == via && matches!(draft.to, Destination::Endpoint(Endpoint::Dashboard))
        };
        let Some(draft) = drafts.iter_mut().find(to_dashboard) else { continue };
        used = true;
        draft.host = host.as_ref().unwrap_or(&draft.host).clone();
        draft.path = path.as_ref().unwrap_or(&draft.path).clone();
        draft.path_type = options.path_type.unwrap_or(draft.path_type);
        if via == Via::Ingress && !options.tls.is_empty() {
            draft.tls = (options.tls.clone(), place.key("tls"));
        }
    }
    if !used && let Some(unused) = host.or(path) {
        let message = "the RayAccess gives the dashboard no Ingress or HTTPRoute. Remove this";
        report.add(Code::NoEffect, &unused.place, message);
    }
}

/// Returns the namespaces in which a path that belongs to no workload is emitted.
fn namespaces<'a>(input: &Input<'a>, entry: &Entry<'a>, report: &mut Report) -> Vec<Option<&'a str>> {
    if let Some(namespace) = &entry.host.namespace {
        return vec![Some(namespace)];
    }
    let mut found: BTreeSet<_> = input.managed().filter_map(|workload| workload.namespace.as_deref()).collect();
    if !entry.mentions(NAMESPACE) || found.is_empty() {
        found.extend(input.workloads.iter().filter_map(|workload| workload.namespace.as_deref()));
        let own_or_given = |r: &crate::k8s::Object<'a>| {
            r.namespace().or(if r.is("", "Service") { input.inventory.namespace } else { None })
        };
        found.extend(input.inventory.objects.iter().filter_map(own_or_given));
        if found.len() > 1 {
            let message = "the input spans namespaces. Name the one that holds this host's Services";
            report.add(Code::NamespaceUnknown, &entry.host_place.key("namespace"), message);
            return Vec::new();
        }
    }
    if found.is_empty() { vec![input.inventory.namespace] } else { found.into_iter().map(Some).collect() }
}
