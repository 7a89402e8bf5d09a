//! Reads the kustomization that calls raygate as a generator, because it will go on to change raygate's output.

use std::collections::HashSet;
use std::path::Path;

use super::files;
use crate::config::names;
use crate::json::Json;
use crate::krm::{Subject, as_text, each};
use crate::report::{Code, Report};
use crate::yaml::Reader;

/// Reads the first document of a file, with every scalar as the text that the user typed.
fn read(path: &Path, report: &mut Report) -> Option<(Json, Subject)> {
    let items = files::load(&mut Reader::default(), path, Path::new(path.file_name()?), report).items;
    let item = items.iter().find(|item| !item.value().is_null())?;
    Some((item.value_as_typed().ok()?, Subject::file(item.file())))
}

fn text(kustomization: &Json, key: &str) -> Option<String> {
    as_text(&kustomization[key]).filter(|text| !text.is_empty())
}

/// Returns the `namespace:` of the kustomization in the folder `root`.
pub fn namespace(root: &Path, report: &mut Report) -> Option<String> {
    let (kustomization, subject) = read(&files::kustomization_in(root)?, report)?;
    let namespace = text(&kustomization, "namespace")?;
    report.check(Code::InvalidInput, &subject.at("namespace"), names::namespace(&namespace)).map(Into::into)
}

/// Reports a prefix or suffix that would rename a workload but not the selector of its policy.
pub fn report_renaming(root: &Path, report: &mut Report) {
    let Some((kustomization, subject)) = files::kustomization_in(root).and_then(|path| read(&path, report)) else {
        return;
    };
    let renaming = ["namePrefix", "nameSuffix"].into_iter().find(|key| text(&kustomization, key).is_some());
    if let Some(key) = renaming
        && !has_name_references(root)
    {
        let message = "kustomize will rename the workloads after this generator has run, so their policies and \
                       Services would select no pod. List raygate under `transformers:` and the manifests under \
                       `resources:`, or add raygate's kustomization/name-references to `components:`";
        report.add(Code::RenamedAfterGenerator, &subject.at(key), message);
    }
}

/// Whether the kustomization in `root`, or one that it includes, has kustomize rename `ray.io/cluster` selectors.
fn has_name_references(root: &Path) -> bool {
    let (mut folders, mut seen, mut unheard) = (vec![root.to_owned()], HashSet::new(), Report::default());
    while let Some(folder) = folders.pop() {
        let path =
            files::kustomization_in(&folder).filter(|path| path.canonicalize().is_ok_and(|real| seen.insert(real)));
        let Some((kustomization, _)) = path.and_then(|path| read(&path, &mut unheard)) else { continue };
        let entries = |key: &str| each(&kustomization[key]).filter_map(Json::as_str);
        let renames_selectors = |name: &str| {
            read(&folder.join(name), &mut Report::default())
                .is_some_and(|(settings, _)| settings["nameReference"].to_string().contains("RayCluster"))
        };
        // raygate cannot read a remote component, so it recognises its own by the URL.
        let is_ours = |name: &str| {
            !folder.join(name).exists()
                && ["/name-references", "kustomization/component"].iter().any(|end| name.contains(end))
        };
        if entries("configurations").any(renames_selectors) || entries("components").any(is_ours) {
            return true;
        }
        folders.extend(entries("components").chain(entries("resources")).map(|name| folder.join(name)));
    }
    false
}
