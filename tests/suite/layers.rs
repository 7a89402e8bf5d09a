//! The modules import each other in one direction only, as `docs/contributing/architecture.md` draws them.

use crate::support::*;

/// Each may use those before it, but for the pairs in `APART`.
const LAYERS: [&str; 20] = [
    "cache",
    "json",
    "yaml",
    "krm",
    "report",
    "config",
    "k8s",
    "istio",
    "ray",
    "cluster",
    "model",
    "emit",
    "gateways",
    "dataplane",
    "plan",
    "access",
    "audit",
    "live",
    "converge",
    "cli",
];
const APART: [(&str, &str); 9] = [
    ("access", "plan"),
    ("access", "dataplane"),
    ("access", "emit"),
    ("audit", "plan"),
    ("audit", "dataplane"),
    ("audit", "emit"),
    ("dataplane", "gateways"),
    ("emit", "report"),
    ("ray", "istio"),
];

#[test]
fn no_module_imports_one_above_or_beside_it() {
    let import = regex::Regex::new(r"crate::([a-z0-9_]+)").unwrap();
    let modules = files_in(&repository("src")).into_iter().filter(|path| path.is_dir());
    for module in modules {
        let name = module.file_name().unwrap().to_str().unwrap();
        let level = LAYERS.iter().position(|layer| *layer == name).unwrap_or_else(|| panic!("{name} has no layer"));
        for file in walkdir::WalkDir::new(&module).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
            for (_, [used]) in import.captures_iter(&read(file.path())).map(|found| found.extract()) {
                let allowed = LAYERS[..=level].contains(&used) && !APART.contains(&(name, used));
                assert!(allowed, "{} uses {used}", file.path().display());
            }
        }
    }
}

#[test]
fn no_module_that_judges_sees_a_manifests_raw_value() {
    let raw = regex::Regex::new(r"\bJson\b|\beach\(|\.value\[").unwrap();
    for module in ["cluster", "gateways", "istio", "dataplane", "plan", "access", "audit"] {
        let files = walkdir::WalkDir::new(repository("src").join(module)).into_iter().flatten();
        for file in files.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()) {
            let is_test = file.iter().any(|part| ["tests", "tests.rs", "conformance"].iter().any(|it| part == *it));
            assert!(is_test || !raw.is_match(&read(&file)), "{} reads a raw value", file.display());
        }
    }
}
