//! Objects that raygate cannot read, and that name one of Ray's Services or select its pods.
//! Any such object may let callers in.

use std::collections::HashSet;

use crate::access::AuditedWorkload;
use crate::cluster::{Cause, Effect, Inventory, Unknown};
use crate::krm::Subject;
use crate::report::{Code, Report};

/// Reports the unreadable objects that may affect the workload. `told` holds those reported for an earlier workload.
pub fn check(audited: &AuditedWorkload, told: &mut HashSet<Subject>, report: &mut Report) {
    for unknown in audited.unknowns().filter(|it| it.cause != Cause::Invalid && told.insert(it.place.subject.clone())) {
        let code = if unknown.cause == Cause::Local { Code::LocalConfig } else { Code::UnreadObject };
        let message =
            format!("{}. If it lets callers in, make sure that they are meant to run code", in_words(unknown, audited));
        report.add(code, &unknown.place, message);
    }
}

/// Reports workloads that are marked local-config. A workload without a namespace is left out, since that is how a
/// package keeps the templates of `profiles`.
pub fn local_workloads(inventory: &Inventory, report: &mut Report) {
    for workload in inventory.local.iter().filter(|it| it.group() == "ray.io" && it.namespace().is_some()) {
        let message = "this workload is not judged, since it is marked local-config, but kubectl would apply it. Remove the annotation, or take the workload out";
        report.add(Code::LocalConfig, &workload.place("metadata.annotations"), message);
    }
}

/// Says why raygate cannot judge an object, and how the object relates to the workload.
pub fn in_words(Unknown { place, cause, effect, .. }: &Unknown, audited: &AuditedWorkload) -> String {
    let how = match effect {
        Effect::Route(host) => format!("names {host}, which leads to Ray"),
        _ => format!("selects the pods of {}", audited.workload.subject),
    };
    match (cause, effect) {
        (Cause::Local, _) => {
            format!("this is not judged, since it is marked local-config, but kubectl would apply it. It {how}")
        }
        (Cause::Kind, _) => format!("raygate cannot read what a {} does, and this one {how}", place.subject.kind),
        (Cause::Program, _) => format!("a route with no proven login leads to these pods, and their program {how}"),
        (Cause::Annotation, Effect::Route(service)) => {
            format!("an annotation that raygate cannot read may publish the Service {service}")
        }
        _ => format!("raygate cannot read what this field does, and the object {how}"),
    }
}
