//! Example callers, and the requests by which one of them might get in.
//!
//! A caller chooses its own path, method, host and headers. So for each ALLOW rule the requests that it asks for are
//! tried, and the sidecar's full decision on them, DENY and all, is the verdict.

use std::net::IpAddr;

use super::pods::Pods;
use crate::cluster::kubeflow::{OPEN_PATHS, USER_HEADER};
use crate::config::Account;
use crate::istio::{Action, Attribute, Decision, Ground, Policy, Request, Rule, TrustDomains, Verdict};

pub const STRANGER: &str = "stranger@example.com";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Caller {
    /// Nothing for plaintext.
    pub account: Option<Account>,
    /// Who logged in at Kubeflow's gateway.
    pub user: Option<String>,
    pub ip: Option<IpAddr>,
}

/// A request that gets in, or may.
pub struct Witness<'s> {
    pub decision: Decision<'s>,
    pub request: Request,
}

impl Witness<'_> {
    /// Whether it only reads one of the paths that Kubeflow opens to anyone.
    pub fn is_probe(&self) -> bool {
        OPEN_PATHS.contains(&self.request.path.as_str())
    }

    /// The flags of `can-reach` that make this request of a plain one from the same caller.
    pub fn flags(&self, caller: &Caller) -> Vec<String> {
        let Request { method, path, host, headers, .. } = &self.request;
        let host = host.iter().filter(|host| *host != EXAMPLE_HOST).map(|host| ("host", host));
        let headers = headers.iter().map(|(name, value)| (name.as_str(), value)).chain(host);
        let headers = headers.filter(|(name, _)| *name != USER_HEADER || caller.user.is_none());
        let line = [("method", method, "GET"), ("path", path, "/")].into_iter();
        let line = line.filter(|(_, value, default)| value != default).map(|(flag, value, _)| flag_with(flag, value));
        line.chain(headers.map(|(name, value)| flag_with("header", &format!("{name}={value}")))).collect()
    }
}

/// The value comes from a manifest, and the reader will paste it into a shell.
pub fn flag_with(flag: &str, value: &str) -> String {
    let plain = value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./@=:".contains(&byte));
    if plain { format!("--{flag} {value}") } else { format!("--{flag} '{}'", value.replace('\'', r"'\''")) }
}

const EXAMPLE_HOST: &str = "ray.example.com";

impl Caller {
    pub fn of(account: Account) -> Self {
        Self { account: Some(account), ..Self::default() }
    }

    pub fn user(name: &str) -> Self {
        Self { user: Some(name.into()), ..Self::of(Account::kubeflow_gateway()) }
    }

    /// As `can-reach --from` takes it.
    pub fn name(&self) -> String {
        self.account.as_ref().map_or_else(|| "plaintext".into(), Account::to_string)
    }

    /// Its `GET /`.
    pub fn request(&self, trust: &TrustDomains, port: u16) -> Request {
        let principal = self.account.as_ref().map(|account| trust.principal(&account.namespace, &account.name));
        let headers = self.user.iter().map(|user| (USER_HEADER.into(), user.clone())).collect();
        Request { ip: self.ip, headers, ..Request::new(principal, port) }
    }

