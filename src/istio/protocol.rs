//! The protocol that a Service's port gives the sidecar behind it.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Protocol {
    /// The Service names the port as HTTP or lets the sidecar detect the protocol.
    /// Every port of Ray speaks HTTP or gRPC.
    Http,
    Tcp,
    /// Two Services disagree, and the order in which they are created decides.
    Contested,
}

impl Protocol {
    /// Reads the protocol of a Service's port.
    /// `appProtocol` overrides the name, and only the part before a hyphen counts.
    pub fn of(name: &str, app_protocol: Option<&str>) -> Self {
        let word = app_protocol.unwrap_or(name).split('-').next().unwrap_or_default();
        let opaque = ["tcp", "tls", "https", "mongo", "redis", "mysql", "kubernetes.io/wss"];
        if opaque.iter().any(|known| word.eq_ignore_ascii_case(known)) { Self::Tcp } else { Self::Http }
    }
}
