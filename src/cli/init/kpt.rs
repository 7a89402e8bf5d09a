//! Adds raygate to the pipeline of a kpt package, which would otherwise render without it and say nothing.

use std::path::Path;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::FILE;
use crate::cli::files;
use crate::json::literal;
use crate::krm::{each, stream};
use crate::report::Report;

/// Returns the text of `kptfile` with raygate added as its last mutator, unless it has that entry already.
pub fn with_raygate(kptfile: &Path, report: &mut Report) -> Result<Vec<u8>> {
    let items = files::items(files::read(&[kptfile.into()], report));
    let package = items.first().with_context(|| format!("cannot read {}", kptfile.display()))?;
    let mut wanted = package.value().clone();
    let ours = literal!({"exec": "raygate", "configPath": FILE});
    let mut mutators = each(&wanted["pipeline"]["mutators"]).cloned().collect_vec();
    if !mutators.contains(&ours) {
        mutators.push(ours);
    }
    wanted.set(&["pipeline", "mutators"], mutators);
    let mut text = Vec::new();
    stream::write(&[package.edited(package.value(), wanted)?], &mut text)?;
    Ok(text)
}
