//! Finds the pods whose environment or command names a Service, and which are therefore taken to call it.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use itertools::{Itertools, chain};

use super::{Component, FALLBACK_NAMESPACE, Injection, Inventory, OPERATOR_LABEL};
use crate::config::Account;
use crate::istio::ProxyKind;
use crate::json::Text;
use crate::k8s::addons::Prometheus;
use crate::k8s::core::ConfigMap;
use crate::k8s::pod::{Metadata, Pod};
use crate::k8s::{Object, in_cluster};
use crate::krm::{Labels, Place};
use crate::yaml::truth;

/// The pods of one pod template, as callers of a Service.
pub struct Client {
    pub place: Place,
    pub account: Account,
    pub labels: Labels,
    /// The proxy that gives the pods' calls their identity. A sidecar is assumed unless the input shows otherwise.
    pub proxy: Option<ProxyKind>,
}

/// A Deployment that has the label of KubeRay's operator.
pub struct Operator {
    pub pods: Client,
    /// Whether the operator calls Ray through the API server's proxy.
    pub by_proxy: bool,
    /// Whether the Deployment is in a namespace in which tenants can write.
    pub is_tenants: bool,
}

/// The address of a Service in a client's command or environment.
pub struct Call {
    pub client: Rc<Client>,
    /// The port of the Service, or `None` if the address has neither a port nor a scheme that implies one.
    pub port: Option<u16>,
    pub path: String,
}

/// The calls that the input shows, by the namespace and name of the called Service.
#[derive(Default)]
pub struct Calls(HashMap<(Text, Text), Vec<Call>>);

impl Calls {
    pub fn read(inventory: &Inventory) -> Self {
        let services: HashSet<&str> = inventory.services().all.iter().map(|it| &*it.name).collect();
        let mut calls = Self::default();
        // A pod or a ReplicaSet that a controller made says no more than its owner's template.
        for object in inventory.objects.iter().filter(|it| it.owners().next().is_none()) {
            for (field, pod) in object.template_fields().into_iter().zip(object.templates()) {
                let (commands, values) = pod_settings(inventory, object, &pod);
                calls.add(&services, &commands, &values, || {
                    inventory.client(object, object.subject().field(&field), &pod)
                });
            }
        }
        for workload in inventory.workloads.iter().filter(|it| it.has_kuberay()) {
            for group in workload.groups() {
                let values = group.pod.main.env.iter().map(|it| it.value.clone()).collect_vec();
                calls.add(&services, &[], &values, || Client {
                    place: workload.at(&group.pod.field),
                    account: Account::new(
                        workload.namespace.as_deref().unwrap_or(FALLBACK_NAMESPACE),
                        &workload.account(group),
                    ),
                    labels: workload.pod_labels(group),
                    proxy: match inventory.injection(workload, &group.pod) {
                        Injection::Injected | Injection::IfNamespaceAsks => Some(ProxyKind::Sidecar),
                        Injection::Ambient => Some(ProxyKind::Ztunnel),
                        Injection::Refused(_) => None,
                    },
                });
            }
        }
        calls
    }

    /// Records the calls to `services`. A word of a command counts only if it looks like an address, since a Service
    /// may be named like a program. The whole value of a variable may be a bare name.
    fn add(&mut self, services: &HashSet<&str>, commands: &[Text], values: &[Text], client: impl FnOnce() -> Client) {
        let words = chain(commands, values)
            .flat_map(|it| it.split(|c: char| !c.is_ascii_alphanumeric() && !".-_:/~".contains(c)));
        let words =
            chain(words.filter(|it| it.contains(':') || it.contains(".svc")), values.iter().map(|it| it.trim()));
        let found =
            words.filter_map(parse_address).filter(|((_, name), ..)| services.contains(name)).unique().collect_vec();
        if found.is_empty() {
            return;
        }
        let client = Rc::new(client());
        for ((namespace, name), port, path) in found {
            let key = (namespace.unwrap_or(&client.account.namespace).into(), name.into());
            self.0.entry(key).or_default().push(Call { client: client.clone(), port, path: format!("/{path}") });
        }
    }

    pub fn to(&self, namespace: &str, service: &str) -> &[Call] {
        self.0.get(&(namespace.into(), service.into())).map_or(&[], Vec::as_slice)
    }
}

/// The parts of an address are a Service's namespace and name, a port, and a path without its outer slashes.
type Address<'w> = ((Option<&'w str>, &'w str), Option<u16>, &'w str);

