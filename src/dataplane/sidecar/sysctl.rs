//! Adds a sysctl that keeps the kernel from giving Ray a port which has no mTLS, or is granted to outside callers.

use itertools::chain;

use super::PlannedCluster;
use crate::config::Ports;
use crate::json::literal;
use crate::model::Edit;
use crate::ray::{Group, PORT_RANGE, RESERVED_PORTS};
use crate::report::{Code, Report};

/// Each connection to a pod takes a port of the range, so a narrower one would not do for a head of modest size.
const FEWEST_PORTS: u16 = 4096;

/// Returns the edit that adds the sysctl. It prefers a narrower port range to a list of reserved ports, which Pod
/// Security's baseline before v1.27, OpenShift before 4.21 and Kyverno's baseline refuse.
pub fn edit(planned: &PlannedCluster, group: &Group, report: &mut Report) -> Option<Edit> {
    let (pod, head, ephemeral) = (&group.pod, &planned.cluster.head, group.ephemeral_ports());
    let field = pod.field.join("spec.securityContext.sysctls");
    let external = planned.input.external_ports.within(&ephemeral);
    if let Some(own) = pod.sysctl(RESERVED_PORTS).map(Ports::from_list) {
        let missing = external.within(&group.kernel_ports()).without(&own);
        if !missing.is_empty() {
            let message = format!(
                "calls to {missing} get no mTLS, since services outside the mesh listen there, so an actor that draws \
                 one of them hangs. Add them to {RESERVED_PORTS}"
            );
            report.add(Code::PlaintextCalls, &planned.workload.at(&field), message);
        }
        return None;
    }
    // Other worker groups are ignored: KubeRay replaces a RayService's cluster if adding a group changes an earlier
    // one.
    let fixed = chain(&group.ports, &head.ports).map(|port| port.number);
    let declared = chain(pod.ports(), head.pod.ports()).map(|port| port.container_port);
    let taken = Ports::from_iter([&external, &chain(fixed, declared).collect()]).within(&ephemeral);
    // The API server refuses both sysctls on a pod with `hostNetwork`.
    if pod.spec.host_network || taken.within(&group.kernel_ports()).is_empty() {
        return None;
    }
    let widest = ephemeral.without(&taken).ranges().max_by_key(|(first, last)| last - first);
    let (name, value) = match widest {
        Some((first, last)) if pod.sysctl(PORT_RANGE).is_none() && last - first >= FEWEST_PORTS => {
            (PORT_RANGE, format!("{first} {last}"))
        }
        _ => (RESERVED_PORTS, taken.spelled().join(",")),
    };
    Some(Edit::Append(field, literal!({"name": name, "value": value})))
}
