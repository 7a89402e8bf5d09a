//! Runs raygate as a kustomize plugin, which gets its configuration in a file and plain YAML on standard input.

use std::path::{Path, PathBuf};

use super::pipeline::{self, Context, Orchestrator};
use super::{Printout, files, kustomization, stray, validator};
use crate::config::{CheckSpec, Config};
use crate::krm::{Item, Subject, stream};
use crate::report::{Code, Report};

pub fn run(config: &Path, input: Vec<u8>, namespace: Option<&str>) -> Printout {
    let mut report = Report::default();
    Printout::new(transform(config, input, namespace, &mut report), &report)
}

fn transform(config: &Path, input: Vec<u8>, namespace: Option<&str>, report: &mut Report) -> Option<Vec<Item>> {
    // kustomize passes a temporary copy of the file, whose name would mean nothing in a message.
    let bytes = std::fs::File::open(config).and_then(files::bytes);
    let bytes = report.check(Code::InvalidInput, &Subject::file(config.to_str()).at(""), bytes)?;
    let configs = files::parse(bytes, stream::From::Tool, report);
    let items = files::parse(input, stream::From::Tool, report);
    let config = configs.iter().find(|item| !item.value().is_null());
    if let Some(check) = config.filter(|config| CheckSpec::is_in(config)) {
        let settings = validator::settings(check, namespace, report)?;
        return validator::validate(&items, &settings, None, report).passed.then(validator::placeholder_items);
    }
    let (written, config) = (config, Config::read(config, report)?);
    stray::report_same_name(&items, written, &config, report);

    let root = std::env::var_os("KUSTOMIZE_PLUGIN_CONFIG_ROOT").map_or_else(|| ".".into(), PathBuf::from);
    let is_generator = items.iter().all(|item| item.value().is_null());
    let imposed = if is_generator { kustomization::namespace(&root, report) } else { None };
    let context = Context {
        caller: Orchestrator::Plugin,
        namespace,
        imposed_namespace: imposed.as_deref(),
        root: &root,
        is_generator,
    };
    pipeline::run(&items, &config, &context, report)
}
