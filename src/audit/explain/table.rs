//! Writes an explanation as text for a terminal of 80 columns.

use std::collections::HashMap;

use itertools::{Itertools, chain};

use super::{Assumed, Cell, Column, Row, Workload};
use crate::access::Ability;
use crate::audit::{WIDTH, wrapped};
use crate::cluster::AssumptionSource;
use crate::istio::Verdict;
use crate::report::listed;

const GAP: usize = 2;

pub fn write(workload: &Workload) -> String {
    let mut lines = vec![workload.to_string(), String::new()];
    lines.extend(routes(workload));
    if workload.routes.is_empty() {
        lines.push("  No route leads to it.".into());
    }
    lines.extend(
        (!workload.addresses.is_empty()).then(|| wrapped("  From its namespace: ", &workload.addresses.join(", "))),
    );
    lines.extend(workload.unknown.iter().map(|it| wrapped("  Unknown: ", &format!("{}: {}", it.object, it.reason))));

    let reasons = workload.callers.iter().flat_map(|row| &row.access).map(|cell| &*cell.reason).unique().collect_vec();
    let (rows, labels) = (numbered(workload.callers.iter().map(|row| row.role)), headings(&workload.ports));
    let margin = GAP + rows.iter().map(String::len).max().unwrap_or(0);
    let mut blocks: Vec<Vec<String>> = Vec::new();
    for (index, heading) in labels.iter().enumerate() {
        let cells = workload.callers.iter().map(|row| cell(&row.access[index], &reasons));
        let texts: Vec<_> = heading.iter().cloned().chain(cells).collect();
        let width = texts.iter().map(String::len).max().unwrap_or(0);
        // Columns that do not fit go on in a table below.
        if blocks.last().is_none_or(|block| block[0].len() + GAP + width > WIDTH) {
            let heads = ["", ""].into_iter().chain(rows.iter().map(String::as_str));
            blocks.push(heads.map(|head| format!("{:margin$}", format!("  {head}"))).collect());
        }
        for (line, text) in blocks.last_mut().into_iter().flatten().zip(texts) {
            *line = format!("{line}{:GAP$}{text:width$}", "");
        }
    }
    for block in blocks {
        lines.push(String::new());
        lines.extend(block.iter().map(|line| line.trim_end().to_owned()));
    }

    lines.push(String::new());
    lines.extend(reasons.iter().enumerate().map(|(index, reason)| wrapped(&format!("  [{}] ", index + 1), reason)));
    lines.push(String::new());
    for (column, [label, number]) in workload.ports.iter().zip(&labels) {
        if number.ends_with('.') || column.pods != ["head"] {
            lines.push(wrapped(
                &format!("  {label} {number}: "),
                &format!("{} on {}", column.numbers.join(", "), column.pods.join(", ")),
            ));
        }
    }
    for (row, label) in workload.callers.iter().zip(&rows).filter(|(row, _)| row.role != "plaintext") {
        lines.push(wrapped(&format!("  {label}: "), &caller_name(row)));
    }
    lines.join("\n") + "\n"
}

fn routes(workload: &Workload) -> impl Iterator<Item = String> {
    workload.routes.iter().flat_map(|it| {
        let url = wrapped("  ", &format!("{}  ({}, login: {})", it.text, it.endpoint, it.login));
        let every =
            it.every_application.then(|| "    Its path is rewritten, so it leads to every Serve application.".into());
        chain!([url], every, it.passes.iter().map(|way| wrapped("    passes with: ", way)))
    })
}

/// Lists the purposes of the ports on which a caller is admitted, each with any limit.
pub fn admitted(workload: &Workload, row: &Row) -> Vec<String> {
    let cells = row.access.iter().zip(&workload.ports);
    let open = cells.clone().filter_map(|(cell, &Column { purpose, .. })| match cell.verdict {
        Verdict::No => None,
        _ if !cell.paths.is_empty() => Some(format!("{purpose} (at {})", cell.paths.join(", "))),
        Verdict::Conditional => Some(format!("{purpose} (on a condition)")),
        Verdict::Yes if cell.can.first() == Some(&Ability::View) => Some(format!("{purpose} (to view)")),
        Verdict::Yes if cells.clone().any(|(it, column)| column.purpose == purpose && it.verdict == Verdict::No) => {
            Some(format!("{purpose} (in part)"))
        }
        Verdict::Yes => Some(purpose.into()),
    });
    if open.clone().eq(workload.ports.iter().map(|it| it.purpose)) {
        vec!["every port".into()]
    } else {
        open.unique().collect()
    }
}

