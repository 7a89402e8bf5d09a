//! `mesh.mode: sidecar`. Sidecars carry all traffic, which takes pinned ports, a node address and a headless Service.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::mesh::{Member, Mode};
use super::protected::Proxied;
use super::{Edit, Export, Grant, Input, Meta, Plan, Service, extra_ports, mtls, naming, ports, sidecar};
use crate::config::{Config, NodeAddress};
use crate::krm::{Code, Labels, Report};
use crate::ray::{ADDRESS, Cluster, Kind, Pod, Role, Start, Workload};

const POD_IP: &str = "RAYGATE_POD_IP";
const POD_NAMESPACE: &str = "RAYGATE_POD_NAMESPACE";
/// A variable of its own, so that kustomize's name references can follow a renamed Service.
const SERVICE: &str = "RAYGATE_SERVICE";

pub struct Fabric;

impl Mode for Fabric {
    fn guard(&self, _: &Input, _: &Member, _: &[Grant], _: &mut Plan, _: &mut Report) -> Proxied {
        Proxied::AllTcp
    }

    fn connect(&self, input: &Input, member: &Member, plan: &mut Plan, report: &mut Report) -> BTreeMap<u16, Role> {
        let &Member { index, workload, cluster, routed } = member;
        let (config, edits) = (input.config, &mut plan.edits[index]);
        sidecar::report_missing_injection(input, workload, report);
        let by_group = ports::settle(config, workload, routed, edits, report);
        sidecar::report_bypasses(workload, &by_group, report);
        let ports = by_group.into_iter().rev().flatten().collect();
        for group in workload.groups() {
            group.report_literal_namespace(&workload.subject, report);
        }
        if !config.plumbs_mesh() {
            return ports;
        }
        sidecar::equip(input, workload, cluster, edits, report);

        let service = naming::headless_service(workload);
        let named = groups_with_dns(config, workload, cluster, report);
        let mut by_name = true;
        for (position, group) in workload.groups().enumerate() {
            let own = group.params.get(ADDRESS);
            // A group that was copied from a rendered one has raygate's address, unrecorded.
            if position >= named || own.is_some_and(|address| !address.contains(SERVICE)) {
                by_name = false;
                continue;
            }
            if own.is_none() {
                edits.push(Edit::Set(group.param_field(ADDRESS), node_address(config.cluster_domain()).into()));
            }
            edits.extend(environment(workload, &group.pod, &service, report));
        }
        extra_ports::report_random_ports(member, report);
        let mut listeners = ports::listeners(&ports, by_name, routed);
        listeners.extend(extra_ports::listeners(input, member, &ports, report));
        plan.services.push(Service {
            meta: Meta { name: service, namespace: workload.namespace.clone(), workload: Some(index) },
            selector: workload.selector(),
            // Otherwise every sidecar of the mesh would carry every worker port.
            headless: Some(Export::OwnNamespace),
            labels: Labels::new(),
            annotations: Labels::new(),
            ports: listeners,
        });
        plan.services.extend(mtls::address_services(config, index, workload, &ports));
        ports
    }
}

/// The pod's name under the headless Service, as a shell expression. CoreDNS puts hyphens for the dots or colons of
/// the address, and a zero after an IPv6 address that ends in `::`. It has no braces, which Flux would substitute.
fn node_address(cluster_domain: &str) -> String {
    format!("$(echo ${POD_IP}|sed 's/::$/::0/;s/[.:]/-/g').${SERVICE}.${POD_NAMESPACE}.svc.{cluster_domain}")
}

fn environment(workload: &Workload, pod: &Pod, service: &str, report: &mut Report) -> Vec<Edit> {
    let field = pod.main_field().key("env");
    if pod.env(SERVICE).is_some_and(|variable| variable.value != service) {
        let message =
            format!("{SERVICE} must name the Service {service}, or the nodes cannot find each other. Remove it");
        report.add(Code::InvalidWorkload, &workload.subject.field(&field), message);
    }
    let downward = |name: &str, path: &str| json!({"name": name, "valueFrom": {"fieldRef": {"fieldPath": path}}});
    let variables: [(_, Value); 3] = [
        (POD_IP, downward(POD_IP, "status.podIP")),
        (POD_NAMESPACE, downward(POD_NAMESPACE, "metadata.namespace")),
        (SERVICE, json!({"name": SERVICE, "value": service})),
    ];
    variables
        .into_iter()
        .filter(|(name, _)| pod.env(name).is_none())
        .map(|(_, v)| Edit::Append(field.clone(), v.into()))
        .collect()
}

/// How many groups, counted from the head, go by their DNS name.
fn groups_with_dns(config: &Config, workload: &Workload, cluster: &Cluster, report: &mut Report) -> usize {
    // A cluster that is created later may have any of the settings that rule a name out.
    if config.spec.mesh.node_address != NodeAddress::Dns || workload.is_runtime() {
        return 0;
    }
    let mut fall_back = |code, field, reason: &str| {
        let message =
            format!("{reason}, so this workload uses pod addresses. Set mesh.nodeAddress: podIP to confirm that");
        report.add(code, &workload.subject.field(&field), message);
    };
    let options = cluster.spec.tls_options.as_ref().filter(|options| options.enabled != Some(false));
    let by_environment = workload.groups().find(|group| {
        group.pod.env("RAY_USE_TLS").is_some_and(|variable| {
            variable.value_from.is_some() || !["", "0", "false"].contains(&variable.value.to_lowercase().as_str())
        })
    });
    let tls = options.map(|_| cluster.field.key("tlsOptions"));
    if let Some(field) = tls.or(by_environment.map(|group| group.pod.main_field().key("env"))) {
        fall_back(Code::PodIpFallback, field, "Ray's own certificates do not cover a node's DNS name");
        return 0;
    }
    let mut named = usize::MAX;
    if let Some((position, group)) = workload.groups().enumerate().find(|(_, group)| group.start != Start::Generated) {
        let reason = "a start command of your own would not expand the node's DNS name";
        fall_back(Code::PodIpFallback, group.pod.main_field(), reason);
        // KubeRay replaces a RayService's cluster if an appended group changes the earlier ones.
        named = if workload.kind == Kind::Service { position } else { 0 };
    }
    if let Some((field, who)) = cluster.matches_nodes_by_address(config.kuberay).filter(|_| named > 0) {
        fall_back(Code::NodesMatchedByAddress, field, &format!("{who} finds nodes by their pod's address"));
        return 0;
    }
    named
}
