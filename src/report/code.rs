//! What a result code consists of, and how users name one. `codes.rs` lists the codes.

use std::str::FromStr;

use super::Code;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    Info,
    Warning,
    Error,
}

/// What the manual says of a code, in Markdown.
pub struct Entry {
    /// The heading under which the manual lists the code.
    pub section: &'static str,
    pub severity: Severity,
    pub meaning: &'static str,
    pub example: &'static str,
    pub fix: &'static str,
}

macro_rules! codes {
    ($($section:literal { $($number:literal $name:ident $severity:ident { $($field:ident: $text:literal,)* })* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Display)]
        #[display("RG{:03}", *self as u8)]
        pub enum Code { $($($name = $number,)*)* }

        impl Code {
            /// All codes, in the order of the manual.
            pub const ALL: &[Code] = &[$($(Self::$name,)*)*];

            pub fn entry(self) -> Entry {
                match self {
                    $($(Self::$name => Entry { section: $section, severity: Severity::$severity, $($field: $text,)* },)*)*
                }
            }
        }
    };
}
pub(super) use codes;

/// These codes are no longer raised. `CHANGELOG.md` names the successor of each.
const RETIRED: [&str; 9] = ["RG025", "RG028", "RG033", "RG034", "RG036", "RG104", "RG115", "RG153", "RG176"];

impl Code {
    pub fn severity(self) -> Severity {
        self.entry().severity
    }

    /// The code's meaning, example and fix, with each link reduced to its words.
    pub fn texts(self) -> [String; 3] {
        let Entry { meaning, example, fix, .. } = self.entry();
        [meaning, example, fix].map(without_links)
    }

    /// Whether the audit gave up, or found nothing to look at.
    pub fn says_nothing_was_judged(self) -> bool {
        matches!(self, Self::NoWorkload | Self::TooComplex | Self::StrayConfig)
    }

    /// Returns the code that `text` spells. The codes for unreadable input are refused, since users may not ignore them.
    /// A code that raygate no longer raises gives `None`, since stored lists of accepted findings may still hold it.
    pub fn ignorable(text: &str) -> anyhow::Result<Option<Self>> {
        if RETIRED.iter().any(|code| code.eq_ignore_ascii_case(text.trim())) {
            return Ok(None);
        }
        let code = text.parse().ok().filter(|code| *code >= Self::Unprotected);
        anyhow::ensure!(code.is_some(), "{text:?} is not a finding that can be ignored. Write a code such as RG074");
        Ok(code)
    }
}

impl FromStr for Code {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let code = Self::ALL.iter().find(|code| code.to_string().eq_ignore_ascii_case(text.trim()));
        code.copied().ok_or_else(|| anyhow::anyhow!("there is no such code. `raygate why` lists them all"))
    }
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
    use itertools::Itertools;

    use super::*;

    #[test]
    fn the_manuals_tables_are_those_of_the_list() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/reference/codes.md");
        let (page, mut wanted, mut section) = (std::fs::read_to_string(path).unwrap(), String::new(), "");
        let row = |code: &Code| {
            let Entry { severity, meaning, example, fix, .. } = code.entry();
            format!("| {code} | {severity} | {meaning} | {example} | {fix} |\n")
        };
        for line in page.lines().filter(|line| !line.starts_with("| RG")) {
            section = line.strip_prefix("## ").unwrap_or(section);
            wanted.extend([line, "\n"]);
            if line.starts_with("|---") {
                wanted += &Code::ALL.iter().filter(|code| code.entry().section == section).map(row).join("");
            }
        }
        assert_eq!(wanted.matches("\n| RG").count(), Code::ALL.len(), "each section needs a heading and a table");
        if std::env::var_os("RAYGATE_UPDATE").is_some() {
            return std::fs::write(path, wanted).unwrap();
        }
        assert!(page == wanted, "run `RAYGATE_UPDATE=1 cargo test --lib report::code`");
    }
}
