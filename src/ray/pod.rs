//! A pod template, and what Istio's injector will make of it.

use super::spec::{Container, ContainerPort, EnvVar, PodSpec, Template};
use crate::json::Json;
use crate::krm::{Field, Labels, Subject};
use crate::report::{Code, Report};
use crate::yaml;
use crate::yaml::truth;

pub const INJECT: &str = "sidecar.istio.io/inject";
/// With the value [`AMBIENT`] on a pod or its Namespace, this label sends the pod's traffic through ztunnel.
pub const DATAPLANE_MODE: &str = "istio.io/dataplane-mode";
pub const AMBIENT: &str = "ambient";
/// raygate gives this label to the pods that call each other on filter chains of their own, which no policy changes.
pub const PEER_LABEL: (&str, &str) = ("raygate.fn/peer", "true");
pub(super) const PROXY_CONFIG: &str = "proxy.istio.io/config";

#[derive(Clone, Debug)]
pub struct Pod {
    /// The field of the workload that holds this pod template.
    pub field: Field,
    pub labels: Labels,
    pub annotations: Labels,
    /// The pod's spec, without the container `main`.
    pub spec: PodSpec,
    /// The first container, in which KubeRay runs Ray.
    pub main: Container,
    /// The position of `main` in the manifest. It can differ from 0 only without KubeRay. The manifest's first
    /// container then takes the place of `main` in `spec`.
    pub(super) main_position: usize,
    /// Whether the pod has a sidecar. This is known only for a running pod.
    pub has_sidecar: Option<bool>,
    /// The parsed value of the annotation `proxy.istio.io/config`.
    pub(super) proxy_config: Json,
}

/// Parses `proxy.istio.io/config`. Invalid YAML gives null, since Istio cannot read it either. YAML that exceeds
/// raygate's limits is an error, since it may still take effect.
fn proxy_config(text: &str) -> Result<Json, yaml::Fault> {
    yaml::read(text, yaml::Typing::Kubernetes)
        .or_else(|fault| if fault.exceeds_limit { Err(fault) } else { Ok(Json::Null) })
}

impl Pod {
    pub(super) fn new(template: Template, field: Field, subject: &Subject, report: &mut Report) -> Option<Self> {
        let Template { metadata, mut spec, .. } = template;
        if spec.containers.is_empty() {
            let place = subject.field(&field.join("spec.containers"));
            let message = "there is no container. Add the one that runs Ray, first in the list";
            report.add(Code::InvalidWorkload, &place, message);
            return None;
        }
        let proxy_config = match metadata.annotations.get(PROXY_CONFIG).map_or(Ok(Json::Null), proxy_config) {
            Ok(config) => config,
            Err(fault) => {
                let place = subject.field(&field.join("metadata.annotations").key(PROXY_CONFIG));
                report.add(Code::InvalidInput, &place, fault.to_string());
                return None;
            }
        };
        let main = spec.containers.remove(0);
        spec.containers.shrink_to_fit();
        Some(Self {
            field,
            labels: metadata.labels,
            annotations: metadata.annotations,
            spec,
            main,
            main_position: 0,
            has_sidecar: None,
            proxy_config,
        })
    }

    pub fn main_field(&self) -> Field {
        self.field.join("spec.containers").index(self.main_position)
    }

    pub fn label_field(&self, key: &str) -> Field {
        self.field.join("metadata.labels").key(key)
    }

    pub fn env(&self, name: &str) -> Option<&EnvVar> {
        self.main.env.iter().rfind(|variable| variable.name == name)
    }

    pub fn sysctl(&self, name: &str) -> Option<&str> {
        self.spec.security_context.sysctls.iter().rfind(|it| it.name == name).map(|it| it.value.as_str())
    }

    /// The account that the template names, also under the field's old name.
    pub fn account(&self) -> Option<&str> {
        [&self.spec.service_account_name, &self.spec.service_account]
            .into_iter()
            .find(|n| !n.is_empty())
            .map(String::as_str)
    }

    /// Returns the ports that the pod's containers declare.
    pub fn ports(&self) -> impl Iterator<Item = &ContainerPort> {
        std::iter::once(&self.main).chain(&self.spec.containers).flat_map(|container| &container.ports)
    }

    /// Returns the ports that the pod's containers declare, each with its field.
    pub fn declared_ports(&self) -> impl Iterator<Item = (Field, &ContainerPort)> {
        std::iter::once(&self.main).chain(&self.spec.containers).enumerate().flat_map(|(index, container)| {
            let index = if [0, self.main_position].contains(&index) { self.main_position - index } else { index };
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
}
