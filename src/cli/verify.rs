//! Runs the command `verify`, and prints its outcomes.

use anyhow::{Result, bail, ensure};
use clap::{Args, ValueEnum};
use itertools::Itertools;
use serde_json::json;

use super::Output;
use super::audit::InstallationArgs;
use super::installation::AuditContext;
use super::output::Printout;
use super::validator::validate;
use crate::cluster::LiveCluster;
use crate::krm::Item;
use crate::live::verify::{Outcome, Verifier, workloads};
use crate::live::{self, Kubectl};
use crate::report::{Code, Finding, Report};

#[derive(Args)]
pub struct Verify {
    /// NAME or KIND/NAME [default: each workload of the namespace]
    workload: Option<String>,
    /// Print all that it would create and try, and do neither
    #[arg(long)]
    dry_run: bool,
    /// An image with python3 for the probes [default: that of the workload's head]
    #[arg(long)]
    image: Option<String>,
    #[arg(short, long, value_enum, default_value_t)]
    output: VerifyFormat,
    #[command(flatten)]
    kubectl: Kubectl,
    #[command(flatten)]
    installed: InstallationArgs,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum VerifyFormat {
    #[default]
    Text,
    Json,
}

impl Verify {
    pub fn run(&self, namespace: Option<&str>) -> Result<Printout> {
        let mut report = Report::default();
        let mut settings = self.installed.settings(namespace, &mut report);
        let namespace = settings.namespace.take().map_or_else(|| live::current_namespace(&self.kubectl), Ok)?;
        let (items, live_cluster) = live::fetch(&self.kubectl, Some(&namespace))?;
        let (live_cluster, resources) = (
            LiveCluster { workload: self.workload.clone(), ..live_cluster },
            items.iter().map(Item::resource).collect_vec(),
        );
        let described = AuditContext::read(&resources, &settings, Some(&live_cluster), &mut report);
        let inventory = described.inventory(&resources, &mut Report::default());
        if report.has_errors() {
            return Ok(Printout::answering(None, &report));
        }
        let workloads = workloads(&inventory);
        let mut found = Report::default();
        let concerned = validate(&items, &settings, Some(&live_cluster), &mut found).concerned;
        // No probe runs for `runtimeClusters`, or for a RayJob on another workload's cluster, but their missing objects
        // are still reported.
        let is_probed = |it: &Finding| workloads.iter().any(|own| own.workload.subject == it.place.subject);
        let unprobed =
            found.findings().iter().filter(|it| it.code == Code::ObjectMissing && !is_probed(it)).collect_vec();
        if workloads.is_empty() && unprobed.is_empty() {
            let there = inventory
                .workloads
                .iter()
                .filter(|it| it.namespace.as_ref() == Some(&namespace) && it.cluster.is_some());
            let known = Some(there.map(crate::ray::Workload::reference).join(", ")).filter(|it| !it.is_empty());
            ensure!(
                !live_cluster.lacks("rayclusters.ray.io", &namespace),
                "you may not list Ray's kinds in {namespace}. Name another namespace with -n"
            );
            bail!(
                "the namespace {namespace} has no such Ray workload. {}",
                known.map_or("Name another with -n".into(), |it| format!("It has: {it}"))
            );
        }
        let verifier = Verifier::new(&self.kubectl, self.image.as_deref())?;
        if self.dry_run {
            let (plans, texts): (Vec<_>, Vec<_>) =
                workloads.iter().map(|it| verifier.dry_run(it)).process_results(|it| it.unzip())?;
            let text = if self.output == VerifyFormat::Json {
                format!("{:#}\n", json!({"workloads": plans}))
            } else {
                texts.concat()
            };
            return Ok(Output::text(text).into());
        }
        let mut outcomes = unprobed.iter().map(|it| Outcome::of_audit(&it.place.subject, &[it])).collect_vec();
        for audited in &workloads {
            let subject = &audited.workload.subject;
            let is_own = |it: &&Finding| match concerned.get(&(it.code, it.place.clone())) {
                Some(workloads) => workloads.contains(subject),
                None => it.code != Code::ObjectMissing || it.place.subject == *subject,
            };
            outcomes.push(verifier.verify(audited, &found.findings().iter().filter(is_own).collect_vec())?);
        }
        let (failed, tried) = (outcomes.iter().any(Outcome::has_problems), outcomes.iter().any(Outcome::was_tried));
        let tables = || outcomes.iter().map(Outcome::text).join("");
        let text = match (self.output, failed, tried) {
            (VerifyFormat::Json, ..) => format!("{:#}\n", json!({"passed": tried && !failed, "workloads": outcomes})),
            (_, true, _) => tables() + "Failed.\n",
            (_, _, true) => tables() + "Passed: all that was tried is as expected.\n",
            _ => tables() + "Nothing could be tried.\n",
        };
        Ok(Printout { unanswered: !failed && !tried, ..Output::new(text, &report, !failed).into() })
    }
}
