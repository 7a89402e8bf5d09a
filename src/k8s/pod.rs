//! Reads Pods, and pod templates in objects of any kind. The fields that are not read do not affect who may call.

use serde::Deserialize;

use super::{Kind, Object, Opaque};
use crate::json::{Json, Text};
use crate::krm::{Field, Labels};

/// A template lies no deeper than this in any known kind.
const MAX_DEPTH: usize = 8;

fields!(Pod { metadata: Metadata, spec: Spec, status: Status });
fields!(Metadata { labels: Labels, annotations: Labels });

fields!(Spec {
    service_account_name: Text,
    /// This is the older name of `serviceAccountName`.
    service_account: Text,
    containers: Vec<Container>,
    init_containers: Vec<Container>,
    volumes: Vec<Volume>,
    node_name: Option<Text>,
    host_network: bool,
    tolerations: Vec<Opaque>,
    image_pull_secrets: Vec<Opaque>,
    security_context: SecurityContext,
});

fields!(Container {
    name: Text,
    image: Text,
    command: Vec<Text>,
    args: Vec<Text>,
    env: Vec<Variable>,
    env_from: Vec<Variables>,
    ports: Vec<ContainerPort>,
    security_context: SecurityContext,
});

fields!(Variable { name: Text, value: Text, value_from: Source });
fields!(Source { config_map_key_ref: Key });
fields!(Key { name: Text, key: Text });
fields!(Variables { config_map_ref: Named });
fields!(Volume { config_map: Named });
fields!(Named { name: Text });
fields!(ContainerPort { name: Text, container_port: u16 });
fields!(SecurityContext { run_as_user: Option<u64> });

fields!(Status { phase: Text, #[serde(rename = "podIP")] pod_ip: Text, conditions: Vec<Condition> });
fields!(Condition { r#type: Text, status: Text });

impl Kind for Pod {
    const GROUPS: &[&str] = &[""];
    const KINDS: &[&str] = &["Pod"];
    const ROOT: &str = "";
    const HARMLESS: &[&str] = &["*"];
}

impl Pod {
    pub fn account(&self) -> &str {
        let names = [&self.spec.service_account_name, &self.spec.service_account];
        names.into_iter().find(|name| !name.is_empty()).map_or("default", Text::as_str)
    }

    pub fn main(&self) -> Option<&Container> {
        self.spec.containers.first()
    }

    pub fn has_sidecar(&self) -> bool {
        self.spec.containers.iter().chain(&self.spec.init_containers).any(|container| container.name == "istio-proxy")
    }

    pub fn is_ready(&self) -> bool {
        self.status.conditions.iter().any(|it| it.r#type == "Ready" && it.status == "True")
    }

    /// Returns the commands, arguments and environment values of the pod's containers.
    pub fn settings(&self) -> impl Iterator<Item = &Text> {
        let all = self.spec.containers.iter().chain(&self.spec.init_containers);
        all.flat_map(|it| it.command.iter().chain(&it.args).chain(it.env.iter().map(|variable| &variable.value)))
    }
}

impl Object<'_> {
    /// Returns the fields at which the object has a pod template. A Pod counts as its own template.
    pub fn template_fields(&self) -> Vec<Field> {
        let mut found = Vec::new();
        if self.is_a::<Pod>() {
            found.push(Field::default());
        } else if !super::foreign::has_reader(self) {
            find_templates(&self.resource.value["spec"], &mut Field::new("spec"), &mut found);
        }
        found
    }

    pub fn templates(&self) -> impl Iterator<Item = Pod> {
        self.template_fields().into_iter().map(|field| match Pod::deserialize(self.at(&field)) {
            Ok(pod) => pod,
            Err(_) => super::Read::new(self.at(&field)).spec,
        })
    }
}

fn find_templates(value: &Json, at: &mut Field, found: &mut Vec<Field>) {
    if value["spec"]["containers"].is_array()
        || value["metadata"]["labels"].is_object() && at.to_string() == "spec.template"
    {
        return found.push(at.clone());
    }
    let keys = value.entries().map(|(key, child)| (crate::krm::Step::Key(key.clone()), child));
    let positions = crate::krm::each(value).enumerate().map(|(index, child)| (crate::krm::Step::Index(index), child));
    for (step, child) in keys.chain(positions).filter(|(_, child)| child.is_object() || child.is_array()) {
        if at.0.len() < MAX_DEPTH {
            at.0.push(step);
            find_templates(child, at, found);
            at.0.pop();
        }
    }
}
