//! Writes the summary that `render` prints at its end for a user at a terminal.

use itertools::Itertools;

use super::installation::AuditContext;
use crate::audit::{Explanation, wrapped};
use crate::config::CheckSpec;
use crate::krm::annotations::GENERATED_BY;
use crate::krm::{Item, Resource};
use crate::ray::Kind;
use crate::report::Report;

/// Explaining more workloads than this would scroll the warnings away, and slow the command down.
const MAX_WORKLOADS: usize = 10;

/// Returns a summary of the rendered `items`. `configs` are the RayAccess objects that made them.
pub fn write(items: &[Item], configs: &[Item], namespace: Option<&str>) -> String {
    let resources: Vec<_> = items.iter().chain(configs).flat_map(Item::resources).collect();
    let workloads = resources.iter().filter(|&&resource| Kind::of(resource, &mut Report::default()).is_some()).count();
    let explained = (workloads <= MAX_WORKLOADS).then(|| explain(&resources, namespace)).flatten();
    let lines = [
        wrapped("", &generated_counts(&resources)),
        explained.unwrap_or("`raygate explain` shows the URLs, and who gets in.".into()),
    ];
    lines.iter().filter(|it| !it.is_empty()).join("\n") + "\n"
}

fn generated_counts(resources: &[Resource]) -> String {
    let counts = resources.iter().filter(|it| it.annotation(GENERATED_BY).is_some()).map(|it| it.kind()).counts();
    let counted = |(kind, count): (&str, usize)| match kind.strip_suffix('y').filter(|stem| !stem.ends_with('a')) {
        _ if count == 1 => format!("1 {kind}"),
        Some(stem) => format!("{count} {stem}ies"),
        None => format!("{count} {kind}{}", if kind.ends_with('s') { "es" } else { "s" }),
    };
    let kinds: Vec<_> = counts.into_iter().sorted().map(counted).collect();
    if kinds.is_empty() { "Made no objects.".into() } else { format!("Made {}.", kinds.join(", ")) }
}

/// Returns the summary of `explain`, or `None` if `explain` would fail.
fn explain(resources: &[Resource], namespace: Option<&str>) -> Option<String> {
    let mut report = Report::default();
    let settings = CheckSpec { namespace: namespace.map(Into::into), ..CheckSpec::default() };
    let described = AuditContext::read(resources, &settings, None, &mut report);
    let explained = Explanation::of(&described.inventory(resources, &mut report), &mut report);
    (!report.has_errors()).then(|| explained.summary())
}
