//! An explanation as text for 80 columns.

use itertools::Itertools;

use super::{Assumed, Cell, Column, Row, Workload};
use crate::access::Ability;
use crate::audit::{WIDTH, wrapped};
use crate::cluster::Source;
use crate::istio::Verdict;

const GAP: usize = 2;

pub fn write(workload: &Workload) -> String {
    let mut lines = vec![format!("{} {}/{}", workload.kind, workload.namespace, workload.name), String::new()];
    for route in &workload.routes {
        let text = format!("{}  ({}, login: {})", route.text, route.endpoint, route.login);
        lines.push(wrapped("  ", &text));
    }
    if workload.routes.is_empty() {
        lines.push("  No route leads to it.".into());
    }

    let mut reasons: Vec<&str> = Vec::new();
    for cell in workload.callers.iter().flat_map(|row| &row.access) {
        reasons.extend(Some(cell.reason.as_str()).filter(|reason| !reasons.contains(reason)));
    }
    let (rows, labels) = (row_labels(&workload.callers), column_labels(&workload.ports));
    let margin = GAP + rows.iter().map(String::len).max().unwrap_or(0);
    let mut blocks: Vec<Vec<String>> = Vec::new();
    for (index, (column, label)) in workload.ports.iter().zip(&labels).enumerate() {
        let number = match &column.numbers[..] {
            [one] => one.clone(),
            _ => "...".into(),
        };
        let cells = workload.callers.iter().map(|row| cell(&row.access[index], &reasons));
        let texts: Vec<_> = [label.clone(), number].into_iter().chain(cells).collect();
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
    for (column, label) in workload.ports.iter().zip(&labels) {
        if column.numbers.len() > 1 || column.pods != ["head"] {
            lines.push(wrapped(
                &format!("  {label}: "),
                &format!("{} on {}", column.numbers.join(", "), column.pods.join(", ")),
            ));
        }
    }
    for (row, label) in workload.callers.iter().zip(&rows).filter(|(row, _)| row.role != "plaintext") {
        let who = row.user.clone().or(row.ip.map(|ip| format!("plaintext from {ip}")));
        lines.push(wrapped(&format!("  {label}: "), who.as_ref().unwrap_or(&row.from)));
    }
    lines.join("\n") + "\n"
}

/// Those that no default gave.
pub fn assumed(assumptions: &[Assumed]) -> String {
    let line = |Assumed { name, value, source, namespaces }: &Assumed| {
        let scope = if namespaces.is_empty() { String::new() } else { format!(", in {}", namespaces.join(", ")) };
        wrapped(
            &format!("  {name}: "),
            &format!("{} (by {source}{scope})", if value.is_empty() { "none" } else { value }),
        ) + "\n"
    };
    let said = assumptions.iter().filter(|it| it.source != Source::Stock.to_string()).map(line).join("");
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

fn row_labels(rows: &[Row]) -> Vec<String> {
    numbered(&rows.iter().map(|row| row.role).collect::<Vec<_>>())
}

fn column_labels(columns: &[Column]) -> Vec<String> {
    numbered(&columns.iter().map(|column| column.purpose).collect::<Vec<_>>())
}

/// The words, with a number after each that is not the first of its kind.
fn numbered(words: &[&str]) -> Vec<String> {
    let label = |(index, word): (usize, &&str)| match words[..index].iter().filter(|earlier| *earlier == word).count() {
        0 => (*word).to_owned(),
        earlier => format!("{word} {}", earlier + 1),
    };
    words.iter().enumerate().map(label).collect()
}
