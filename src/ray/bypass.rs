//! Finds the pod settings that let inbound or outbound traffic bypass Istio's proxy.

use itertools::Itertools;

use super::Pod;
use super::pod::PROXY_CONFIG;
use crate::config::Ports;
use crate::krm::Field;
use crate::yaml::truth;

const TRAFFIC: &str = "traffic.sidecar.istio.io";
/// Istio's sidecar uses these ports in every pod.
pub const SIDECAR_PORTS: [u16; 10] = [15000, 15001, 15002, 15004, 15006, 15008, 15020, 15021, 15053, 15090];

/// How the value of an annotation excludes ports from the sidecar's capture.
#[derive(Clone, Copy)]
pub enum CaptureExclusion {
    /// The annotation lists the ports that bypass the sidecar. For `Unlisted` it lists the only ports that do not.
    Listed,
    Unlisted,
    InterceptionMode,
    ProxyConfig,
    /// The annotation excludes the pod's usual interface from capture, or treats what arrives on it as outbound.
    Interface,
    /// The templates that Istio ships besides `sidecar` capture nothing.
    Template,
    StatusPort,
}

pub const BYPASSES: [(&str, CaptureExclusion); 9] = [
    ("traffic.sidecar.istio.io/excludeInboundPorts", CaptureExclusion::Listed),
    ("traffic.sidecar.istio.io/includeInboundPorts", CaptureExclusion::Unlisted),
    ("sidecar.istio.io/interceptionMode", CaptureExclusion::InterceptionMode),
    (PROXY_CONFIG, CaptureExclusion::ProxyConfig),
    ("traffic.sidecar.istio.io/excludeInterfaces", CaptureExclusion::Interface),
    ("traffic.sidecar.istio.io/kubevirtInterfaces", CaptureExclusion::Interface),
    ("istio.io/reroute-virtual-interfaces", CaptureExclusion::Interface),
    ("inject.istio.io/templates", CaptureExclusion::Template),
    ("status.sidecar.istio.io/port", CaptureExclusion::StatusPort),
];

fn all_ports_if(condition: bool) -> Ports {
    if condition { Ports::range(1, u16::MAX) } else { Ports::default() }
}

fn parse_port_list(ports: &str) -> Ports {
    let mut all = all_ports_if(ports.split(',').any(|each| each.trim() == "*"));
    all.merge(&ports.split(',').filter_map(|each| each.trim().parse::<u16>().ok()).collect());
    all
}

fn names_usual_interface(names: &str) -> bool {
    names.split(',').any(|name| ["eth0", "eth+"].contains(&name.trim()))
}

impl Pod {
    pub fn annotation_field(&self, key: &str) -> Field {
        self.field.join("metadata.annotations").key(key)
    }

    /// Returns each field that lets inbound traffic bypass the sidecar, with the ports that it affects.
    pub fn bypasses(&self) -> impl Iterator<Item = (Field, Ports)> {
        let by_annotation = BYPASSES.into_iter().filter_map(|(key, how)| {
            let value = self.annotations.get(key)?;
            let ports = match how {
                // With Istio's CNI plugin, the injector adds the sidecar's own status port to this list.
                CaptureExclusion::Listed => {
                    parse_port_list(&value.split(',').filter(|port| port.trim() != "15020").join(","))
                }
                CaptureExclusion::Unlisted => all_ports_if(true).without(&parse_port_list(value)),
                CaptureExclusion::InterceptionMode => all_ports_if(value == "NONE"),
                CaptureExclusion::ProxyConfig => self.bypassed_by_proxy_config(),
                CaptureExclusion::Interface => all_ports_if(names_usual_interface(value)),
                CaptureExclusion::Template => all_ports_if(!value.split(',').any(|name| name.trim() == "sidecar")),
                CaptureExclusion::StatusPort => value.trim().parse::<u16>().into_iter().collect(),
            };
            Some((self.annotation_field(key), ports))
        });
        self.refuses_sidecar().map(|field| (field, all_ports_if(true))).into_iter().chain(by_annotation)
    }

    /// Returns the status ports in `proxy.istio.io/config`. That is a protocol buffer, whose fields have two spellings.
    pub fn status_ports(&self) -> impl Iterator<Item = u16> {
        ["statusPort", "status_port"].into_iter().filter_map(|key| u16::try_from(self.proxy_config[key].as_u64()?).ok())
    }

    fn bypassed_by_proxy_config(&self) -> Ports {
        let mut ports = all_ports_if(
            ["interceptionMode", "interception_mode"].into_iter().any(|key| self.proxy_config[key] == "NONE"),
        );
        ports.merge(&self.status_ports().collect());
        ports
    }

    /// The field that lets traffic to `port` arrive without passing the sidecar.
    pub fn bypasses_sidecar(&self, port: u16) -> Option<Field> {
        self.bypasses().find(|(_, ports)| ports.contains(port)).map(|(field, _)| field)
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
        bypass.map(|(key, _)| self.annotation_field(key))
    }

    /// Returns the field of the annotation `traffic.sidecar.istio.io/SETTING`.
    pub fn traffic_field(&self, setting: &str) -> Field {
        self.annotation_field(&format!("{TRAFFIC}/{setting}"))
    }

    /// Returns the value of the annotation `traffic.sidecar.istio.io/SETTING`.
    pub fn traffic(&self, setting: &str) -> Option<&str> {
        self.annotations.get(&format!("{TRAFFIC}/{setting}"))
    }

    /// Whether the sidecar captures inbound traffic only on listed ports, and outbound only to listed addresses.
    pub fn is_direct(&self) -> bool {
        let is_bounded = |list: &str| list.split(',').all(|entry| !["*", "0.0.0.0/0", "::/0"].contains(&entry.trim()));
        ["includeInboundPorts", "includeOutboundIPRanges"].iter().all(|name| self.traffic(name).is_some_and(is_bounded))
    }

    /// Returns the first of `ports` on which this pod's calls to other pods bypass the sidecar, and the field at fault.
    pub fn calls_around_sidecar(&self, ports: &Ports) -> Option<(u16, Field)> {
        let included = self.traffic("includeOutboundPorts").map(parse_port_list).unwrap_or_default();
        ["excludeOutboundPorts", "excludeOutboundIPRanges", "includeOutboundIPRanges"].into_iter().find_map(|name| {
            let value = self.traffic(name)?;
            let around = match name {
                "excludeOutboundPorts" => parse_port_list(value),
                "excludeOutboundIPRanges" => all_ports_if(value.split(',').any(|range| range.trim() == "0.0.0.0/0")),
                _ => all_ports_if(value.trim().is_empty()).without(&included),
            };
            Some((ports.within(&around).first()?, self.traffic_field(name)))
        })
    }
}
