//! `raygate why`.

use crate::support::audit::command;
use crate::support::*;

#[test]
fn a_code_is_explained_in_the_manuals_words_without_its_links() {
    let out = command("why rg018", "").ok().stdout;
    let words = out.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(words.starts_with("RG018 (error) Meaning: The run would exceed a limit on"), "{out}");
    assert!(words.contains("Example: 200 workloads") && words.contains("Fix: Split the run"), "{out}");
}

#[test]
fn without_a_code_all_are_listed() {
    let (out, manual) = (command("why", "").ok().stdout, read(repository("docs/reference/codes.md")));
    let count = |text: &str, start: &str| text.lines().filter(|line| line.starts_with(start)).count();
    assert_eq!(count(&out, "RG"), count(&manual, "| RG"));
    assert!(!out.contains("]("), "{out}");
}

#[test]
fn an_unknown_code_is_a_usage_error() {
    let out = command("why RG999", "");
    assert!(out.status == 2 && out.stdout.is_empty() && out.stderr.contains("`raygate why` lists"), "{out:?}");
}