/// Parses `[SCHEME://]HOST[:PORT][/PATH]` into a Service, a port and a path.
fn parse_address(word: &str) -> Option<Address<'_>> {
    let (scheme, rest) = word.split_once("://").unwrap_or(("", word));
    let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
    let (host, port) = match (authority.split_once(':'), scheme) {
        (Some((host, "")), _) => (host, None),
        (Some((host, port)), _) => (host, Some(port.parse().ok()?)),
        (None, "ray") => (authority, Some(10001)),
        (None, "http") => (authority, Some(80)),
        (None, _) if path.is_empty() => (authority, None),
        _ => return None,
    };
    Some((in_cluster(host)?, port, path.trim_end_matches('/')))
}

/// Returns the commands and arguments of `pod`, and its variables' values, including values from ConfigMaps.
pub fn pod_settings(inventory: &Inventory, object: &Object, pod: &Pod) -> (Vec<Text>, Vec<Text>) {
    let here = object.namespace().or(inventory.namespace);
    let map = |name: &Text| if name.is_empty() { None } else { inventory.objects.get::<ConfigMap>(here, name) };
    let (mut commands, mut values) = (Vec::new(), Vec::new());
    for container in chain(&pod.spec.containers, &pod.spec.init_containers) {
        commands.extend(chain(&container.command, &container.args).cloned());
        for variable in &container.env {
            let key = &variable.value_from.config_map_key_ref;
            values.push(
                map(&key.name).and_then(|it| it.spec().data.get(&key.key)).map_or(variable.value.clone(), Into::into),
            );
        }
        let maps = container.env_from.iter().filter_map(|it| map(&it.config_map_ref.name));
        values.extend(maps.flat_map(|it| it.spec().data.iter().map(|(_, value)| value.clone())));
    }
    (commands, values)
}

impl Inventory<'_> {
    fn client(&self, object: &Object, place: Place, pod: &Pod) -> Client {
        let namespace = object.namespace().or(self.namespace).unwrap_or(FALLBACK_NAMESPACE);
        let Metadata { labels, annotations } = &pod.metadata;
        let proxy = match pod {
            _ if pod.spec.host_network => None,
            _ if pod.has_sidecar() => Some(ProxyKind::Sidecar),
            _ => self.proxy_of(namespace, labels, annotations, true),
        };
        Client { place, account: Account::new(namespace, pod.account()), labels: labels.clone(), proxy }
    }

    /// Returns the labels of each pod template in the input, by the account that the pods run as.
    pub(super) fn read_labels_by_account(&self) -> HashMap<Account, Vec<Labels>> {
        let of_object = |object: &Object| {
            let namespace = object.namespace().or(self.namespace).unwrap_or(FALLBACK_NAMESPACE);
            object.templates().map(|pod| (Account::new(namespace, pod.account()), pod.metadata.labels)).collect_vec()
        };
        self.objects.iter().flat_map(of_object).into_group_map()
    }

    /// Reads each Deployment of the KubeRay operator in the input.
    pub(super) fn read_operators(&self) -> Vec<Operator> {
        let of_deployment = |object: &Object| {
            let pod = object
                .templates()
                .next()
                .filter(|it| it.metadata.labels.get(OPERATOR_LABEL.0) == Some(OPERATOR_LABEL.1))?;
            let flag =
                pod.settings().filter_map(|it| it.trim_start_matches('-').strip_prefix("use-kubernetes-proxy")).last();
            let by_proxy =
                flag.is_some_and(|it| it.strip_prefix('=').map_or(it.is_empty(), |value| truth(value) != Some(false)));
            let is_tenants = !self.installation.tenants.may_be(Component::Operator, object);
            Some(Operator { pods: self.client(object, object.place("spec.template"), &pod), by_proxy, is_tenants })
        };
        self.objects.of_kind("apps", "Deployment").filter_map(of_deployment).collect()
    }

    /// Returns the account of the input's only Prometheus, or else a placeholder for use in a message.
    pub fn prometheus_account(&self) -> String {
        let named = self.objects.all::<Prometheus>().exactly_one().ok().and_then(|it| {
            let account = Some(&*it.spec().service_account_name).filter(|name| !name.is_empty());
            Some(Account::new(it.object.namespace()?, account.unwrap_or("default")))
        });
        named.map_or_else(|| "its NAMESPACE/ACCOUNT".into(), |it| it.to_string())
    }
}
