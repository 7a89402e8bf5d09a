//! Writes an explanation as a Mermaid flowchart, with an arrow for each caller that gets in, dotted if on a condition.

use super::Workload;
use crate::istio::Verdict;

pub fn write(workloads: &[Workload]) -> String {
    let mut lines = vec!["flowchart LR".to_owned()];
    for (w, workload) in workloads.iter().enumerate() {
        lines.push(format!("  subgraph w{w}[{}]", label(&[&workload.to_string()])));
        for (p, column) in workload.ports.iter().enumerate() {
            lines.push(format!("    w{w}p{p}[{}]", label(&[column.purpose, &column.numbers.join(", ")])));
        }
        lines.push("  end".into());

        for (r, route) in workload.routes.iter().enumerate() {
            let port = workload.ports.iter().position(|column| column.purpose == route.endpoint);
            let target = port.map_or_else(|| format!("w{w}"), |port| format!("w{w}p{port}"));
            let login = label(&[&format!("login: {}", route.login)]);
            lines.push(format!("  w{w}r{r}[/{}/] ==>|{login}| {target}", label(&[&route.text])));
        }
        let mut refused = Vec::new();
        for (c, row) in workload.callers.iter().enumerate() {
            let open: Vec<_> = row.access.iter().enumerate().filter(|(_, cell)| cell.verdict != Verdict::No).collect();
            let Some((_, first)) = open.first() else {
                refused.push(row.role);
                continue;
            };
            lines.push(format!("  w{w}c{c}([{}])", label(&[row.role, row.user.as_ref().unwrap_or(&row.from)])));
            let everywhere =
                row.access.iter().all(|cell| (cell.verdict, &cell.reason) == (first.verdict, &first.reason));
            for (p, cell) in open.iter().take(if everywhere { 1 } else { open.len() }) {
                let arrow = if cell.verdict == Verdict::Yes { "-->" } else { "-.->" };
                let rule = cell.policy.as_ref().zip(cell.rule).map(|(policy, rule)| format!("{policy} rules[{rule}]"));
                let target = if everywhere { format!("w{w}") } else { format!("w{w}p{p}") };
                lines.push(format!("  w{w}c{c} {arrow}|{}| {target}", label(&[rule.as_ref().unwrap_or(&cell.reason)])));
            }
        }
        if !refused.is_empty() {
            lines.push(format!("  w{w}x([{}]) --x|\"refused\"| w{w}", label(&refused)));
        }
    }
    lines.join("\n") + "\n"
}

/// Quotes and escapes `lines`, so that no text from a manifest is read as Mermaid, Markdown or HTML.
fn label(lines: &[&str]) -> String {
    let escaped = |c: char| {
        if c.is_alphanumeric() || " -./:,@".contains(c) { c.to_string() } else { format!("#{};", u32::from(c)) }
    };
    let lines: Vec<String> = lines.iter().map(|line| line.chars().map(escaped).collect()).collect();
    // Mermaid 11 draws an error in place of what Markdown takes for a link.
    // An invisible word joiner breaks up such links.
    let unlinked = [("://", ":#8288;//"), ("www.", "www#8288;."), ("@", "#8288;@")];
    format!("\"{}\"", unlinked.iter().fold(lines.join("<br>"), |text, (link, broken)| text.replace(link, broken)))
}
