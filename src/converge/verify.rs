//! Runs `check` on a run's own result, so that what `render` accepts holds no surprise.

use std::collections::{HashMap, HashSet};

use super::Run;
use crate::audit;
use crate::cluster::{Installation, Inventory};
use crate::krm::annotations::GENERATED_BY;
use crate::krm::{Resource, Subject};
use crate::report::{Code, Finding, Report, Severity};

const OPENINGS: [Code; 5] =
    [Code::OpenToPlaintext, Code::OpenToProfiles, Code::OpenToUsers, Code::OpenOnCondition, Code::DashboardReadable];

/// The user's own policies cut off a call that Ray needs.
const SHUT_OUT: [Code; 3] = [Code::EgressBlocked, Code::SubmitterAtRisk, Code::OperatorShutOut];

/// A finding of `check`, and the plan's own for the same fault.
const SAME_FAULT: [(Code, Code); 7] = [
    (Code::PortsWithoutMtls, Code::PlaintextCalls),
    (Code::PortsWithoutMtls, Code::NoSidecar),
    (Code::PodsShutOut, Code::NoSidecar),
    (Code::PodsShutOut, Code::PlaintextCalls),
    (Code::NoLogin, Code::ExposedAroundLogin),
    (Code::NodeAddressBroken, Code::LiteralNamespace),
    (Code::SidecarUnseen, Code::NoSidecar),
];

/// What a run is about to return.
pub struct Output<'a> {
    pub generated: Vec<Resource<'a>>,
    /// Each with its subject before the edits, by which the plan's findings know it.
    pub edited: Vec<(Resource<'a>, &'a Subject)>,
    /// The workloads that the RayAccess does not manage.
    pub unmanaged: Vec<Resource<'a>>,
    /// All else of the input.
    pub others: Vec<Resource<'a>>,
}

/// An error in what raygate made stays one. One in the user's own objects is a warning, since raygate cannot mend it.
pub fn report(run: &Run, installation: &Installation, output: &Output, report: &mut Report) {
    let config = run.config;
    let edited = output.edited.iter().map(|(resource, _)| resource);
    let resources = edited.chain(&output.unmanaged).chain(&output.others).chain(&output.generated);
    let resources: Vec<_> = resources.copied().collect();
    let mut found = Report::default();
    audit::check(&Inventory::read(installation, run.namespace, &resources, &mut Report::default()), &mut found);

    let generated: HashSet<_> = output.generated.iter().map(|object| object.subject()).collect();
    let edited: HashMap<_, _> = output.edited.iter().map(|(resource, former)| (resource.subject(), *former)).collect();
    let of_others =
        output.others.iter().filter(|object| object.annotation(GENERATED_BY).is_some_and(|by| !config.owns(by)));
    let of_others: HashSet<_> = of_others.chain(&output.unmanaged).map(|object| object.subject()).collect();
    let told: HashSet<_> =
        report.findings().iter().map(|finding| (finding.code, finding.place.subject.clone())).collect();
    let mut places: HashSet<_> = report.findings().iter().map(|finding| (None, finding.place.clone())).collect();

    for Finding { code, place, message, .. } in found.findings() {
        let (code, is_error) = (*code, code.severity() == Severity::Error);
        let workload = edited.get(&place.subject);
        if of_others.contains(&place.subject) || code.severity() == Severity::Info {
            continue;
        }
        if generated.contains(&place.subject) {
            // Its warnings follow from what the RayAccess asks for.
            if is_error && !config.accepts(code, place) {
                report.add(code, place, message.as_str());
            } else if code == Code::RouteAtRisk && place.subject.kind.as_str() == "NetworkPolicy" {
                // The route is the user's own.
                crate::plan::report_shut_out(config, code, place, message, report);
            }
            continue;
        }
        let place = workload.map_or_else(|| place.clone(), |subject| subject.field(&place.field));
        let (shown, message) = match workload {
            Some(_) if config.accepts(code, &place) => continue,
            Some(_) if OPENINGS.contains(&code) => (Code::NoSidecar, message.clone()),
            None if OPENINGS.contains(&code) => (Code::OpenPolicy, message.clone()),
            _ if is_error => (Code::CheckFails, format!("`raygate check` fails on the output with {code}: {message}")),
            Some(_) => (code, message.clone()),
            None if SHUT_OUT.contains(&code) => (code, message.clone()),
            None => continue,
        };
        let same = SAME_FAULT.iter().filter(|(found, _)| *found == code).map(|(_, planned)| *planned);
        let is_known = same.chain([code, shown]).any(|code| told.contains(&(code, place.subject.clone())));
        // A field that has a finding already needs no second warning.
        let is_known = is_known || (!is_error && !place.field.0.is_empty() && places.contains(&(None, place.clone())));
        if !is_known && places.insert((Some(shown), place.clone())) {
            report.add(shown, &place, message);
        }
    }
}
