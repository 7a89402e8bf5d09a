//! As much of an Ingress as a controller reads to find a login on one path.

use crate::krm::Labels;

pub struct IngressPath<'p> {
    pub annotations: &'p Labels,
    pub namespace: Option<&'p str>,
    /// `spec.tls` covers its host.
    pub tls: bool,
    pub service: &'p str,
    pub service_annotations: ServiceAnnotations<'p>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ServiceAnnotations<'p> {
    Written(&'p Labels),
    /// raygate is about to make the Service, with those that the controller needs.
    Generated,
    Unseen,
}

/// What annotations show about a login.
pub enum Evidence {
    Evident,
    /// They could hold one, which counts only if the user says `auth.mode: annotations`.
    Possible,
    /// They cannot. The text says what is missing.
    Absent(&'static str),
}

impl IngressPath<'_> {
    /// An annotation, unless it is blank.
    pub fn get(&self, prefix: &str, key: &str) -> Option<&str> {
        self.annotations.get(&format!("{prefix}{key}")).map(|value| value.trim()).filter(|value| !value.is_empty())
    }
}