fn caller_name(Row { from, user, groups, ip, .. }: &Row) -> String {
    let groups = (!groups.is_empty()).then(|| format!("the group {}", groups.join(" and ")));
    let login = Some(chain(user, &groups).join(" in ")).filter(|it| !it.is_empty());
    login.or(ip.map(|ip| format!("plaintext from {ip}"))).unwrap_or_else(|| from.clone())
}

/// Names the caller of `row`. The owner and the stranger go by their row's label, which is alike in all namespaces.
pub fn who(row: &Row) -> String {
    if row.role.ends_with("gateway") { row.role.into() } else { caller_name(row) }
}

/// Lists the workload's URLs, and a line for each caller that is admitted.
pub fn summary(workload: &Workload, has_mesh: bool) -> String {
    let admitted = |row: &Row| {
        let ports = admitted(workload, row).join(", ");
        (!ports.is_empty()).then(|| wrapped("  In: ", &format!("{}: {ports}", who(row))))
    };
    let callers = match workload.callers.iter().filter_map(admitted).join("\n") {
        _ if !has_mesh => "  Without a mesh, no AuthorizationPolicy guards its ports.".into(),
        callers if callers.is_empty() => "  Only its own pods get in.".into(),
        callers => callers,
    };
    chain!([String::new(), wrapped("", &workload.to_string())], routes(workload), [callers]).join("\n")
}

/// Lists the assumptions that do not come from a default.
pub fn assumed(assumptions: &[Assumed]) -> String {
    let line = |Assumed { name, value, source, namespaces }: &Assumed| {
        let scope = if namespaces.is_empty() {
            String::new()
        } else {
            format!(", in {}", listed(namespaces.iter().map(String::as_str)))
        };
        wrapped(
            &format!("  {name}: "),
            &format!("{} (by {source}{scope})", if value.is_empty() { "none" } else { value }),
        ) + "\n"
    };
    let said = assumptions.iter().filter(|it| it.source != AssumptionSource::Stock.to_string()).map(line).join("");
    format!("Assumed\n\n{said}  What is not named here has its default, which `-o json` lists.\n")
}

fn cell(cell: &Cell, reasons: &[&str]) -> String {
    let number = reasons.iter().position(|reason| *reason == cell.reason).map_or(0, |index| index + 1);
    let word = match cell.verdict {
        Verdict::Yes if cell.can.first() == Some(&Ability::View) => "VIEW",
        Verdict::Yes => "YES",
        Verdict::Conditional => "IF",
        Verdict::No => "no",
    };
    format!("{word:3} [{number}]")
}

/// Returns the two lines that head each column: its purpose and its first port. Where those do not tell two columns
/// apart, the purpose is followed by the column's first pods.
fn headings(columns: &[Column]) -> Vec<[String; 2]> {
    let number = |column: &Column| match &column.numbers[..] {
        [one] if !one.contains('-') => one.clone(),
        all => format!("{}...", all.first().and_then(|it| it.split('-').next()).unwrap_or_default()),
    };
    let counts = columns.iter().counts_by(|it| (it.purpose, number(it)));
    let heading = |column: &Column| {
        let pods = if counts[&(column.purpose, number(column))] > 1 { column.pods.first() } else { None };
        [chain([column.purpose], pods.map(String::as_str)).join(" on "), number(column)]
    };
    columns.iter().map(heading).collect()
}

/// Returns the words, with a number after each repeated word.
fn numbered<'w>(words: impl Iterator<Item = &'w str>) -> Vec<String> {
    let mut counts = HashMap::new();
    let label = |word| match *counts.entry(word).and_modify(|count| *count += 1).or_insert(1) {
        1 => String::from(word),
        count => format!("{word} {count}"),
    };
    words.map(label).collect()
}
