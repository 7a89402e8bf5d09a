//! Formats what `raygate why` prints: the entry for one result code, or the list of all codes.

use itertools::Itertools;

use crate::audit::wrapped;
use crate::report::Code;

pub fn explain(code: Code) -> String {
    let [meaning, example, fix] = code.texts();
    let parts = [("Meaning: ", meaning), ("Example: ", example), ("Fix:     ", fix)];
    format!(
        "{code} ({})\n\n{}",
        code.severity(),
        parts.map(|(label, text)| wrapped(label, &(text + ".")) + "\n").concat()
    )
}

pub fn list() -> String {
    let line = |&code: &Code| {
        let [meaning, ..] = code.texts();
        wrapped(&format!("{code} {:8}", code.severity()), &(meaning + ".")) + "\n"
    };
    Code::ALL.iter().sorted().map(line).collect()
}
