//! `mesh.mode: ambient`. ztunnel carries every port with mTLS, so the pods need labels and nothing else.

use std::collections::BTreeMap;

use super::mesh::{Member, Mode};
use super::{Edit, Grant, Input, Plan, Proxied, ports};
use crate::cluster::waypoints::{NO_WAYPOINT, USE_WAYPOINT};
use crate::krm::Field;
use crate::ray::{AMBIENT, DATAPLANE_MODE, INJECT, Pod, Role, Workload};
use crate::report::{Code, Report};
use crate::yaml::truth;

/// A pod that gets a sidecar is not handed to ztunnel. A waypoint before the pods' own addresses would take the
/// nodes' calls to each other, and make them arrive under its identity.
pub const AMBIENT_LABELS: [(&str, &str); 3] =
    [(DATAPLANE_MODE, AMBIENT), (INJECT, "false"), (USE_WAYPOINT, NO_WAYPOINT)];

pub struct Ambient;

impl Mode for Ambient {
    fn connect(&self, input: &Input, member: &Member, plan: &mut Plan, report: &mut Report) -> BTreeMap<u16, Role> {
        let &Member { index, workload, .. } = member;
        let edits = &mut plan.edits[index];
        for group in workload.groups() {
            enroll(workload, Some(&group.pod), &group.pod.field, edits, report);
            if let Some(field) = group.pod.bypasses_ztunnel() {
                let message =
                    "with this, plaintext reaches Ray without passing ztunnel, so no policy guards it. Remove it";
                report.add(Code::PortUnguarded, &workload.subject.field(&field), message);
            }
            group.report_literal_namespace(&workload.subject, report);
        }
        ports::settle(input, member, edits, report).into_iter().rev().flatten().collect()
    }

    fn guard(&self, _: &Input, _: &Member, _: &[Grant], _: &mut Plan, _: &mut Report) -> Proxied {
        Proxied::Tunnelled
    }
}

/// Hands the pods of `template` to ztunnel, and reports each setting of theirs that stands in the way.
pub fn enroll(workload: &Workload, pod: Option<&Pod>, template: &Field, edits: &mut Vec<Edit>, report: &mut Report) {
    let mut conflicts =
        Vec::from_iter(pod.filter(|pod| pod.spec.host_network).map(|_| template.join("spec.hostNetwork")));
    for (key, wanted) in AMBIENT_LABELS {
        let field = template.join("metadata.labels").key(key);
        match pod.and_then(|pod| pod.labels.get(key)) {
            None => edits.push(Edit::Set(field, wanted.into())),
            Some(value) if value == wanted || (key == INJECT && truth(value) == Some(false)) => {}
            Some(_) => conflicts.push(field),
        }
    }
    for field in conflicts {
        let message = "under `mesh.mode: ambient` ztunnel must carry these pods' traffic with no other proxy, and this \
                       keeps it from doing so. Remove it";
        report.add(Code::ModeConflict, &workload.subject.field(&field), message);
    }
}
