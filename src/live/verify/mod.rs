//! The command `verify` tests the audit's answers in the running cluster, with calls from probe pods.

mod forward;
mod judge;
mod plan;
mod probe;
mod table;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, bail, ensure};
use itertools::Itertools;
pub use judge::Outcome;
use plan::ProbePlan;
use probe::ProbeRun;
use serde_json::{Value, json};
use signal_hook::consts::TERM_SIGNALS;

use super::Kubectl;
use crate::access::{Access, AuditedWorkload};
use crate::cluster::Inventory;
use crate::report::{Finding, printable};

pub struct Verifier<'v> {
    kubectl: &'v Kubectl,
    image: Option<&'v str>,
    interrupted: Arc<AtomicBool>,
}

/// Returns the workloads that were asked about and have pods of their own.
pub fn workloads<'s>(inventory: &'s Inventory<'s>) -> Vec<AuditedWorkload<'s>> {
    Access::new(inventory).workloads().filter(|it| !it.workload.is_runtime() && it.workload.has_kuberay()).collect()
}

fn progress(text: &str) {
    use std::io::Write;
    let _ = writeln!(std::io::stderr(), "raygate: {}", printable(text));
}

impl<'v> Verifier<'v> {
    /// Installs signal handlers, so that an interrupt still lets the verifier delete what it has created.
    pub fn new(kubectl: &'v Kubectl, image: Option<&'v str>) -> Result<Self> {
        let interrupted = Arc::new(AtomicBool::new(false));
        #[cfg(unix)]
        let hangup = [signal_hook::consts::SIGHUP];
        #[cfg(not(unix))]
        let hangup = [];
        for &signal in TERM_SIGNALS.iter().chain(&hangup) {
            signal_hook::flag::register(signal, Arc::clone(&interrupted))?;
        }
        Ok(Self { kubectl, image, interrupted })
    }

    fn check_interrupt(&self) -> Result<()> {
        ensure!(!self.interrupted.load(Ordering::Relaxed), "interrupted");
        Ok(())
    }

    /// Returns, as JSON and as text, everything that [`Self::verify`] would create and try.
    pub fn dry_run(&self, audited: &AuditedWorkload) -> Result<(Value, String)> {
        let run = ProbeRun::new();
        let plan = ProbePlan::new(audited, &run.name)?;
        let objects = plan.callers.iter().flat_map(|caller| run.objects(&plan, caller, self.image)).collect_vec();
        let text = table::dry_run_text(&plan, &objects);
        Ok((json!({"workload": plan.subject, "objects": objects, "tries": judge::tries(&plan)}), text))
    }

    /// Probes one workload and judges the results. `findings` holds the audit's findings on that workload.
    pub fn verify(&self, audited: &AuditedWorkload, findings: &[&Finding]) -> Result<Outcome> {
        let run = ProbeRun::new();
        let mut plan = match ProbePlan::new(audited, &run.name) {
            Ok(plan) => plan,
            Err(reason) => return Ok(Outcome::untried(audited, &reason.to_string(), findings)),
        };
        self.check_interrupt()?;
        progress(&format!("{}: starting {} probes, labelled {}", plan.subject, plan.callers.len(), run.selector()));
        let answers = run.probe(self, &plan);
        let tried = self.check_interrupt().map(|()| {
            plan.record(answers);
            forward::confirm(self.kubectl, &mut plan);
        });
        progress("deleting the probes");
        if let Err(error) = run.delete(self.kubectl, &plan) {
            bail!(
                "cannot delete the probes: {error}. Run: kubectl delete pods,namespaces --all-namespaces --selector {}",
                run.selector()
            );
        }
        tried.and_then(|()| self.check_interrupt())?;
        Ok(Outcome::of(audited, &plan, findings))
    }
}
