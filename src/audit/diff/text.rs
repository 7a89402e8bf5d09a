//! Writes a diff as text, in which a line starts with `+` if it widens access and with `!` if it disrupts work.

use itertools::chain;

use super::{Diff, Presence, Workload};
use crate::report::printable;

pub fn write(diff: &Diff) -> String {
    let sections =
        diff.once(section).into_iter().flat_map(|(workload, also)| chain!(section(workload), also, [String::new()]));
    chain(sections, [diff.summary()]).map(|line| printable(&line) + "\n").collect()
}

fn section(workload: &Workload) -> Vec<String> {
    let mut lines = Vec::new();
    lines.push(format!("{} {}/{}{}", workload.kind, workload.namespace, workload.name, workload.presence()));
    for access in &workload.gained {
        lines.push(format!("+ {}", workload.sentence(access, true, str::to_owned)));
        lines.push(format!("    Example: {}", access.example));
    }
    lines.extend(workload.losses().map(|lost| format!("- {}", workload.sentence(lost, false, str::to_owned))));
    for change in &workload.urls {
        let sign = match change.change {
            _ if change.gains_access => '+',
            Presence::Removed => '-',
            _ => '~',
        };
        lines.push(format!("{sign} {} {}", change.url.text, change.predicate(str::to_owned)));
    }
    lines.extend(workload.costs.iter().map(|cost| format!("! On applying, {}", cost.message)));
    lines
}
