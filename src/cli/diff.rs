//! Runs the command `diff`, which compares who has access before and after a change.

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use clap::{Args, ValueEnum};
use serde_json::json;

use super::audit::{InstallationArgs, Live};
use super::installation::AuditContext;
use super::output::Printout;
use super::validator::{report_unread, resources};
use super::{Usage, files};
use crate::config::CheckSpec;
use crate::krm::Item;
use crate::report::{Report, Severity};
use crate::{audit, live};

#[derive(Args)]
pub struct Diff {
    /// The manifests before the change: a file, a folder, or `-` for standard input. It may be empty
    old: PathBuf,
    /// The manifests after it. With --live, give only these
    #[arg(required_unless_present = "live", conflicts_with = "live")]
    new: Option<PathBuf>,
    #[command(flatten)]
    live: Live,
    #[command(flatten)]
    installed: InstallationArgs,
    #[arg(short, long, value_enum, default_value_t)]
    output: DiffFormat,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum DiffFormat {
    #[default]
    Text,
    Markdown,
    Json,
}

impl Diff {
    pub fn run(&self, namespace: Option<&str>) -> Result<Printout, Usage> {
        if self.old == Path::new("-") && self.new.as_ref() == Some(&self.old) {
            return Err(Usage(anyhow!("only one of OLD and NEW can be standard input. Name a file for the other")));
        }
        let mut report = Report::default();
        let settings = self.installed.settings(namespace, &mut report);
        let read = |path, report: &mut _| files::items(files::read_built(std::slice::from_ref(path), report));
        let is_empty_folder = files::kustomization_in(&self.old).is_none()
            && files::manifests(&self.old).is_ok_and(|found| found.is_empty());
        let (running, mut live_cluster) = self.live.fetch(settings.namespace.as_deref())?.unzip();
        let old = running.unwrap_or_else(|| if is_empty_folder { Vec::new() } else { read(&self.old, &mut report) });
        let mut new = read(self.new.as_ref().unwrap_or(&self.old), &mut report);
        // An empty NEW, as a failed build leaves, is reported here. It would look like a change that grants nothing.
        resources(&new, &mut report);
        if let Some(live_cluster) = &mut live_cluster {
            // -n is only for objects that name no namespace. Objects that name another namespace are still applied.
            let namespace =
                live_cluster.namespace.take().map_or_else(|| live::current_namespace(&self.live.kubectl), Ok);
            new = live::applied(&new, &old, &namespace.map_err(Usage)?);
        }
        report_unread(live_cluster.as_ref(), Severity::Warning, &mut report);
        let [old, new] = [&old, &new].map(|items| items.iter().flat_map(Item::resources).collect::<Vec<_>>());
        let mut described =
            [&old, &new].map(|resources| AuditContext::read(resources, &settings, live_cluster.as_ref(), &mut report));
        // A side that does not show its platform is assumed to have the other side's.
        for (side, resources) in [&old, &new].into_iter().enumerate() {
            if let (None, platform @ Some(_)) = (described[side].platform(), described[1 - side].platform()) {
                described[side] = AuditContext::read(
                    resources,
                    &CheckSpec { platform, ..settings.clone() },
                    live_cluster.as_ref(),
                    &mut report,
                );
            }
        }
        let (old, new) = (described[0].inventory(&old, &mut report), described[1].inventory(&new, &mut report));
        let diff = (!report.has_errors()).then(|| audit::Diff::between(&old, &new, &mut report));
        // The comparison can report errors of its own.
        let diff = if report.has_errors() { None } else { diff };
        let answer = diff.map(|diff| {
            let text = match self.output {
                DiffFormat::Text => diff.text(),
                DiffFormat::Markdown => diff.markdown(),
                DiffFormat::Json => format!("{:#}\n", json!(diff)),
            };
            (text, !diff.gains_access)
        });
        Ok(Printout::answering(answer, &report))
    }
}
