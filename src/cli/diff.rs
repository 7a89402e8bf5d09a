//! `diff` on the command line.

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use clap::{Args, ValueEnum};
use serde_json::json;

use super::audit::Installed;
use super::installation::Described;
use super::output::Printout;
use super::validator::resources;
use super::{Usage, files};
use crate::audit;
use crate::config::CheckSpec;
use crate::krm::Item;
use crate::report::Report;

#[derive(Args)]
pub struct Diff {
    /// The manifests before the change: a file, a folder, or `-` for standard input. It may be empty
    old: PathBuf,
    /// The manifests after it
    new: PathBuf,
    #[command(flatten)]
    installed: Installed,
    #[arg(short, long, value_enum, default_value_t)]
    output: Form,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Form {
    #[default]
    Text,
    Markdown,
    Json,
}

impl Diff {
    pub fn run(&self, namespace: Option<&str>) -> Result<Printout, Usage> {
        if self.old == Path::new("-") && self.new == self.old {
            return Err(Usage(anyhow!("only one of OLD and NEW can be standard input. Name a file for the other")));
        }
        let mut report = Report::default();
        let settings = self.installed.settings(namespace, &mut report);
        let read = |path, report: &mut _| files::items(files::read_built(std::slice::from_ref(path), report));
        let is_empty_folder = files::kustomization_in(&self.old).is_none()
            && files::manifests(&self.old).is_ok_and(|found| found.is_empty());
        let old = if is_empty_folder { Vec::new() } else { read(&self.old, &mut report) };
        let new = read(&self.new, &mut report);
        // An empty NEW, which is what a failed build leaves, would pass for a change by which nobody gains.
        let (old, new) = (old.iter().flat_map(Item::resources).collect::<Vec<_>>(), resources(&new, &mut report));
        let mut described = [&old, &new].map(|resources| Described::read(resources, &settings, &mut report));
        // A side that does not show its platform runs on the other's.
        for (side, resources) in [&old, &new].into_iter().enumerate() {
            if let (None, platform @ Some(_)) = (described[side].platform(), described[1 - side].platform()) {
                described[side] = Described::read(resources, &CheckSpec { platform, ..settings.clone() }, &mut report);
            }
        }
        let (old, new) = (described[0].inventory(&old, &mut report), described[1].inventory(&new, &mut report));
        let diff = (!report.has_errors()).then(|| audit::Diff::between(&old, &new, &mut report));
        let answer = diff.filter(|_| !report.has_errors()).map(|diff| {
            let text = match self.output {
                Form::Text => diff.text(),
                Form::Markdown => diff.markdown(),
                Form::Json => format!("{:#}\n", json!(diff)),
            };
            (text, !diff.gains_access)
        });
        Ok(Printout::answering(answer, &report))
    }
}
