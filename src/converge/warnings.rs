//! Collects the codes of warnings for the annotation `raygate.fn/warnings`, where the orchestrator hides stderr.

use std::collections::{BTreeSet, HashMap, HashSet};

use itertools::Itertools;

use crate::krm::Subject;
use crate::ray::Workload;
use crate::report::{Code, Finding, Report, Severity};

pub struct Warnings {
    by_workload: HashMap<Subject, BTreeSet<Code>>,
    general: BTreeSet<Code>,
    left_out: HashSet<Subject>,
}

impl Warnings {
    pub fn new(workloads: &[Workload]) -> Self {
        let managed = workloads.iter().filter(|it| it.managed && !it.is_external() && !it.is_runtime());
        let by_workload = managed.map(|it| (it.subject.clone(), BTreeSet::new())).collect();
        let left_out = workloads.iter().filter(|it| !it.managed).map(|it| it.subject.clone()).collect();
        Self { by_workload, general: BTreeSet::new(), left_out }
    }

    pub fn add(&mut self, report: &Report) {
        for Finding { code, place, .. } in report.findings().iter().filter(|it| it.severity == Severity::Warning) {
            // `selection::consider` has already written these two codes on a workload that is left out.
            if !matches!(code, Code::Unprotected | Code::ProtectionLost) || !self.left_out.contains(&place.subject) {
                self.by_workload.get_mut(&place.subject).unwrap_or(&mut self.general).insert(*code);
            }
        }
    }

    /// Returns the codes about `workload`, and the codes about no managed workload in particular.
    pub fn about(&self, workload: Option<&Subject>) -> Option<String> {
        let own = workload.and_then(|it| self.by_workload.get(it)).into_iter().flatten();
        Some(own.merge(&self.general).dedup().join(",")).filter(|codes| !codes.is_empty())
    }
}
