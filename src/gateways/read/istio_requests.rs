//! Describes the requests that a route on an Istio gateway takes, and how many of them a policy's rule matches.

use itertools::Itertools;

use super::{Path, PathKind};
use crate::config::{literal_part, text_matches};
use crate::istio::{Attribute, Clause, Rule};
use crate::k8s::gateway_api::Listener;
use crate::model::{Operation, is_within};

/// How many of a route's requests a rule matches.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Coverage {
    None,
    Some,
    /// The rule matches all requests except some that may be harmless.
    Most,
    All,
}

/// The requests that a route takes for one of its hosts and paths.
#[derive(Clone)]
pub struct RouteRequests<'q> {
    pub host: &'q str,
    /// The requests are for this path or for a path below it.
    pub base: &'q str,
    /// The requests are for none of these prefixes, which lie below `base`.
    outside: Vec<&'q str>,
    /// If set, the flag says whether all of the requests match this operation or none does.
    among: Option<(Operation, bool)>,
    is_exact: bool,
    /// Each listener of the gateway comes with whether it takes the route.
    listeners: &'q [(&'q Listener, bool)],
}

impl<'q> RouteRequests<'q> {
    pub fn new(host: &'q str, path: &'q Path, listeners: &'q [(&'q Listener, bool)]) -> Self {
        let base = match path.kind {
            PathKind::Exact => &path.text,
            PathKind::Segments => path.text.trim_end_matches('/'),
            // The prefix `/a` takes `/ab` too.
            PathKind::Prefix => path.text.rsplit_once('/').map_or("", |(whole, _)| whole),
            PathKind::Pattern => "",
        };
        Self { host, base, outside: Vec::new(), among: None, is_exact: path.kind == PathKind::Exact, listeners }
    }

    /// Splits the requests into classes where `rules` leave some out: by the prefixes that the rules name, and by the
    /// first list of methods and paths that a rule exempts. Each class comes with operations that all its requests
    /// match.
    pub fn split_by_rules(&self, rules: &[&'q Rule]) -> Vec<(Vec<Operation>, Self)> {
        let left_out = rules.iter().flat_map(|it| it.to.iter().flatten()).filter(|it| it.attribute == Attribute::Path);
        let pairs =
            left_out.flat_map(|it| it.values.iter().tuple_windows().filter(|(own, all)| **all == format!("{own}/*")));
        let is_below = |path: &str, base: &str| path != base && is_within(path, base) && !path.contains(['*', '{']);
        let prefixes = pairs.map(|(own, _)| own.as_str()).filter(|it| !self.is_exact && is_below(it, self.base));
        let prefixes = prefixes.unique().collect_vec();
        let of_prefix = |base: &'q str| {
            let outside = prefixes.iter().copied().filter(|it| is_below(it, base)).collect();
            let (own, below) =
                (Self { base, outside, ..self.clone() }, (base != self.base).then(|| Operation::below(base)));
            let Some(spared) = rules.iter().find_map(|rule| own.spared_by(rule)) else {
                return vec![(Vec::from_iter(below), own)];
            };
            let half = |is_among: bool| {
                let operations = below.iter().chain(is_among.then_some(&spared)).cloned().collect();
                (operations, Self { among: Some((spared.clone(), is_among)), ..own.clone() })
            };
            vec![half(false), half(true)]
        };
        [self.base].into_iter().chain(prefixes.iter().copied()).flat_map(of_prefix).collect()
    }

    /// Returns the operation that `rule` exempts, if the rule matches all other requests. Such a rule has two
    /// operations: one matches the other methods, and one the other paths.
    fn spared_by(&self, rule: &Rule) -> Option<Operation> {
        let [by_method, by_path] = &rule.to[..] else { return None };
        let left_out = |clauses: &[Clause], attribute: Attribute| {
            let (own, rest): (Vec<_>, Vec<_>) = clauses.iter().partition(|it| it.negated && it.attribute == attribute);
            let values = self.possible_paths(&own.into_iter().exactly_one().ok()?.values).cloned().collect_vec();
            (!values.is_empty() && rest.into_iter().all(|it| self.coverage_by_clause(it) == Coverage::All))
                .then_some(values)
        };
        Some(Operation { methods: left_out(by_method, Attribute::Method)?, paths: left_out(by_path, Attribute::Path)? })
    }

    /// Returns the paths among `values` that may match some of these requests.
    fn possible_paths<'v>(&self, values: &'v [String]) -> impl Iterator<Item = &'v String> {
        values.iter().filter(|it| !self.outside.contains(&it.strip_suffix("/*").unwrap_or(it)))
    }

    /// Whether `clause` only leaves out the server names of TLS passthrough listeners, whose requests no route sees.
    pub fn always_meet(&self, clause: &Clause) -> bool {
        let is_passed = |name: &String| {
            let has_name = |it: &&(&Listener, bool)| it.0.hostname.as_deref() == Some(name);
            let mut named = self.listeners.iter().filter(has_name).peekable();
            let is_shadowed = self
                .listeners
                .iter()
                .any(|(it, _)| it.is_http() && it.hostname.iter().any(|own| text_matches(name, own)));
            named.peek().is_some() && named.all(|(it, _)| it.protocol == "TLS") && !is_shadowed
        };
        clause.attribute == Attribute::Sni && clause.negated && clause.values.iter().all(is_passed)
    }

    pub fn coverage(&self, rule: &Rule) -> Coverage {
        if let Some((_, is_among)) = self.among.as_ref().filter(|(own, _)| self.spared_by(rule).as_ref() == Some(own)) {
            return if *is_among { Coverage::None } else { Coverage::All };
        }
        let of_operation =
            |clauses: &Vec<Clause>| clauses.iter().map(|it| self.coverage_by_clause(it)).min().unwrap_or(Coverage::All);
        rule.to.iter().map(of_operation).max().unwrap_or(Coverage::All)
    }

    fn coverage_by_clause(&self, Clause { attribute, negated, values, .. }: &Clause) -> Coverage {
        let mut ports = self.listeners.iter().filter(|(_, takes)| *takes).map(|(it, _)| it.port.to_string());
        let listed = match attribute {
            Attribute::Host => coverage_by_hosts(values, self.host),
            Attribute::Path => {
                self.coverage_by_paths(self.possible_paths(values).filter(|path| !*negated || !is_health(path)))
            }
            Attribute::Port if ports.clone().next().is_none() => return Coverage::Most,
            Attribute::Port if ports.clone().all(|port| values.contains(&port)) => Coverage::All,
            Attribute::Port if !ports.any(|port| values.contains(&port)) => Coverage::None,
            Attribute::Method if *negated && values.iter().all(|it| it == "OPTIONS") => Coverage::None,
            _ => return Coverage::Some,
        };
        match (negated, listed) {
            (false, _) => listed,
            (true, Coverage::None) => Coverage::All,
            (true, Coverage::Some) => Coverage::Most,
            (true, Coverage::Most) => Coverage::Some,
            (true, Coverage::All) => Coverage::None,
        }
    }

    fn coverage_by_paths<'v>(&self, values: impl Iterator<Item = &'v String>) -> Coverage {
        let (below, values) = (format!("{}/", self.base), values.map(|it| it.replace("/{**}", "/*")).collect_vec());
        let has_base = self.base.is_empty() || values.iter().any(|it| text_matches(it, self.base));
        let has_all_below =
            values.iter().any(|it| it.strip_suffix('*').is_some_and(|prefix| below.starts_with(prefix)));
        let touches = |it: &String| {
            it.contains('{')
                || (!self.is_exact && (it.starts_with('*') || literal_part(it).starts_with(&below) || it == self.base))
        };
        match (has_all_below && !self.is_exact, has_base) {
            (_, true) if self.is_exact => Coverage::All,
            (true, true) => Coverage::All,
            (true, false) => Coverage::Most,
            _ if values.iter().any(touches) => Coverage::Some,
            _ => Coverage::None,
        }
    }
}

pub fn is_health(path: &str) -> bool {
    path.ends_with("healthz") && !path.contains('*')
}

/// Returns how far `values` cover `host`. The gateway routes a host with any port, but a policy compares the port too.
fn coverage_by_hosts(values: &[String], host: &str) -> Coverage {
    let lists = |text: &str| values.iter().any(|value| text_matches(&value.to_ascii_lowercase(), text));
    match (lists(host), lists(&format!("{host}:1")) && lists(&format!("{host}:2"))) {
        (true, true) => Coverage::All,
        (true, false) => Coverage::Most,
        _ if host.starts_with('*')
            || values.iter().any(|it| it.strip_prefix(host).is_some_and(|rest| rest.starts_with(':'))) =>
        {
            Coverage::Some
        }
        _ => Coverage::None,
    }
}
