//! `raygate why`: the manual's entry for a code, on a terminal.

use textwrap::{Options, WordSplitter};

use crate::report::{Code, Entry};

pub fn explain(code: Code) -> String {
    let Entry { meaning, example, fix } = Entry::of(code);
    let parts = [("Meaning: ", meaning), ("Example: ", example), ("Fix:     ", fix)];
    format!("{code} ({})\n\n{}", code.severity(), parts.map(|(label, text)| paragraph(label, &text)).concat())
}

pub fn list() -> String {
    let line = |&code: &Code| paragraph(&format!("{code} {:8}", code.severity().to_string()), &Entry::of(code).meaning);
    Code::ALL.iter().map(line).collect()
}

fn paragraph(label: &str, text: &str) -> String {
    let indent = " ".repeat(label.len());
    let options = Options::new(80).initial_indent(label).subsequent_indent(&indent).break_words(false);
    textwrap::fill(&format!("{text}."), options.word_splitter(WordSplitter::NoHyphenation)) + "\n"
}
