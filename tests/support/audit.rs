//! Runs `check`, `explain` and `can-reach`.

use serde_json::Value;

use super::{Out, raygate, run};

/// A command line that is split at spaces.
pub fn command(line: &str, input: &str) -> Out {
    run(raygate().args(line.split_whitespace()), input)
}

/// An AuthorizationPolicy whose `spec` holds these entries, written in flow style.
pub fn policy(name: &str, spec: &str) -> String {
    format!(
        "{{apiVersion: security.istio.io/v1, kind: AuthorizationPolicy, metadata: {{name: {name}}}, spec: {{{spec}}}}}\n"
    )
}

/// The Namespace `a`, with these labels in flow style.
pub fn namespace(labels: &str) -> String {
    format!("{{apiVersion: v1, kind: Namespace, metadata: {{name: a, labels: {{{labels}}}}}}}\n")
}

/// `yes`, `no` or `conditional`, from a run whose status agrees with it.
#[track_caller]
pub fn verdict(input: &str, flags: &str) -> String {
    let out = command(&format!("can-reach {flags}"), input);
    let word = out.stdout.lines().next().unwrap_or_else(|| panic!("{flags}: {}", out.stderr));
    assert_eq!(out.status, i32::from(word == "no"), "{flags}: {}", out.stdout);
    word.into()
}

pub struct Findings(pub Vec<Value>);

/// Every example in a finding is put to `can-reach`, which must bear it out.
#[track_caller]
pub fn check(input: &str, flags: &str) -> Findings {
    let out = command(&format!("check -o json {flags}"), input);
    let results: Vec<Value> = serde_json::from_str(&out.stdout).unwrap_or_else(|_| panic!("{}", out.stderr));
    assert_eq!(out.status, i32::from(results.iter().any(|result| result["severity"] == "error")), "{}", out.stdout);
    let platform = flags.split_once("--platform").map(|(_, rest)| format!("--platform {rest}")).unwrap_or_default();
    for result in &results {
        let Some((_, example)) = result["message"].as_str().unwrap().split_once("Example: can-reach") else { continue };
        let shut_out = ["RG027", "RG038", "RG085", "RG091"].iter().any(|code| result["tags"]["code"] == *code);
        let answer = verdict(input, &format!("{example} {platform}"));
        assert_ne!(answer, if shut_out { "yes" } else { "no" }, "{result}");
    }
    Findings(results)
}

impl Findings {
    /// Those of errors and warnings.
    pub fn codes(&self) -> Vec<&str> {
        let serious = self.0.iter().filter(|result| result["severity"] != "info");
        let mut codes: Vec<_> = serious.map(|result| result["tags"]["code"].as_str().unwrap()).collect();
        codes.sort_unstable();
        codes.dedup();
        codes
    }

    #[track_caller]
    pub fn are(self, codes: &[&str]) -> Self {
        assert_eq!(self.codes(), codes, "{:#}", Value::from(self.0.clone()));
        self
    }

    /// One of this code has `words` in its message or its field.
    #[track_caller]
    pub fn has(self, code: &str, words: &str) -> Self {
        let fits = |result: &Value| {
            result["tags"]["code"] == code && format!("{} {}", result["field"], result["message"]).contains(words)
        };
        assert!(self.0.iter().any(fits), "no {code} with {words:?} in {:#}", Value::from(self.0.clone()));
        self
    }
}
