//! `raygate why`: the manual's entry for a code, on a terminal.

use crate::audit::wrapped;
use crate::report::{Code, Entry};

pub fn explain(code: Code) -> String {
    let Entry { meaning, example, fix } = Entry::of(code);
    let parts = [("Meaning: ", meaning), ("Example: ", example), ("Fix:     ", fix)];
    format!(
        "{code} ({})\n\n{}",
        code.severity(),
        parts.map(|(label, text)| wrapped(label, &(text + ".")) + "\n").concat()
    )
}

pub fn list() -> String {
    let line =
        |&code: &Code| wrapped(&format!("{code} {:8}", code.severity()), &(Entry::of(code).meaning + ".")) + "\n";
    Code::ALL.iter().map(line).collect()
}
