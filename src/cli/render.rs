//! `raygate render`: plain manifests in, plain manifests out.

use std::path::{Path, PathBuf};

use super::pipeline::{self, Caller, Context};
use super::{Output, files, stray};
use crate::config::{Config, is_ray_access};
use crate::krm::{Code, Item, Place, Report, Subject, stream};

pub fn run(paths: &[PathBuf], config_files: &[PathBuf], namespace: Option<&str>) -> Output {
    let mut report = Report::default();
    let items = files::read(paths, &mut report).into_iter().flat_map(|source| source.items).collect();
    let rendered = render(items, config_files, namespace, &mut report);
    match rendered {
        Some(items) => Output::new(stream::write(&items), &report, true),
        // The next command of a pipe would apply the input, without its policy.
        None => Output::new("", &report, false),
    }
}

/// A file that lost its contents must not pass for the defaults, which may admit more.
pub fn config_items(path: &Path, report: &mut Report) -> Vec<Item> {
    let mut own = Report::default();
    let mut items = files::load(path, path, &mut own).items;
    items.retain(|item| !item.value().is_null());
    if items.is_empty() && !own.has_errors() {
        own.add(
            Code::InvalidConfig,
            &Subject::file(path.to_str()).at(""),
            "this file is empty. Write a RayAccess in it, or leave out --config",
        );
    }
    report.extend(own);
    items
}

pub fn render(
    items: Vec<Item>,
    config_files: &[PathBuf],
    namespace: Option<&str>,
    report: &mut Report,
) -> Option<Vec<Item>> {
    // No cluster knows a RayAccess, so it never reaches the output.
    let is_config = |item: &Item| matches!(item.resources()[..], [only] if is_ray_access(only) && only.is_whole_item());
    let (mut written, mut items): (Vec<_>, Vec<_>) = items.into_iter().partition(is_config);
    stray::report_listed(&items, report);
    if !config_files.is_empty() {
        let given: Vec<_> = config_files.iter().flat_map(|path| config_items(path, report)).collect();
        for item in written.iter().filter(|item| !given.iter().any(|given| stray::is_same(item, given))) {
            let message = "--config takes the place of this RayAccess, so none of its settings hold. Pass it with \
                           --config too, or take it out of the manifests";
            report.add(Code::ConfigOverridden, &item.resource().subject().at(""), message);
        }
        written = given;
    }
    let written = if written.is_empty() { vec![None] } else { written.iter().map(Some).collect() };
    let configs: Vec<_> = written.into_iter().filter_map(|item| Config::read(item, report)).collect();
    for (position, config) in configs.iter().enumerate() {
        if configs[..position].iter().any(|earlier| earlier.name == config.name) {
            let message = "two RayAccess objects have this name, and each would remove the other's output. Rename one";
            report.add(Code::InvalidConfig, &config.subject.at("metadata.name"), message);
        }
    }
    if report.has_errors() || configs.iter().any(|config| report.reaches(config.spec.fail_on.severity())) {
        return None;
    }

    for config in &configs {
        let folder = config.subject.file.as_deref().and_then(|file| Path::new(file).parent());
        let root = folder.filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let context = Context { caller: Caller::Render, namespace, imposed_namespace: None, root, is_generator: false };
        // Each has a report of its own, so that its `failOn` answers for its own warnings.
        let mut own = Report::default();
        let out = pipeline::run(&items, config, &context, &mut own);
        report.extend(own);
        items = out?;
    }
    if items.iter().all(|item| item.value().is_null()) {
        report.add(
            Code::EmptyOutput,
            &Place::default(),
            "there are no manifests to render. Name files or folders, or pipe them in",
        );
        return None;
    }
    Some(items)
}
