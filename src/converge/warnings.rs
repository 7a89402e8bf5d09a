//! The codes of warnings to leave in annotations, where the orchestrator would hide them.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::{Planned, Run};
use crate::krm::Subject;
use crate::report::{Code, Report, Severity};

#[derive(Default)]
pub struct Warnings {
    by_workload: HashMap<Subject, BTreeSet<Code>>,
    general: BTreeSet<Code>,
}

impl Warnings {
    pub fn new(run: &Run, workloads: &[Planned], report: &Report) -> Self {
        let managed = workloads.iter().filter(|workload| workload.managed && workload.is_in_input);
        let left_out: HashSet<_> = workloads.iter().filter(|w| !w.managed).map(|w| &w.subject).collect();
        let mut warnings =
            Self { by_workload: managed.map(|w| (w.subject.clone(), BTreeSet::new())).collect(), ..Self::default() };
        for finding in report.findings().iter().filter(|f| run.hides_warnings && f.severity == Severity::Warning) {
            // Selection has put this one on the workload itself.
            if [Code::Unprotected, Code::ProtectionLost].contains(&finding.code)
                && left_out.contains(&finding.place.subject)
            {
                continue;
            }
            warnings.by_workload.get_mut(&finding.place.subject).unwrap_or(&mut warnings.general).insert(finding.code);
        }
        warnings
    }

    /// Those about `workload`, and those about no managed workload in particular.
    pub fn about(&self, workload: Option<&Planned>) -> Option<String> {
        let own = workload.and_then(|workload| self.by_workload.get(&workload.subject));
        let codes: BTreeSet<_> = own.into_iter().flatten().chain(&self.general).map(Code::to_string).collect();
        (!codes.is_empty()).then(|| Vec::from_iter(codes).join(","))
    }
}
