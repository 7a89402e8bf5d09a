//! Writes a diff as a Markdown comment for a pull request.

use itertools::Itertools;

use super::{Diff, Workload};
use crate::report::printable;

/// GitHub refuses a comment of more than 65,536 characters.
const MOST_BYTES: usize = 60_000;

pub fn write(diff: &Diff) -> String {
    // Workloads whose access widens come first, so that the limit on length cuts the others.
    let (widened, rest): (Vec<_>, Vec<_>) =
        diff.once(section).into_iter().partition(|(workload, _)| workload.gains_access());
    let mut lines = widened
        .into_iter()
        .chain(rest)
        .flat_map(|(workload, also)| section(workload).into_iter().chain(also.map(|it| format!("\n{it}"))));
    let mut text = format!("### {}\n", diff.summary());
    for line in lines.by_ref() {
        if text.len() + line.len() > MOST_BYTES {
            return format!("{text}\nThe rest is too long for a comment. `raygate diff` prints all of it.\n");
        }
        text += &line;
        text.push('\n');
    }
    text
}

fn section(workload: &Workload) -> Vec<String> {
    let name = code_span(&format!("{}/{}", workload.namespace, workload.name));
    let mut lines = vec![format!("\n#### {} {name}{}\n", workload.kind, workload.presence())];
    for access in &workload.gained {
        let (sentence, example) = (workload.sentence(access, true, escaped_words), code_span(&access.example));
        lines.push(format!("- **Gain:** {sentence}\\\n  Example: {example}"));
    }
    for change in &workload.urls {
        let lead = if change.gains_access { "**Gain:**" } else { "URL:" };
        lines.push(format!("- {lead} {} {}", code_span(&change.url.text), change.predicate(code_span)));
    }
    lines.extend(workload.losses().map(|lost| format!("- Loss: {}", workload.sentence(lost, false, escaped_words))));
    lines.extend(workload.costs.iter().map(|cost| format!("- Cost: {}", escaped_words(&cost.message))));
    lines
}

/// Leaves plain words as they are and formats the rest as code, which cannot become markup, a link or a mention.
fn escaped_words(text: &str) -> String {
    let is_plain = |word: &str| word.bytes().all(|byte| byte.is_ascii_alphabetic() || b"-',".contains(&byte));
    text.split(' ').map(|word| if is_plain(word) { word.into() } else { code_span(word) }).join(" ")
}

fn code_span(text: &str) -> String {
    let text = printable(text);
    let fence = "`".repeat(1 + text.split(|c| c != '`').map(str::len).max().unwrap_or(0));
    let gap = if fence.len() > 1 { " " } else { "" };
    format!("{fence}{gap}{text}{gap}{fence}")
}
