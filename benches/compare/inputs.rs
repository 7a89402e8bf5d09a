//! The manifests that are measured.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

pub const CLUSTER: &str = include_str!("../../examples/base/raycluster.yaml");

pub fn access(spec: &str) -> String {
    format!("{{apiVersion: raygate.fn/v1alpha1, kind: RayAccess, metadata: {{name: ray-access}}, spec: {{{spec}}}}}\n")
}

/// Real CRDs, repeated under new names until they fill `bytes`.
pub fn crds(bytes: usize) -> Result<Vec<String>> {
    let root =
        std::env::var_os("RAYGATE_TEST_DATA").context("set RAYGATE_TEST_DATA: see docs/contributing/development.md")?;
    let mut real = Vec::new();
    for entry in WalkDir::new(Path::new(&root).join("crds")).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            let text = format!("\n{}", std::fs::read_to_string(entry.path())?);
            let documents = text.split("\n---\n").filter(|text| text.contains("kind: CustomResourceDefinition"));
            real.extend(documents.map(|text| format!("{}\n", text.trim())));
        }
    }
    ensure!(!real.is_empty(), "RAYGATE_TEST_DATA holds no CRDs");
    let (mut documents, mut size) = (Vec::new(), 0);
    for (index, text) in real.iter().cycle().enumerate() {
        if size >= bytes {
            break;
        }
        if size + text.len() <= bytes + bytes / 50 {
            size += text.len();
            documents.push(text.replacen("\n  name: ", &format!("\n  name: copy{index}-"), 1));
        }
    }
    Ok(documents)
}

/// All in one namespace, where they share an Ingress.
pub fn clusters(count: usize) -> Vec<String> {
    (0..count).map(|n| CLUSTER.replace("name: demo", &format!("name: ray-{n}\n  namespace: team-a"))).collect()
}

pub fn profiles(count: usize) -> String {
    let names: Vec<_> = (0..count).map(|n| format!("team-{n}")).collect();
    access(&format!("profiles: {{names: [{}]}}", names.join(", ")))
}

pub fn stream(documents: &[String]) -> String {
    documents.join("---\n")
}

pub fn resource_list(documents: &[String]) -> String {
    let items: Vec<_> = documents.iter().map(|text| format!("- {}\n", text.trim_end().replace('\n', "\n  "))).collect();
    format!("apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n{}", items.concat())
}
