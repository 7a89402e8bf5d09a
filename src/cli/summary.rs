//! What `render` says at its end to somebody at a terminal.

use std::collections::BTreeMap;

use super::installation::Described;
use crate::audit::{Explanation, wrapped};
use crate::config::CheckSpec;
use crate::json::{Json, literal};
use crate::krm::annotations::GENERATED_BY;
use crate::krm::{Item, Resource, as_text, each};
use crate::ray::Kind;
use crate::report::Report;

/// More would scroll the warnings away, and take time that the output does not need.
const MAX_WORKLOADS: usize = 10;

/// `configs` are the RayAccess objects that made `items`.
pub fn write(items: &[Item], configs: &[Item], namespace: Option<&str>) -> String {
    let resources: Vec<_> = items.iter().chain(configs).flat_map(Item::resources).collect();
    let workloads = resources.iter().filter(|&&resource| Kind::of(resource, &mut Report::default()).is_some()).count();
    let mut lines = vec![wrapped("", &made(&resources))];
    if let Some(explained) = (workloads <= MAX_WORKLOADS).then(|| explain(&resources, namespace)).flatten() {
        lines.extend(each(&explained["workloads"]).flat_map(|one| describe(one, explained["platform"] != "none")));
    } else {
        lines.push("`raygate explain` shows the URLs, and who gets in.".into());
    }
    lines.join("\n") + "\n"
}

/// Nothing if `explain` would fail.
fn explain(resources: &[Resource], namespace: Option<&str>) -> Option<Json> {
    let mut report = Report::default();
    let settings = CheckSpec { namespace: namespace.map(Into::into), ..CheckSpec::default() };
    let described = Described::read(resources, &settings, &mut report);
    let inventory = described.inventory(resources, &mut report);
    let explained = literal!(Explanation::of(&inventory, &mut report));
    (!report.has_errors()).then_some(explained)
}

fn made(resources: &[Resource]) -> String {
    let mut counts: BTreeMap<_, usize> = BTreeMap::new();
    for resource in resources.iter().filter(|resource| resource.annotation(GENERATED_BY).is_some()) {
        *counts.entry(resource.kind()).or_default() += 1;
    }
    let counted = |(kind, count): (&str, usize)| match kind.strip_suffix('y').filter(|stem| !stem.ends_with('a')) {
        _ if count == 1 => format!("1 {kind}"),
        Some(stem) => format!("{count} {stem}ies"),
        None => format!("{count} {kind}{}", if kind.ends_with('s') { "es" } else { "s" }),
    };
    let kinds: Vec<_> = counts.into_iter().map(counted).collect();
    if kinds.is_empty() { "Made no objects.".into() } else { format!("Made {}.", kinds.join(", ")) }
}

/// `workload` is as `explain -o json` prints it.
fn describe(workload: &Json, has_mesh: bool) -> Vec<String> {
    let text = |value: &Json, key: &str| as_text(&value[key]).unwrap_or_default();
    let [kind, namespace, name] = ["kind", "namespace", "name"].map(|key| text(workload, key));
    let mut lines = vec![String::new(), wrapped("", &format!("{kind} {namespace}/{name}"))];
    for route in each(&workload["routes"]) {
        let [url, endpoint, login] = ["url", "endpoint", "login"].map(|key| text(route, key));
        lines.push(wrapped("  ", &format!("{url}  ({endpoint}, login: {login})")));
    }
    if !has_mesh {
        lines.push("  Without a mesh, no AuthorizationPolicy guards its ports.".into());
        return lines;
    }
    let listed = lines.len();
    for caller in each(&workload["callers"]) {
        let cells = each(&caller["access"]).zip(each(&workload["ports"]));
        let open = |(cell, ports): (&Json, &Json)| match (cell["verdict"].as_str(), cell["can"][0].as_str()) {
            (Some("no"), _) => None,
            (Some("yes"), Some("view")) => Some(text(ports, "purpose") + " (to view)"),
            (Some("yes"), _) => Some(text(ports, "purpose")),
            _ => Some(text(ports, "purpose") + " (on a condition)"),
        };
        let mut open: Vec<_> = cells.filter_map(open).collect();
        let everywhere = each(&workload["ports"]).map(|ports| &ports["purpose"]).eq(open.iter().map(String::as_str));
        open.dedup();
        if !open.is_empty() {
            let ports = if everywhere { "every port".into() } else { open.join(", ") };
            let who = match text(caller, "role") {
                _ if caller["user"].is_null() => text(caller, "from"),
                role if role.starts_with("owner") || role.starts_with("stranger") => role,
                _ => text(caller, "user"),
            };
            lines.push(wrapped("  In: ", &format!("{who}: {ports}")));
        }
    }
    if lines.len() == listed {
        lines.push("  Only its own pods get in.".into());
    }
    lines
}
