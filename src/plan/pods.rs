//! Edits that come before any policy: the label that selects a workload's pods, and the operator's own Ingress.

use super::{Edit, Input, Plan, network};
use crate::ray::Workload;
use crate::report::{Code, Report};

pub fn plan(input: &Input, index: usize, workload: &Workload, plan: &mut Plan, report: &mut Report) {
    let Some(cluster) = &workload.cluster else { return };
    if cluster.head_spec.enable_ingress {
        let field = cluster.head.field.key("enableIngress");
        let message = "raygate switched this off, because the operator's Ingress has no login. Remove the field, and \
                       delete any `…-head-ingress` that the operator has already made";
        report.add(Code::OperatorIngress, &workload.subject.field(&field), message);
        plan.edits[index].push(Edit::Set(field, false.into()));
    }
    if workload.names_its_cluster() {
        return;
    }
    let key = workload.pod_label();
    for group in workload.groups() {
        let field = group.pod.field.join("metadata.labels").key(key);
        match group.pod.labels.get(key) {
            None if input.installation.has_mesh() || network::is_planned(input, workload) => {
                plan.edits[index].push(Edit::Set(field, workload.name.as_str().into()));
            }
            Some(value) if value != workload.name => {
                let message = format!("this label selects the pods of {value:?}, not {:?}. Remove it", workload.name);
                report.add(Code::InvalidWorkload, &workload.subject.field(&field), message);
            }
            _ => {}
        }
    }
}
