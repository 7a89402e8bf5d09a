//! A fixture and a snapshot for each code. After a change that is meant, run this with `INSTA_UPDATE=always`.
//!
//! The first line of `tests/codes/CODE.yaml` is a command for bash, which gets the file on standard input.

use std::path::Path;
use std::process::Command;

use crate::support::audit::command;
use crate::support::*;

/// What the fixture's command says under `code`, a finding on each line.
fn said(code: &str) -> Vec<String> {
    let fixture = read(repository(&format!("tests/codes/{code}.yaml")));
    let line = fixture.lines().next().unwrap().strip_prefix("# ").unwrap();
    let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let (mut bash, folder) = (Command::new("bash"), tempfile::tempdir().unwrap());
    let out =
        run(bash.args(["-c", line]).env("PATH", path).env_remove("RAYGATE_NAMESPACE").current_dir(&folder), &fixture);
    // `check` wraps a finding, and the others print it on one line.
    let findings = out.stdout.split("\n\n").filter(|_| line.contains("raygate check")).chain(out.stderr.lines());
    let words = findings.map(|text| text.trim_start_matches("raygate: ").split_whitespace().collect::<Vec<_>>());
    words.filter(|words| words.get(1).is_some_and(|word| word.starts_with(code))).map(|words| words.join(" ")).collect()
}

#[test]
fn each_code_has_a_fixture_that_raises_it() {
    let listed = command("why", "").ok().stdout;
    let codes: Vec<_> = listed.lines().filter(|line| line.starts_with("RG")).map(|line| &line[..5]).collect();
    assert_eq!(files_in(&repository("tests/codes")).len(), codes.len());
    let findings = codes.into_iter().flat_map(|code| {
        let findings = said(code);
        assert!(!findings.is_empty(), "the fixture of {code} does not raise it");
        findings
    });
    insta::assert_snapshot!(findings.collect::<Vec<_>>().join("\n"));
}
