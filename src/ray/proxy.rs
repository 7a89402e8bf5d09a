//! Containers in a Ray pod that proxy requests to Ray. They call Ray over loopback, where no policy applies.

use super::{Group, Role};

const PROXIES: [&str; 7] = ["proxy", "nginx", "envoy", "socat", "caddy", "traefik", "httpd"];
const LOGINS: [&str; 4] = ["auth", "oidc", "rbac", "login"];

/// A port of a container that may proxy requests to Ray.
pub struct ProxyPort<'g> {
    pub container: &'g str,
    pub number: u16,
    /// The port of Ray that the proxy's command or environment names.
    pub upstream: Option<Role>,
    /// Whether the container's name or image suggests a login proxy.
    pub may_have_login: bool,
}

impl Group {
    pub fn proxy_ports(&self) -> Vec<ProxyPort<'_>> {
        let mut found = Vec::new();
        let others = self.pod.spec.containers.iter().chain(&self.pod.spec.init_containers);
        for container in others.filter(|container| !container.ports.is_empty() && container.name != "istio-proxy") {
            let values = container.env.iter().map(|variable| &variable.value);
            let settings: Vec<_> = container.command.iter().chain(&container.args).chain(values).collect();
            let names = |number: u16| {
                let addresses = ["localhost", "127.0.0.1", "[::1]"].map(|host| format!("{host}:{number}"));
                settings.iter().any(|text| addresses.iter().any(|address| text.contains(address)))
            };
            let upstream = self.ports.iter().find(|port| !port.role.is_metrics() && names(port.number));
            let reads_like = |words: &[&str]| {
                words.iter().any(|word| container.name.contains(word) || container.image.contains(word))
            };
            let (is_proxy, may_have_login) = (reads_like(&PROXIES), reads_like(&LOGINS));
            if upstream.is_some() || is_proxy || may_have_login {
                found.extend(container.ports.iter().map(|port| ProxyPort {
                    container: &container.name,
                    number: port.container_port,
                    // Another program that calls Ray, such as an exporter, need not forward the requests that it gets.
                    upstream: if is_proxy { upstream.map(|port| port.role) } else { None },
                    may_have_login,
                }));
            }
        }
        found
    }
}
