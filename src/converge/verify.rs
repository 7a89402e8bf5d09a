//! Runs `check` on a run's own result, so that what `render` accepts holds no surprise.

use std::collections::{HashMap, HashSet};

use super::Run;
use crate::audit;
use crate::cluster::{Installation, Inventory};
use crate::dataplane::network;
use crate::krm::annotations::GENERATED_BY;
use crate::krm::{Resource, Subject};
use crate::report::{Code, Finding, Report, Severity};

/// These warnings are about how the input is written. `render` gives them only for the workloads that it edits.
const STYLE_CODES: [Code; 8] = [
    Code::NoWorkload,
    Code::NamedGrant,
    Code::MetricsOpen,
    Code::NoSelector,
    Code::SelectsNothing,
    Code::HardCodedNamespace,
    Code::ServiceUnseen,
    Code::UnreadObject,
];

/// What a run is about to return.
pub struct RunOutput<'a> {
    pub generated: Vec<Resource<'a>>,
    /// The edited workloads, each with its subject before the edits, which the plan's findings use.
    pub edited: Vec<(Resource<'a>, &'a Subject)>,
    /// The workloads that the RayAccess does not manage.
    pub unmanaged: Vec<Resource<'a>>,
    /// The rest of the input.
    pub others: Vec<Resource<'a>>,
}

/// Reports what `check` finds in `output`. An error in a generated object stays an error. An error in the user's
/// objects becomes a warning, since raygate cannot mend it.
pub fn report(run: &Run, installation: &Installation, output: &RunOutput, report: &mut Report) {
    let config = run.config;
    let edited = output.edited.iter().map(|(resource, _)| resource);
    let resources = edited.chain(&output.unmanaged).chain(&output.others).chain(&output.generated);
    let resources: Vec<_> = resources.copied().collect();
    let mut found = Report::default();
    audit::check(&Inventory::read(installation, run.namespace, &resources, &mut Report::default()), &mut found);

    let names: HashSet<_> = found.findings().iter().map(|it| &*it.place.subject.name).collect();
    let generated = output.generated.iter().filter(|object| names.contains(object.name()));
    let generated: HashMap<_, _> = generated.map(|object| (object.subject(), object)).collect();
    let edited: HashMap<_, _> = output.edited.iter().map(|it| (it.0.subject(), it)).collect();
    let of_others =
        output.others.iter().filter(|object| object.annotation(GENERATED_BY).is_some_and(|by| !config.owns(by)));
    let of_others: HashSet<_> = of_others.chain(&output.unmanaged).map(|object| object.subject()).collect();
    let reported: HashSet<_> =
        report.findings().iter().map(|finding| (finding.code, finding.place.subject.clone())).collect();
    let places: HashSet<_> = report.findings().iter().map(|finding| finding.place.clone()).collect();
    let mut given = HashSet::new();
    let namespaces: HashSet<_> = edited.keys().map(|subject| &subject.namespace).collect();
    for finding @ Finding { code, severity, place, message } in found.findings() {
        let workload = edited.get(&place.subject);
        let ours = workload.map(|(object, _)| object).or(generated.get(&place.subject).copied());
        if of_others.contains(&place.subject)
            || *severity == Severity::Info
            || ours.is_some_and(|object| config.accepts(*code, place, *object))
        {
            continue;
        }
        if generated.contains_key(&place.subject) {
            // A warning on a generated object follows from the RayAccess, so it is dropped unless a user's route is cut
            // off.
            if *severity == Severity::Error {
                report.push(finding.clone());
            } else if *code == Code::RouteAtRisk && place.subject.kind == "NetworkPolicy" {
                network::report_shut_out(config, *code, place, message, report);
            }
            continue;
        }
        let place = workload.map_or_else(|| place.clone(), |(_, subject)| subject.field(&place.field));
        let is_elsewhere = place.subject.namespace.is_some() && !namespaces.contains(&place.subject.namespace);
        let is_wanted = ours.is_some() || !(STYLE_CODES.contains(code) || (*code == Code::LoginUnseen && is_elsewhere));
        // The plan may have named the cause, and a field that has a finding already needs no second one.
        let cause = if *code == Code::PortsWithoutMtls { Code::PlaintextCalls } else { *code };
        // If one rule opens Ray to several classes of callers, the finding for the widest class is enough.
        let kind = if matches!(code, Code::OpenToProfiles | Code::OpenToUsers) { Code::OpenToPlaintext } else { *code };
        // A caller needs a grant for each workload that it names.
        let about = (*code == Code::CallerShutOut).then_some(message);
        if is_wanted
            && !reported.contains(&(cause, place.subject.clone()))
            && (place.field.0.is_empty() || (!places.contains(&place) && given.insert((kind, place.clone(), about))))
        {
            report.push(Finding { severity: Severity::Warning, place, ..finding.clone() });
        }
    }
}
