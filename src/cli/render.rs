//! Runs `raygate render`, which applies each RayAccess to plain manifests and prints the result.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::pipeline::{self, Context, Orchestrator};
use super::{Printout, files, stray, summary};
use crate::config::{Config, is_ray_access};
use crate::krm::{Item, Place};
use crate::report::{Code, Report};

#[derive(Args, Default)]
pub struct Render {
    /// Files and folders; `-` or none for standard input
    paths: Vec<PathBuf>,
    /// A file with one RayAccess or several [default: those among the manifests, else the defaults]
    #[arg(short, long, value_name = "FILE")]
    config: Vec<PathBuf>,
    /// End with what was made, the URLs and who gets in, on stderr
    #[arg(long, value_enum, default_value_t, value_name = "WHEN")]
    summary: When,
    /// Also put the codes of warnings into the annotation raygate.fn/warnings
    #[arg(long)]
    annotate_warnings: bool,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum When {
    /// If stderr is a terminal
    #[default]
    Auto,
    Always,
    Never,
}

impl Render {
    pub(super) fn run(&self, namespace: Option<&str>) -> Printout {
        let mut report = Report::default();
        let items = files::items(files::read(&self.paths, &mut report));
        let (configs, items) = self.take_configs(items, &mut report);
        let mut printout = Printout::new(self.run_configs(&configs, items, namespace, &mut report), &report);
        let is_wanted = self.summary == When::Always || (self.summary == When::Auto && io::stderr().is_terminal());
        if is_wanted && printout.rest.success {
            printout.rest.stderr +=
                &summary::write(&printout.items, &configs, namespace.filter(|text| !text.is_empty()));
        }
        printout
    }

    /// Renders `items` with the RayAccess objects among them, or with the defaults if there are none.
    pub fn with_own_configs(items: Vec<Item>, namespace: Option<&str>, report: &mut Report) -> Option<Vec<Item>> {
        let render = Self::default();
        let (configs, items) = render.take_configs(items, report);
        render.run_configs(&configs, items, namespace, report)
    }

    /// Splits `items` into the configurations to run and the other items.
    fn take_configs(&self, items: Vec<Item>, report: &mut Report) -> (Vec<Item>, Vec<Item>) {
        // The API server does not know the kind RayAccess, so a RayAccess never reaches the output.
        let is_config =
            |item: &Item| matches!(item.resources()[..], [only] if is_ray_access(only) && only.is_whole_item());
        let (mut written, items): (Vec<_>, Vec<_>) = items.into_iter().partition(is_config);
        stray::report_listed(&items, report);
        if !self.config.is_empty() {
            let given: Vec<_> = self.config.iter().flat_map(|path| files::config_items(path, report)).collect();
            for item in written.iter().filter(|item| !given.iter().any(|given| stray::is_same(item, given))) {
                let message = "--config takes the place of this RayAccess, so none of its settings hold. Pass it with \
                           --config too, or take it out of the manifests";
                report.add(Code::ConfigOverridden, &item.resource().subject().at(""), message);
            }
            written = given;
        }
        (written, items)
    }

    /// Runs each configuration in `written` on the output of the one before, or the defaults if there is none.
    fn run_configs(
        &self,
        written: &[Item],
        mut items: Vec<Item>,
        namespace: Option<&str>,
        report: &mut Report,
    ) -> Option<Vec<Item>> {
        let caller = if self.annotate_warnings { Orchestrator::PostRenderer } else { Orchestrator::Render };
        let written = if written.is_empty() { vec![None] } else { written.iter().map(Some).collect() };
        // Each configuration has a report of its own, so that its `failOn` applies only to its own warnings.
        let shared = report.clone();
        let read = |item| {
            let mut own = shared.clone();
            let config = Config::read(item, &mut own);
            report.extend(own.clone());
            Some((config?, own))
        };
        let (configs, reports): (Vec<_>, Vec<_>) = written.into_iter().filter_map(read).unzip();
        for (position, config) in configs.iter().enumerate() {
            if configs[..position].iter().any(|earlier| earlier.name == config.name) {
                let message =
                    "two RayAccess objects have this name, and each would remove the other's output. Rename one";
                report.add(Code::InvalidConfig, &config.subject.at("metadata.name"), message);
            }
        }
        if report.has_errors() {
            return None;
        }

        for (config, mut own) in configs.iter().zip(reports) {
            let folder = config.subject.file.as_deref().and_then(|file| Path::new(file).parent());
            let root = folder.filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
            let context = Context { caller, namespace, imposed_namespace: None, root, is_generator: false };
            let out = pipeline::run_one_of(&items, config, &configs, &context, &mut own);
            report.extend(own);
            items = out?;
        }
        if items.iter().all(|item| item.value().is_null()) {
            let message = "there are no manifests to render. Name files or folders, or pipe them in";
            report.add(Code::EmptyOutput, &Place::default(), message);
            return None;
        }
        Some(items)
    }
}
