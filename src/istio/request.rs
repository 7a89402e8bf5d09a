//! A request as the sidecar of the called pod sees it.

use std::collections::BTreeMap;
use std::net::IpAddr;

use crate::krm::Labels;

/// Apart from `principal`, an empty option means "not known", and a rule that reads it is left undecided.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    /// The caller's identity without `spiffe://`; nothing for plaintext.
    pub principal: Option<String>,
    /// Where a plaintext caller runs, and the labels of the calling pod. Only a NetworkPolicy reads these.
    pub namespace: Option<String>,
    pub labels: Option<Labels>,
    pub ip: Option<IpAddr>,
    /// The first caller's address, by `X-Forwarded-For` or the PROXY protocol.
    pub remote_ip: Option<IpAddr>,
    pub destination_ip: Option<IpAddr>,
    pub sni: Option<String>,
    pub port: u16,
    pub host: Option<String>,
    pub method: String,
    pub path: String,
    /// By lower-case name.
    pub headers: BTreeMap<String, String>,
    /// Those that the verified token of a Kubeflow user lists.
    pub groups: Vec<String>,
    /// It is known to carry no other token.
    pub without_jwt: bool,
}

impl Request {
    /// `GET /`.
    pub fn new(principal: Option<String>, port: u16) -> Self {
        Self { principal, port, method: "GET".into(), path: "/".into(), ..Self::default() }
    }

    pub fn set_header(&mut self, name: &str, value: String) {
        match name.to_ascii_lowercase().as_str() {
            "host" | ":authority" => self.host = Some(value),
            ":method" => self.method = value,
            ":path" => self.path = value,
            name => {
                // A sidecar believes the last address in this header.
                if name == "x-forwarded-for" {
                    self.remote_ip = value.rsplit(',').next().and_then(|last| last.trim().parse().ok());
                }
                self.headers.insert(name.into(), value);
            }
        }
    }

    /// The path without its query, and with `.` and `..` resolved, as Istio's default normalization leaves it.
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
