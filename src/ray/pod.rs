//! A pod template, and what Istio's injector will make of it.

use std::cell::OnceCell;

use super::spec::{Container, ContainerPort, EnvVar, PodSpec, Template};
use crate::json::Json;
use crate::krm::{Code, Field, Labels, Report, Subject};
use crate::yaml::{self, truth};

pub const INJECT: &str = "sidecar.istio.io/inject";
/// With the value [`AMBIENT`], on a pod or its Namespace, it hands the pod's traffic to ztunnel.
pub const DATAPLANE_MODE: &str = "istio.io/dataplane-mode";
pub const AMBIENT: &str = "ambient";
const PROXY_CONFIG: &str = "proxy.istio.io/config";

#[derive(Clone, Debug)]
pub struct Pod {
    /// The template's own field.
    pub field: Field,
    pub labels: Labels,
    pub annotations: Labels,
    /// Without the first container.
    pub spec: PodSpec,
    /// The first container, in which KubeRay runs Ray.
    pub main: Container,
    /// Known only of a pod that runs.
    pub has_sidecar: Option<bool>,
    /// That annotation, read once for all ports. Nothing if it exceeds a limit.
    proxy_config: OnceCell<Option<Json>>,
}

/// Null if it is no YAML, which Istio cannot read either. What only exceeds raygate's limits may still take effect.
fn proxy_config(text: &str) -> Result<Json, yaml::Fault> {
    yaml::read(text, yaml::Typing::Kubernetes)
        .or_else(|fault| if fault.exceeds_limit { Err(fault) } else { Ok(Json::Null) })
}

impl Pod {
    pub(super) fn new(template: Template, field: Field, subject: &Subject, report: &mut Report) -> Option<Self> {
        let Template { metadata, mut spec, .. } = template;
        if spec.containers.is_empty() {
            let place = subject.field(&field.join("spec.containers"));
            report.add(
                Code::InvalidWorkload,
                &place,
                "there is no container. Add the one that runs Ray, first in the list",
            );
            return None;
        }
        if let Some(Err(fault)) = metadata.annotations.get(PROXY_CONFIG).map(|text| proxy_config(text)) {
            let place = subject.field(&field.join("metadata.annotations").key(PROXY_CONFIG));
            report.add(Code::InvalidInput, &place, fault.to_string());
            return None;
        }
        let main = spec.containers.remove(0);
        spec.containers.shrink_to_fit();
        Some(Self {
            field,
            labels: metadata.labels,
            annotations: metadata.annotations,
            spec,
            main,
            has_sidecar: None,
            proxy_config: OnceCell::new(),
        })
    }

    pub fn main_field(&self) -> Field {
        self.field.join("spec.containers").index(0)
    }

    pub fn env(&self, name: &str) -> Option<&EnvVar> {
        self.main.env.iter().rfind(|variable| variable.name == name)
    }

    /// The account that the template names, also under the field's old name.
    pub fn account(&self) -> Option<&str> {
        [&self.spec.service_account_name, &self.spec.service_account]
            .into_iter()
            .find(|n| !n.is_empty())
            .map(String::as_str)
    }

    /// The ports that its containers declare.
    pub fn ports(&self) -> impl Iterator<Item = &ContainerPort> {
        std::iter::once(&self.main).chain(&self.spec.containers).flat_map(|container| &container.ports)
    }

    /// The same, each with its field.
    pub fn declared_ports(&self) -> impl Iterator<Item = (Field, &ContainerPort)> {
        std::iter::once(&self.main).chain(&self.spec.containers).enumerate().flat_map(|(index, container)| {
            let list = self.field.join("spec.containers").index(index).key("ports");
            container.ports.iter().enumerate().map(move |(index, port)| (list.index(index), port))
        })
    }

    pub fn named_port(&self, name: &str) -> Option<u16> {
        self.ports().find(|port| port.name == name).map(|port| port.container_port)
    }

