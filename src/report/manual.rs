//! What the manual says of each code. `docs/reference/codes.md` is the one source, for readers and for the program.

use super::Code;

const MANUAL: &str = include_str!("../../docs/reference/codes.md");

/// A code's row, in Markdown whose links are reduced to their words.
pub struct Entry {
    pub meaning: String,
    pub example: String,
    pub fix: String,
}

impl Entry {
    pub fn of(code: Code) -> Self {
        let code = code.to_string();
        let row = rows().find(|[listed, ..]| *listed == code);
        let [_, _, meaning, example, fix] = row.unwrap_or_default().map(without_links);
        Self { meaning, example, fix }
    }
}

/// Each has the code, its severity, the meaning, an example and the fix.
fn rows() -> impl Iterator<Item = [&'static str; 5]> {
    let cells = |line: &'static str| line.trim().trim_matches('|').split('|').map(str::trim).collect::<Vec<_>>();
    MANUAL.lines().filter(|line| line.starts_with("| RG")).filter_map(move |line| cells(line).try_into().ok())
}

fn without_links(mut text: &str) -> String {
    let mut out = String::new();
    while let Some((before, target)) = text.split_once("](")
        && let Some((lead, words)) = before.rsplit_once('[')
        && let Some((_, after)) = target.split_once(')')
    {
        out.extend([lead, words]);
        text = after;
    }
    out + text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_has_one_full_row_for_each_code_with_its_severity() {
        let full = rows().filter(|row| row.iter().all(|cell| !cell.is_empty()));
        let mut documented: Vec<_> = full.map(|[code, severity, ..]| format!("{code} {severity}")).collect();
        let mut known: Vec<_> = Code::ALL.iter().map(|code| format!("{code} {}", code.severity())).collect();
        documented.sort();
        known.sort();
        assert_eq!(documented, known, "a row is `| code | severity | meaning | example | fix |`");
    }
}
