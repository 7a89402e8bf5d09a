//! Defines the edits and Services that a plan decides on.

use super::Meta;
use crate::json::{Json, Text};
use crate::krm::{Field, Labels};
use crate::ray::{Group, Pod, Workload};

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Gives the field this value.
    Set(Field, Json),
    /// Adds this element to the list at the field.
    Append(Field, Json),
}

pub struct Service {
    pub meta: Meta,
    pub selector: Labels,
    /// If the Service is headless, this says whose sidecars learn of it.
    pub headless: Option<Export>,
    pub labels: Labels,
    pub annotations: Labels,
    pub ports: Vec<ExposedPort>,
}

/// The namespaces whose sidecars learn of a headless Service.
#[derive(Clone, Copy, PartialEq)]
pub enum Export {
    OwnNamespace,
    Everywhere,
}

pub struct ExposedPort {
    pub name: Text,
    pub number: u16,
    pub protocol: AppProtocol,
}

#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum AppProtocol {
    Tcp,
    Http,
    Grpc,
    /// This is the name for gRPC that every implementation of the Gateway API knows.
    #[strum(serialize = "kubernetes.io/h2c")]
    H2c,
    /// The sidecars detect the protocol.
    Detected,
}

/// A pod template of a workload.
pub struct Template<'a> {
    pub workload: &'a Workload,
    pub field: Field,
    /// This is `None` if the workload lacks the template, which raygate then writes whole.
    pub pod: Option<&'a Pod>,
}

impl<'a> Template<'a> {
    pub fn of(workload: &'a Workload, group: &'a Group) -> Self {
        Self { workload, field: group.pod.field.clone(), pod: Some(&group.pod) }
    }

    /// Returns the field of a label, and the label's value if the template has one.
    pub fn label(&self, key: &str) -> (Field, Option<&'a str>) {
        (self.field.join("metadata.labels").key(key), self.pod.and_then(|pod| pod.labels.get(key)))
    }

    /// Returns the edit that sets a label, unless the template already has that label.
    pub fn default_label(&self, key: &str, value: &str) -> Option<Edit> {
        let (field, own) = self.label(key);
        own.is_none().then(|| Edit::Set(field, value.into()))
    }
}
