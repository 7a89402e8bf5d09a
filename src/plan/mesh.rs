//! How Ray runs in a mesh. Each value of `mesh.mode` is one [`Mode`], in a file of its own.

use std::collections::BTreeMap;

use super::{Grant, Input, Plan, Proxied, Target};
use crate::cluster::NamespaceMode;
use crate::ray::{Cluster, Role, Workload};
use crate::report::{Code, Report};

/// A workload whose cluster is being planned.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub index: usize,
    pub workload: &'a Workload,
    pub cluster: &'a Cluster,
    /// Where routes lead.
    pub routed: &'a [Target],
}

pub trait Mode {
    /// Makes the cluster's pods reach each other, and returns the ports whose numbers are known.
    fn connect(&self, input: &Input, member: &Member, plan: &mut Plan, report: &mut Report) -> BTreeMap<u16, Role>;

    /// Puts a proxy before the ports that `grants` open to callers from outside the cluster.
    fn guard(&self, input: &Input, member: &Member, grants: &[Grant], plan: &mut Plan, report: &mut Report) -> Proxied;
}

/// Reports a Namespace that asks for the other data plane. One that asks for both leaves the choice to its pods.
pub fn report_conflict(input: &Input, workload: &Workload, report: &mut Report) {
    let mode = NamespaceMode::of(&input.inventory.objects, workload.namespace.as_deref());
    let (label, fix) = if input.config.is_ambient() {
        let fix = "Label the Namespace istio.io/dataplane-mode=ambient, or set mesh.mode: sidecar";
        (mode.not_ambient.as_ref().or(mode.sidecars.as_ref()).filter(|_| mode.ambient.is_none()), fix)
    } else {
        (mode.ambient_alone().filter(|_| input.has_sidecars()), "Set mesh.mode: ambient, or remove this label")
    };
    if let Some(place) = label {
        let message = format!("this contradicts `mesh.mode: {}`. {fix}", input.config.spec.mesh.mode);
        report.add(Code::ModeConflict, place, message);
    }
}

/// The ports of a cluster that raygate does not edit.
pub fn ports_as_written(Member { cluster, .. }: &Member) -> BTreeMap<u16, Role> {
    let ports = cluster.workers.iter().chain([&cluster.head]).flat_map(|group| &group.ports);
    ports.map(|port| (port.number, port.role)).collect()
}
