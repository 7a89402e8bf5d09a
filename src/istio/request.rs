//! A request as the sidecar of the called pod sees it.

use std::collections::BTreeMap;
use std::net::IpAddr;

use crate::krm::Labels;

/// Except in `principal`, `None` means "not known", and a rule that reads such a field is left undecided.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    /// The caller's identity without `spiffe://`, or `None` for plaintext.
    pub principal: Option<String>,
    /// The namespace of a plaintext caller. Only a NetworkPolicy reads this field and the calling pod's `labels`.
    pub namespace: Option<String>,
    pub labels: Option<Labels>,
    pub ip: Option<IpAddr>,
    /// The original client's address, from `X-Forwarded-For` or the PROXY protocol.
    pub remote_ip: Option<IpAddr>,
    pub destination_ip: Option<IpAddr>,
    pub sni: Option<String>,
    pub port: u16,
    pub host: Option<String>,
    pub method: String,
    pub path: String,
    /// The keys are header names in lower case.
    pub headers: BTreeMap<String, String>,
    /// The groups that the verified token of a Kubeflow user lists.
    pub groups: Vec<String>,
    /// Whether the request is known to carry no JWT other than a Kubeflow user's token.
    pub without_jwt: bool,
}

impl Request {
    /// Returns a `GET /` from `principal` to `port`.
    pub fn new(principal: Option<String>, port: u16) -> Self {
        Self { principal, port, method: "GET".into(), path: "/".into(), ..Self::default() }
    }

    pub fn set_header(&mut self, name: &str, value: String) {
        match name.to_ascii_lowercase().as_str() {
            "host" | ":authority" => self.host = Some(value),
            ":method" => self.method = value,
            ":path" => self.path = value,
            name => {
                // A sidecar trusts the last address in this header.
                if name == "x-forwarded-for" {
                    self.remote_ip = value.rsplit(',').next().and_then(|last| last.trim().parse().ok());
                }
                self.headers.insert(name.into(), value);
            }
        }
    }

    /// Returns the path without its query and with `.` and `..` resolved, as Istio's default normalization does.
    pub fn normal_path(&self) -> String {
        let path = self.path.split(['?', '#']).next().unwrap_or_default();
        let mut segments = Vec::new();
        let directory = (path.ends_with("/.") || path.ends_with("/..")).then_some("");
        for segment in path.split('/').chain(directory) {
            match segment {
                "." => {}
                ".." => segments.truncate(segments.len().saturating_sub(1).max(1)),
                _ => segments.push(segment),
            }
        }
        segments.join("/")
    }
}