    /// Its best way to `port` by one ALLOW rule. A way to Ray's API beats one to a probe's path.
    pub fn witness_by<'s>(&self, pods: &Pods<'s>, port: u16, policy: &Policy, index: usize) -> Option<Witness<'s>> {
        let sidecar = pods.sidecar.as_ref()?;
        let rule = policy.rules.get(index).filter(|_| policy.enforces(Action::Allow))?;
        let plain = self.request(sidecar.trust, port);
        if !sidecar.may_match(policy, rule, &plain) {
            return None;
        }
        let tried = self.requests_for(rule, &plain).into_iter();
        let witnesses =
            tried.map(|request| Witness { decision: pods.decide(&request, Some((policy, index))), request });
        best(witnesses.filter(|witness| {
            witness.decision.verdict != Verdict::No && matches!(witness.decision.ground, Ground::Rule(..))
        }))
    }

    /// Its way to `port` where no ALLOW rule is needed.
    pub fn unguarded_witness<'s>(&self, pods: &Pods<'s>, trust: &TrustDomains, port: u16) -> Option<Witness<'s>> {
        let tried = self.requests_for(&Rule::default(), &self.request(trust, port)).into_iter();
        let witnesses = tried.map(|request| Witness { decision: pods.decide(&request, None), request });
        best(witnesses.filter(|witness| {
            witness.decision.verdict != Verdict::No && !matches!(witness.decision.ground, Ground::Rule(..))
        }))
    }

    /// The decision on its plain request or, if that is refused, on any other that reaches more than a probe's path.
    pub fn reach<'s>(&self, pods: &Pods<'s>, trust: &TrustDomains, port: u16) -> Decision<'s> {
        let plain = pods.decide(&self.request(trust, port), None);
        if plain.verdict != Verdict::No {
            return plain;
        }
        let rules = pods.policies().flat_map(|policy| (0..policy.rules.len()).map(move |index| (policy, index)));
        let witnesses = rules.filter_map(|(policy, index)| self.witness_by(pods, port, policy, index));
        match best(witnesses.chain(self.unguarded_witness(pods, trust, port))).filter(|witness| !witness.is_probe()) {
            Some(witness) => {
                let example = witness.flags(self).join(" ");
                witness.decision.depending_on(&format!("the request; this one gets in: {example}"))
            }
            None => plain,
        }
    }

    /// For each operation of `rule`, a request for each path that it names. Where it names no method or path, a
    /// harmless and a harmful one are tried, since a DENY or a negation may cover only one of them.
    fn requests_for(&self, rule: &Rule, plain: &Request) -> Vec<Request> {
        let none = [Vec::new()];
        let mut requests = Vec::new();
        for operation in if rule.to.is_empty() { &none[..] } else { &rule.to } {
            let wanted = || operation.iter().chain(&rule.when).filter(|clause| !clause.negated);
            for (method, path) in [("GET", "/"), ("POST", "/api/jobs/")] {
                let host = Some(EXAMPLE_HOST.into());
                let mut request = Request { method: method.into(), path: path.into(), host, ..plain.clone() };
                for (clause, pattern) in wanted().filter_map(|clause| Some((clause, clause.values.first()?))) {
                    match &clause.attribute {
                        Attribute::Method if pattern != "*" => request.method = pattern.replace('*', ""),
                        Attribute::Host => request.host = Some(pattern.replace('*', "ray")),
                        // The gateway overwrites this one.
                        Attribute::Header(name) if name == USER_HEADER && self.user.is_some() => {}
                        Attribute::Header(name) => request.set_header(name, pattern.replace('*', "x")),
                        _ => {}
                    }
                }
                let paths = wanted().filter(|clause| clause.attribute == Attribute::Path).flat_map(|c| &c.values);
                let paths: Vec<_> = paths.map(|pattern| example_path(pattern, path)).collect();
                requests.extend(paths.iter().map(|path| Request { path: path.clone(), ..request.clone() }));
                requests.extend(paths.is_empty().then_some(request));
            }
        }
        requests
    }
}

/// The first of the best.
fn best<'s>(witnesses: impl Iterator<Item = Witness<'s>>) -> Option<Witness<'s>> {
    witnesses.min_by_key(|witness| (witness.is_probe(), std::cmp::Reverse(witness.decision.verdict)))
}

/// `preferred` if `pattern` takes it, else any path that it does take.
fn example_path(pattern: &str, preferred: &str) -> String {
    match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
        (_, Some(prefix)) if preferred.starts_with(prefix) => preferred.into(),
        (Some(suffix), _) => format!("/{}", suffix.trim_start_matches('/')),
        (_, Some(prefix)) => format!("{prefix}x"),
        _ => pattern.replace("{**}", "x").replace("{*}", "x"),
    }
}
