//! What goes wrong in the ambient mesh: rules that ztunnel cannot enforce, ways around a waypoint, and sidecars.

use std::collections::HashSet;

use super::openings::place_of;
use crate::access::{AuditedWorkload, Pods, TooComplex, WaypointBypass};
use crate::audit::example;
use crate::cluster::{Injection, NamespaceMode};
use crate::istio::{Action, Attribute, Author, Policy, ZtunnelChange};
use crate::ray::INJECT;
use crate::report::{Code, Report};

const MOVE: &str = "Attach the policy to a waypoint with `targetRefs`";

/// Runs the checks of the ambient mesh. `told` holds the policies in ztunnel already checked for another workload.
pub fn check(
    audited: &AuditedWorkload,
    told: &mut HashSet<*const Policy>,
    report: &mut Report,
) -> Result<(), TooComplex> {
    let ambient = audited.groups.iter().filter(|pods| pods.is_ambient());
    for policy in ambient.filter_map(|pods| pods.proxy.as_ref()).flat_map(|ztunnel| &ztunnel.policies) {
        if policy.author != Author::Kubeflow && !policy.dry_run && told.insert(*policy) {
            report_rules_changed_by_ztunnel(policy, report);
        }
    }
    report_owner_rule(audited, report);
    report_sidecar_in_ambient_namespace(audited, report);

    let mut places = HashSet::new();
    for WaypointBypass { pods, waypoint, decided_by, witness } in audited.bypasses()? {
        let place = place_of(audited, pods, &decided_by);
        let message = format!(
            "the waypoint {} refuses a request that gets in when it is sent to a pod of {}: {decided_by}. Admit only the \
             waypoint's account and the cluster's own to these pods, or deny the others. {}",
            waypoint.waypoint.name,
            audited.workload.subject,
            example(audited, pods.name(), &witness)
        );
        if places.insert(place.clone()) {
            report.add(Code::WaypointBypassed, &place, message);
        }
    }
    Ok(())
}

fn report_rules_changed_by_ztunnel(policy: &Policy, report: &mut Report) {
    for (index, rule) in policy.rules.iter().enumerate() {
        let (code, effect) = match (policy.action, rule.loss_in_ztunnel(policy.action)) {
            (Action::Audit, _) | (_, None) => continue,
            (Action::Custom, _) => {
                let message = format!("ztunnel asks no provider, so this refuses nobody on ambient pods. {MOVE}");
                return report.add(Code::IgnoredByZtunnel, &policy.subject.at("spec.action"), message);
            }
            (Action::Allow, Some(ZtunnelChange::Whole)) => {
                (Code::ChangedByZtunnel, "drops the whole rule, which admits nobody")
            }
            (Action::Allow, Some(ZtunnelChange::Choices)) => {
                (Code::ChangedByZtunnel, "drops this source, which admits nobody")
            }
            (Action::Allow, _) => (Code::IgnoredByZtunnel, "leaves it out, and the rule admits more than it says"),
            (Action::Deny, Some(ZtunnelChange::Fields)) => {
                (Code::ChangedByZtunnel, "leaves it out, and the rule refuses whole connections")
            }
            (Action::Deny, _) => (Code::IgnoredByZtunnel, "matches nothing by it, and these requests are not refused"),
        };
        let place =
            rule.beyond_ztunnel().map_or_else(|| policy.rule_place(index), |it| policy.subject.field(&it.field));
        report.add(code, &place, format!("ztunnel cannot test this, so on ambient pods it {effect}. {MOVE}"));
    }
}

/// Reports that ztunnel drops Kubeflow's rule for the profile's owner. The user cannot change that policy, so it is
/// reported only if no waypoint or policy of raygate replaces it.
fn report_owner_rule(audited: &AuditedWorkload, report: &mut Report) {
    let (head, user) = (audited.head(), Attribute::Header(audited.installation.user_header().into()));
    let is_replaced = !head.waypoints.is_empty() || head.policies().any(|policy| policy.author == Author::Raygate);
    let names_user = |policy: &&Policy| policy.clauses().any(|clause| clause.attribute == user);
    let standing = head.policies().filter(|policy| policy.author == Author::Kubeflow).find(names_user);
    if head.is_ambient()
        && !is_replaced
        && let Some(policy) = standing
    {
        let message = format!(
            "ztunnel drops the rule of {} that admits the profile's owner, since it reads a header, and no waypoint \
             stands before these pods. Render with `mesh.mode: ambient`",
            policy.subject
        );
        report.add(Code::ChangedByZtunnel, &audited.workload.subject.at(""), message);
    }
}

fn report_sidecar_in_ambient_namespace(audited: &AuditedWorkload, report: &mut Report) {
    let asks = |pods: &&Pods| pods.group.pod.labels.get(INJECT).is_some_and(|value| value == "true");
    let Some(pods) = audited.groups.iter().find(asks) else { return };
    let mode = NamespaceMode::of(&audited.inventory.objects, Some(audited.namespace));
    if mode.ambient_alone().is_some() {
        let effect = if pods.injection == Injection::Ambient {
            "They get none, so ztunnel drops every HTTP rule on them"
        } else {
            "A sidecar knows no waypoint"
        };
        let message = format!(
            "these pods ask for a sidecar, and the Namespace {} is in the ambient mesh. {effect}. Render with \
             `mesh.mode: ambient`",
            audited.namespace
        );
        let field = pods.group.pod.label_field(INJECT);
        report.add(Code::SidecarInAmbient, &audited.workload.at(&field), message);
    }
}
