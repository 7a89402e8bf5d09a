//! Formats an outcome as text for 80 columns.

use itertools::{Itertools, chain};
use serde_json::Value;

use super::judge::{CallResult, Outcome, Problem, tries};
use super::plan::ProbePlan;
use crate::audit::wrapped;
use crate::istio::Verdict;
use crate::report::printable;

const WIDTH: usize = 11;

fn word(verdict: Option<Verdict>) -> &'static str {
    match verdict {
        Some(Verdict::Yes) => "yes",
        Some(Verdict::No) => "no",
        Some(Verdict::Conditional) => "if",
        None => "-",
    }
}

/// Returns a table with a row for each endpoint and a column for each caller. The gateways, which have one caller,
/// follow as plain lines.
fn grid(tries: &[CallResult]) -> Vec<String> {
    if tries.is_empty() {
        return Vec::new();
    }
    let (gateways, direct): (Vec<_>, Vec<_>) = tries.iter().partition(|it| it.caller == "no login");
    let callers = direct.iter().map(|it| it.caller).unique().collect_vec();
    let margin = direct.iter().map(|it| it.endpoint.len()).max().unwrap_or_default() + 2;
    let cell = |it: &CallResult| format!("{}/{}", word(Some(it.expected)), word(it.observed));
    let line = |lead: &str, cells: Vec<String>| {
        format!("  {lead:margin$}{}", cells.iter().map(|it| format!("{it:WIDTH$}")).join("")).trim_end().to_owned()
    };
    let title =
        |lead, at| line(lead, callers.iter().map(|it| it.split(' ').nth(at).unwrap_or_default().into()).collect());
    let row = |endpoint: &String| {
        let of = |caller: &&str| direct.iter().find(|it| it.caller == *caller && it.endpoint == *endpoint);
        line(endpoint, callers.iter().map(|caller| of(caller).map(|it| cell(it)).unwrap_or_default()).collect())
    };
    let rows = direct.iter().map(|it| &it.endpoint).unique().map(row);
    let gateways = gateways.iter().map(|it| format!("  {}, with no login: {}", it.endpoint, cell(it)));
    let lines = chain!([title("gets in?", 0), title("expected/observed", 1)], rows, gateways);
    lines.map(|line| printable(&line)).collect()
}

impl Outcome {
    pub fn text(&self) -> String {
        let problem = |Problem { what, cause, fix }: &Problem| {
            // A command stays on one line, so that the user can paste it.
            let part = |lead, text: &str| match text.split_once(": kubectl ") {
                Some((words, command)) => {
                    format!("{}\n      kubectl {}", wrapped(lead, &format!("{words}:")), printable(command))
                }
                None => wrapped(lead, text),
            };
            vec![wrapped("  FAILED: ", what), part("    Cause: ", cause), part("    Fix: ", fix)]
        };
        let notes = chain(
            self.works.iter().map(|it| wrapped("  Works: ", it)),
            self.not_tried.iter().map(|it| wrapped("  Not tried: ", it)),
        );
        let parts = chain(
            [vec![printable(&self.workload)], grid(&self.tries), notes.collect()],
            self.problems.iter().map(problem),
        );
        parts.filter(|lines| !lines.is_empty()).map(|lines| lines.join("\n") + "\n\n").collect()
    }
}

/// Returns the planned calls as YAML comments, followed by the objects as manifests.
pub fn dry_run_text(plan: &ProbePlan, objects: &[Value]) -> String {
    let calls = plan.targets.iter().map(|it| {
        let request = if it.path.is_empty() { "gRPC's health check".into() } else { format!("GET {}", it.path) };
        format!("  {}: {request} at {} on {}", it.title, it.address, it.ports.iter().join(" or "))
    });
    let last = "  A port that no probe reaches is tried through `kubectl port-forward`.".to_owned();
    let skipped = plan.skipped.iter().unique().map(|it| format!("  Not tried: {it}"));
    let lines = chain!([plan.subject.clone()], grid(&tries(plan)), calls, [last], skipped);
    let manifests = objects.iter().map(|it| format!("---\n{}", crate::yaml::write::document(&it.into())));
    chain(lines.map(|line| format!("# {}\n", printable(&line))), manifests).collect()
}
