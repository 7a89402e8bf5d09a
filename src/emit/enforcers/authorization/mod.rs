//! Grants as AuthorizationPolicies, for whichever of Istio's proxies enforces them.

mod allow;
mod callers;
mod paths;
mod policy;
mod roles;
mod strict;

pub use policy::Attachment;

use crate::emit::Object;
use crate::plan::{Input, Meta, Protected};
use crate::report::Report;

/// For a proxy that reads requests. `owner` is admitted wherever the gateway has a route, and a role still caps them.
pub fn of_requests(
    input: &Input,
    protected: &Protected,
    on: &Attachment,
    owner: Option<&str>,
    report: &mut Report,
) -> Vec<Object> {
    let owner = owner.map(|name| roles::owner(input, protected, name));
    let rules = (Vec::from_iter(owner), roles::denied(input, protected, report));
    let mut objects = written(input, protected, on, rules, report);
    // Kubeflow's policy does not hold at a waypoint of raygate's own.
    if let Some(open) = protected.open_paths.as_ref().filter(|_| !matches!(on, Attachment::Gateway(_))) {
        let meta = Meta { name: format!("{}-paths", protected.meta.name), ..protected.meta.clone() };
        let rules = paths::rules(input, protected, open);
        objects.extend((!rules.is_empty()).then(|| policy::emit(input.config, &meta, on, "DENY", &rules)));
    }
    objects
}

/// For a proxy that sees only connections. Viewers are denied there, so that they have to pass the waypoint.
pub fn of_connections(input: &Input, protected: &Protected, report: &mut Report) -> Vec<Object> {
    let capped = roles::denied_connections(input, protected, report);
    let pods = protected.with_grants(&protected.meta, protected.connection_grants());
    written(input, &pods, &Attachment::Pods(&protected.selector), (Vec::new(), capped), report)
}

fn written(
    input: &Input,
    protected: &Protected,
    on: &Attachment,
    (further, capped): (Vec<policy::Rule>, Vec<policy::Rule>),
    report: &mut Report,
) -> Vec<Object> {
    let emit = |ending: &str, action, rules: &[_]| {
        let meta = Meta { name: format!("{}{ending}", protected.meta.name), ..protected.meta.clone() };
        policy::emit(input.config, &meta, on, action, rules)
    };
    let mut allow = allow::rules(input, protected, report);
    allow.extend(roles::allowed(input, protected, report).into_iter().chain(further));
    let strict = protected.strict.then(|| emit("-strict", "DENY", &strict::rules(input, protected, report)));
    let view = (!capped.is_empty()).then(|| emit("-view", "DENY", &capped));
    [emit("", "ALLOW", &allow)].into_iter().chain(strict).chain(view).collect()
}
