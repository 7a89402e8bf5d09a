//! Reads the annotation `raygate.fn/ignore`, by which an object accepts findings about itself.

use std::collections::HashSet;

use anyhow::{Result, ensure};

use crate::krm::{Resource, Subject, as_text};
use crate::report::{Code, Finding, Report};

pub const ANNOTATION: &str = "raygate.fn/ignore";

#[derive(Default)]
pub struct IgnoredFindings(HashSet<(Code, Subject)>);

impl IgnoredFindings {
    pub fn read(resources: &[Resource], report: &mut Report) -> Self {
        let mut accepted = HashSet::new();
        for resource in resources {
            let value = &resource.value["metadata"]["annotations"][ANNOTATION];
            if value.is_null() {
                continue;
            }
            let (subject, text) = (resource.subject(), as_text(value).unwrap_or_else(|| value.to_string()));
            let place = subject.at("metadata.annotations").key(ANNOTATION);
            for word in text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty()) {
                let code = report.check(Code::InvalidIgnore, &place, acceptable_code(word)).flatten();
                accepted.extend(code.map(|code| (code, subject.clone())));
            }
        }
        Self(accepted)
    }

    pub fn covers(&self, finding: &Finding) -> bool {
        !self.0.is_empty() && self.0.contains(&(finding.code, finding.place.subject.clone()))
    }
}

/// Parses a code of the annotation. It fails for a code which says that nothing was judged.
fn acceptable_code(text: &str) -> Result<Option<Code>> {
    let Some(code) = Code::ignorable(text)? else { return Ok(None) };
    ensure!(
        !code.says_nothing_was_judged(),
        "{code} says that nothing was judged, which a manifest cannot accept. Remove it"
    );
    Ok(Some(code))
}
