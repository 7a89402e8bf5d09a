//! Asks for a sidecar on each pod, and reports the settings under which it would not carry Ray's traffic.

use super::{Edit, Input};
use crate::cluster::Injection;
use crate::config::{Config, Ports, Version};
use crate::krm::Field;
use crate::ray::{Cluster, Group, INJECT, Pod, Workload};
use crate::report::{Code, Report};
use crate::yaml::truth;

const NATIVE: &str = "sidecar.istio.io/nativeSidecar";

/// The label that asks for a sidecar, unless the template has decided for itself.
pub fn label(pod: Option<&Pod>, template: &Field) -> Option<Edit> {
    pod.is_none_or(|pod| !pod.labels.contains_key(INJECT) && pod.refuses_sidecar().is_none())
        .then(|| Edit::Set(template.join("metadata.labels").key(INJECT), "true".into()))
}

/// Asks for a native sidecar, which starts before init containers and ends with the pod.
/// Where the pod may get a classic one, gives the field at fault and its fix.
pub fn native(
    config: &Config,
    pod: Option<&Pod>,
    template: &Field,
    edits: &mut Vec<Edit>,
) -> Option<(Field, &'static str)> {
    let field = template.join("metadata.annotations").key(NATIVE);
    match pod.and_then(|pod| pod.annotations.get(NATIVE)) {
        _ if config.istio < Version(1, 24, 0) => Some((
            template.clone(),
            "A pod cannot ask for a native sidecar before Istio 1.24: set ENABLE_NATIVE_SIDECARS=true on istiod",
        )),
        None => {
            edits.push(Edit::Set(field, "true".into()));
            None
        }
        Some(value) => (truth(value) != Some(true)).then_some((field, "Remove this annotation")),
    }
}

pub fn equip(input: &Input, workload: &Workload, cluster: &Cluster, edits: &mut Vec<Edit>, report: &mut Report) {
    for group in workload.groups().filter(|group| group.pod.refuses_sidecar().is_none()) {
        edits.extend(label(Some(&group.pod), &group.pod.field));
        let Some((field, fix)) = native(input.config, Some(&group.pod), &group.pod.field, edits) else { continue };
        let hang = if group.is_head {
            let annotated = workload.annotations.get("ray.io/ft-enabled").is_some_and(|on| truth(on) == Some(true));
            (annotated || cluster.spec.gcs_fault_tolerance_options.is_some())
                .then_some("a classic sidecar never exits, so the Redis cleanup Job never ends")
        } else {
            // Kubeflow switches that init container off.
            (!input.on_kubeflow()).then_some("KubeRay's wait-gcs-ready init container hangs before a classic sidecar")
        };
        if let Some(hang) = hang {
            report.add(Code::ClassicSidecar, &workload.subject.field(&field), format!("{hang}. {fix}"));
        }
    }
}

/// Reports pods that Istio's injector would pass by, although they do not refuse a sidecar.
pub fn report_missing_injection(input: &Input, workload: &Workload, report: &mut Report) {
    if let Some(place) = input.inventory.injection_disabled(workload) {
        let message = format!(
            "with this, Istio gives no pod of {} a sidecar, so no policy would guard it. Use a namespace that has \
             the label istio-injection=enabled, or no such label",
            workload.subject
        );
        return report.add(Code::InjectionDisabled, &place, message);
    }
    let submitter = workload.job.iter().flat_map(|job| &job.submitter);
    for pod in workload.groups().map(|group| &group.pod).chain(submitter).filter(|pod| pod.refuses_sidecar().is_none())
    {
        if pod.labels.contains_key(INJECT) && input.inventory.injection(workload, pod) != Injection::Injected {
            let message = "the injector selects pods by the value \"true\" alone, so these get a sidecar only if their \
                           Namespace has the label istio-injection=enabled. Write \"true\"";
            report.add(
                Code::NoSidecar,
                &workload.subject.field(&pod.field.join("metadata.labels").key(INJECT)),
                message,
            );
        }
    }
}

/// `listening` has the ports that need a guard in each group, in the order of the groups.
pub fn report_bypasses(workload: &Workload, listening: &[Ports], report: &mut Report) {
    let (all, of_workers): (Ports, Ports) = (listening.iter().collect(), listening.iter().skip(1).collect());
    for (Group { pod, is_head, .. }, own) in workload.groups().zip(listening) {
        if let Some((field, _)) = pod.bypasses().find(|(_, ports)| !ports.within(own).is_empty()) {
            let message = "this keeps Ray's traffic from the sidecar, so no policy guards it and these pods may be \
                           refused by the others. Remove it";
            report.add(Code::NoSidecar, &workload.subject.field(&field), message);
        }
        // The head reaches its own ports without the sidecar.
        report_plaintext_calls(workload, pod, if *is_head { &of_workers } else { &all }, report);
    }
}

pub fn report_plaintext_calls(workload: &Workload, pod: &Pod, called: &Ports, report: &mut Report) {
    if let Some((port, field)) = pod.calls_around_sidecar(called) {
        let message = format!(
            "with this, the pod's calls to Ray's port {port} skip the sidecar, arrive as plaintext and are refused. \
             Let the sidecar take them"
        );
        report.add(Code::PlaintextCalls, &workload.subject.field(&field), message);
    }
}