    /// The field that keeps the sidecar out of this pod. The label wins over the annotation.
    pub fn refuses_sidecar(&self) -> Option<Field> {
        if self.spec.host_network {
            return Some(self.field.join("spec.hostNetwork"));
        }
        let settings = [("metadata.labels", &self.labels), ("metadata.annotations", &self.annotations)];
        let (field, value) = settings.into_iter().find_map(|(field, map)| Some((field, map.get(INJECT)?)))?;
        (truth(value) != Some(true)).then(|| self.field.join(field).key(INJECT))
    }

    /// The field that lets traffic to `port` arrive without passing the sidecar.
    pub fn bypasses_sidecar(&self, port: u16) -> Option<Field> {
        let bypass = self.annotations.iter().find(|(key, value)| match key.as_str() {
            "traffic.sidecar.istio.io/excludeInboundPorts" => lists(value, port),
            "traffic.sidecar.istio.io/includeInboundPorts" => !lists(value, port),
            "sidecar.istio.io/interceptionMode" => *value == "NONE",
            PROXY_CONFIG => self.proxy_config.get_or_init(|| proxy_config(value).ok()).as_ref().is_none_or(|config| {
                config["interceptionMode"] == "NONE" || config["statusPort"].as_u64() == Some(port.into())
            }),
            // The first takes a pod's usual interface out of the capture. The others treat what arrives on it as outbound.
            "traffic.sidecar.istio.io/excludeInterfaces"
            | "traffic.sidecar.istio.io/kubevirtInterfaces"
            | "istio.io/reroute-virtual-interfaces" => names_usual_interface(value),
            // The other templates that Istio ships capture nothing.
            "inject.istio.io/templates" => !value.split(',').any(|name| name.trim() == "sidecar"),
            "status.sidecar.istio.io/port" => value.trim().parse() == Ok(port),
            _ => false,
        });
        self.refuses_sidecar().or(bypass.map(|(key, _)| self.field.join("metadata.annotations").key(key)))
    }

    /// The field that lets plaintext arrive without passing ztunnel.
    pub fn bypasses_ztunnel(&self) -> Option<Field> {
        let bypass = self.annotations.iter().find(|(key, value)| match key.as_str() {
            "ambient.istio.io/bypass-inbound-capture" => {
                truth(value) == Some(true) || ["1", "t", "T"].contains(&value.as_str())
            }
            "istio.io/reroute-virtual-interfaces" => names_usual_interface(value),
            _ => false,
        });
        bypass.map(|(key, _)| self.field.join("metadata.annotations").key(key))
    }

    /// Whether its sidecar takes in listed ports only, and takes out calls to listed addresses only.
    pub fn is_direct(&self) -> bool {
        ["includeInboundPorts", "includeOutboundIPRanges"].iter().all(|name| {
            let list = self.annotations.get(&format!("traffic.sidecar.istio.io/{name}"));
            list.is_some_and(|list| list.split(',').all(|entry| !["*", "0.0.0.0/0", "::/0"].contains(&entry.trim())))
        })
    }

    /// The field that makes this pod's calls to `port` of another pod leave without passing the sidecar.
    pub fn calls_around_sidecar(&self, port: u16) -> Option<Field> {
        let setting = |key: &str| self.annotations.get_key_value(key);
        let included =
            setting("traffic.sidecar.istio.io/includeOutboundPorts").is_some_and(|(_, ports)| lists(ports, port));
        let everywhere = |ranges: &str| ranges.split(',').any(|range| range.trim() == "0.0.0.0/0");
        let (key, _) = (setting("traffic.sidecar.istio.io/excludeOutboundPorts")
            .filter(|(_, ports)| lists(ports, port)))
        .or(setting("traffic.sidecar.istio.io/excludeOutboundIPRanges").filter(|(_, ranges)| everywhere(ranges)))
        .or(setting("traffic.sidecar.istio.io/includeOutboundIPRanges")
            .filter(|(_, ranges)| ranges.trim().is_empty() && !included))?;
        Some(self.field.join("metadata.annotations").key(key))
    }
}

fn names_usual_interface(names: &str) -> bool {
    names.split(',').any(|name| ["eth0", "eth+"].contains(&name.trim()))
}

fn lists(ports: &str, port: u16) -> bool {
    ports.split(',').any(|each| each.trim() == "*" || each.trim().parse() == Ok(port))
}
