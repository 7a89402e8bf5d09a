//! Runs raygate as a KRM function, which reads a ResourceList and writes one.

use std::path::Path;

use super::files::InputBytes;
use super::pipeline::{self, Context, Orchestrator};
use super::{Output, stray, validator};
use crate::config::{CheckSpec, Config};
use crate::json;
use crate::krm::annotations::{self, KUSTOMIZE_ID};
use crate::krm::{Item, Place, ResourceList, id};
use crate::report::{Code, Report, Severity};

/// Runs the KRM function on a ResourceList in YAML or JSON. `namespace` is for workloads that name none.
///
/// ```
/// let output = raygate::run_function(b"apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems: []\n", None);
/// assert!(output.success);
/// ```
#[must_use]
pub fn run_function(input: &[u8], namespace: Option<&str>) -> Output {
    let output = run(&InputBytes::new(input.into()), namespace, None);
    json::empty_pool();
    output
}

/// Runs the KRM function. With the `flags` of `check`, or a RayAccessCheck as its configuration, it only audits.
pub fn run(input: &InputBytes, namespace: Option<&str>, flags: Option<CheckSpec>) -> Output {
    let mut report = Report::default();
    let Some(list) = input.decode(None, &mut report, ResourceList::read) else {
        return Output::new(input.bytes(), &report, false);
    };
    // kustomize hands a generator its own configuration as the only item.
    let is_config =
        |item: &Item| list.function_config.as_ref().is_some_and(|config| id(config.value()) == id(item.value()));
    let is_generator = matches!(&list.items[..], [only] if is_config(only));
    let tracked = |item: &Item| annotations::get(item.value(), KUSTOMIZE_ID).is_some();
    let caller = if is_generator || list.items.iter().any(tracked) {
        Orchestrator::KustomizeFunction
    } else {
        Orchestrator::OtherFunction
    };
    let context = Context { caller, namespace, imposed_namespace: None, root: Path::new("."), is_generator };

    let check = list.function_config.as_ref().filter(|config| CheckSpec::is_in(config));
    let items = if check.is_some() || flags.is_some() {
        stray::report_misspelt(&list.function_config.iter().map(Item::resource).collect::<Vec<_>>(), &mut report);
        let settings = check.map_or(flags, |config| validator::settings(config, namespace, &mut report));
        let passed =
            settings.is_some_and(|settings| validator::validate(&list.items, &settings, None, &mut report).passed);
        passed.then(|| {
            if caller == Orchestrator::KustomizeFunction { validator::placeholder_items() } else { list.items.clone() }
        })
    } else {
        let config = Config::read(list.function_config.as_ref(), &mut report);
        config.and_then(|config| {
            stray::report_same_name(&list.items, list.function_config.as_ref(), &config, &mut report);
            pipeline::run(&list.items, &config, &context, &mut report)
        })
    };
    // After an error the output has the input's items, so line numbers hold. Otherwise they would not match the output.
    let results = report.findings().iter().map(|it| it.to_result(it.severity == Severity::Error).into());
    let text = list.write(items.as_deref().unwrap_or(&list.items), results);
    match report.check(Code::InvalidInput, &Place::default(), text) {
        Some(text) => Output::new(text, &report, items.is_some()),
        None => Output::new(input.bytes(), &report, false),
    }
}
