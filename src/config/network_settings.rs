//! Validates `mesh` and `networkPolicy`, and gives their settings with the defaults filled in.

use anyhow::{Context, Result, ensure};
use ipnet::IpNet;

use super::{AccessRole, Config, MeshMode, Ports, ServicePort, address_block};
use crate::report::{Code, Report};

/// A pod needs the rest of the ephemeral port range for its outgoing connections.
const MAX_EXTERNAL_PORTS: usize = 10_000;

impl Config {
    /// Whether the pods of a Ray cluster have sidecars, but bypass them to reach each other.
    pub fn is_direct(&self) -> bool {
        self.in_mesh() && self.spec.mesh.mode == Some(MeshMode::Direct)
    }

    pub fn is_ambient(&self) -> bool {
        self.in_mesh() && self.spec.mesh.mode == Some(MeshMode::Ambient)
    }

    pub fn wants_network_policy(&self) -> bool {
        self.spec.network_policy.enabled.unwrap_or(!self.in_mesh() || self.is_direct())
    }

    /// Whether a NetworkPolicy is generated only as the default of `platform: none`, so the user may not expect one.
    pub fn has_default_network_policy(&self) -> bool {
        !self.in_mesh() && self.spec.network_policy.enabled.is_none()
    }

    /// Returns the valid ports of `mesh.extraPorts`, on which a Ray cluster's pods call each other besides Ray's own.
    pub fn extra_ports(&self) -> Ports {
        self.spec.mesh.extra_ports.iter().filter_map(|entry| ports(entry).ok()).collect()
    }

    /// Returns the valid ports of `mesh.externalPorts`, on which Ray calls something outside the mesh.
    pub fn external_ports(&self) -> Ports {
        self.spec.mesh.external_ports.iter().filter_map(|entry| ports(entry).ok()).collect()
    }

    pub fn service_ranges(&self) -> impl Iterator<Item = IpNet> {
        self.spec.mesh.service_ranges.iter().filter_map(|text| service_range(text).ok())
    }
}

fn ports(entry: &ServicePort) -> Result<(u16, u16)> {
    let text = entry.to_string();
    if text.contains('-') {
        return super::ranges::port_range(&text);
    }
    let port = text.trim().parse().ok().filter(|&port| port > 0);
    port.map(|port| (port, port)).with_context(|| format!("{text:?} is not a port. Write 7000 or \"9000-9010\""))
}

fn service_range(text: &str) -> Result<IpNet> {
    let range = address_block(text.trim())
        .with_context(|| format!("{text:?} is not an address block. Write it as 10.96.0.0/12"))?;
    ensure!(
        range.prefix_len() >= 7,
        "{text} takes in the pods' own addresses, so workers would never join. List only the range of Services"
    );
    Ok(range.trunc())
}

pub(super) fn validate(config: &Config, report: &mut Report) {
    validate_mesh(config, report);
    validate_ambient(config, report);
    let policy = &config.spec.network_policy;
    if config.is_direct() && !config.wants_network_policy() {
        let message = "under `mesh.mode: direct` nothing else guards GCS and the nodes' ports. Remove this, or choose \
                       the mode `sidecar`";
        report.add(Code::PortUnguarded, &config.at("networkPolicy.enabled"), message);
    } else if !policy.from.is_empty() && !config.wants_network_policy() {
        let message = "there is no NetworkPolicy to admit these. Set networkPolicy.enabled: true, or remove them";
        report.add(Code::NoEffect, &config.at("networkPolicy.from"), message);
    }
    for (index, peer) in policy.from.iter().enumerate() {
        let place = config.at("networkPolicy.from").index(index);
        let problem = match peer.role {
            None => "say what these pods may do: view, serve, metrics or run",
            Some(AccessRole::View) if !config.in_mesh() => {
                "a NetworkPolicy sees ports and no paths, and whoever reaches the dashboard's port runs code. Write \
                 `run` if these pods may do that"
            }
            Some(_) => continue,
        };
        report.add(Code::InvalidConfig, &place.key("role"), problem);
    }
}

fn validate_ambient(config: &Config, report: &mut Report) {
    let mesh = &config.spec.mesh;
    if let Some(name) = &mesh.waypoint {
        let place = config.at("mesh.waypoint");
        if !config.is_ambient() || !config.on_kubeflow() {
            let message = "this counts only on Kubeflow, under `mesh.mode: ambient`. Set that, or remove this";
            report.add(Code::NoEffect, &place, message);
        } else if &**name == "none" {
            let message = "to Istio this means no waypoint. Remove it, and raygate makes one";
            report.add(Code::InvalidConfig, &place, message);
        }
    }
    let (field, message) = match mesh.mode {
        Some(MeshMode::Ambient) if !config.in_mesh() => {
            ("mesh.mode", "platform `none` has no mesh. Choose `istio` or `kubeflow`")
        }
        Some(MeshMode::Ambient) if !config.configures_mesh() => {
            ("mesh.enabled", "the mode `ambient` has to label the pods, and this forbids it. Remove one of the two")
        }
        _ => return,
    };
    report.add(Code::InvalidConfig, &config.at(field), message);
}

fn validate_mesh(config: &Config, report: &mut Report) {
    let mesh = &config.spec.mesh;
    report.check_each(Code::InvalidConfig, &config.at("mesh.extraPorts"), &mesh.extra_ports, ports);
    report.check_each(Code::InvalidConfig, &config.at("mesh.externalPorts"), &mesh.external_ports, ports);
    if config.external_ports().iter().count() > MAX_EXTERNAL_PORTS {
        let message = format!(
            "these are more than {MAX_EXTERNAL_PORTS} ports, which Ray's pods could no longer use themselves. List \
             fewer, or set mesh.mode: direct, under which calls to any port work"
        );
        report.add(Code::InvalidConfig, &config.at("mesh.externalPorts"), message);
    }
    report.check_each(Code::InvalidConfig, &config.at("mesh.serviceRanges"), &mesh.service_ranges, |it| {
        service_range(it)
    });
    if !config.is_direct() {
        if !mesh.service_ranges.is_empty() {
            let message = "this counts only in a mesh, under `mesh.mode: direct`. Set that, or remove this";
            report.add(Code::NoEffect, &config.at("mesh.serviceRanges"), message);
        }
    } else if !config.configures_mesh() {
        let message = "the mode `direct` has to edit the pods, and this forbids it. Remove one of the two";
        report.add(Code::InvalidConfig, &config.at("mesh.enabled"), message);
    } else if mesh.service_ranges.is_empty() {
        let message = "Ray's calls to other services of the mesh go around the sidecar and arrive as plaintext, which \
                       their policies may refuse. List the ranges that `kubectl get servicecidr` shows";
        report.add(Code::CallsWithoutIdentity, &config.at("mesh.serviceRanges"), message);
    }
}
