//! Envoy's RBAC filter, from its API's documentation. It shares nothing with the evaluator, knows nothing of Istio,
//! and panics on a matcher that it does not know.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::net::IpAddr;

use regex::Regex;
use serde_json::Value;

#[derive(Clone, Debug)]
pub struct Probe {
    /// The URI in the peer's certificate.
    pub peer: Option<String>,
    pub direct_ip: IpAddr,
    pub remote_ip: IpAddr,
    pub destination_ip: IpAddr,
    pub port: u16,
    pub sni: String,
    pub path: String,
    /// The headers include `:method` and `:authority`.
    pub headers: BTreeMap<String, String>,
    /// Whether every metadata matcher, and so every test of a JWT, succeeds.
    pub metadata: bool,
}

pub struct Filter {
    pub config: Value,
    compiled: RefCell<HashMap<String, Regex>>,
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().unwrap().iter()
}

pub fn only_entry(matcher: &Value) -> (&str, &Value) {
    let fields = matcher.as_object().unwrap();
    assert_eq!(fields.len(), 1, "{matcher}");
    fields.iter().map(|(key, value)| (key.as_str(), value)).next().unwrap()
}

/// The matchers below `value` that are no conjunction, disjunction or negation.
pub fn leaves_of<'a>(value: &'a Value, found: &mut Vec<&'a Value>) {
    match only_entry(value) {
        ("andRules" | "orRules" | "andIds" | "orIds", set) => list(only_entry(set).1).for_each(|m| leaves_of(m, found)),
        ("notRule" | "notId", inner) => leaves_of(inner, found),
        _ => found.push(value),
    }
}

impl Filter {
    pub fn new(filter: Value) -> Self {
        Self { config: filter["typedConfig"].clone(), compiled: RefCell::default() }
    }

    pub fn admits(&self, probe: &Probe) -> bool {
        let Some(rules) = self.config.get("rules") else { return true };
        let matched = rules["policies"].as_object().into_iter().flatten().any(|(_, policy)| self.policy(policy, probe));
        match rules["action"].as_str().unwrap_or("ALLOW") {
            "ALLOW" => matched,
            "DENY" => !matched,
            "LOG" => true,
            other => panic!("action {other}"),
        }
    }

    /// Returns the enforced policies and the shadow policies, each with its name.
    pub fn policies(&self) -> impl Iterator<Item = (&String, &Value)> {
        ["rules", "shadowRules"].into_iter().filter_map(|key| self.config[key]["policies"].as_object()).flatten()
    }

    pub fn rule_matches(&self, name: &str, probe: &Probe) -> bool {
        self.policies().any(|(own, policy)| own == name && self.policy(policy, probe))
    }

    pub fn reads_metadata(&self, name: &str) -> bool {
        self.leaf_matchers(Some(name)).iter().any(|leaf| leaf.get("metadata").is_some())
    }

    pub fn leaf_matchers(&self, name: Option<&str>) -> Vec<&Value> {
        let mut found = Vec::new();
        for (_, policy) in self.policies().filter(|(own, _)| name.is_none_or(|name| *own == name)) {
            list(&policy["permissions"]).chain(list(&policy["principals"])).for_each(|m| leaves_of(m, &mut found));
        }
        found
    }

    /// For each simple matcher of a policy, its result on each probe.
    pub fn leaves(&self, name: &str, probes: &[Probe]) -> Vec<Vec<bool>> {
        let leaves = self.leaf_matchers(Some(name)).into_iter().filter(|leaf| leaf.get("any").is_none());
        leaves.map(|leaf| probes.iter().map(|probe| self.matches(leaf, probe)).collect()).collect()
    }

    fn policy(&self, policy: &Value, probe: &Probe) -> bool {
        ["permissions", "principals"].iter().all(|key| list(&policy[key]).any(|matcher| self.matches(matcher, probe)))
    }

    fn matches(&self, matcher: &Value, probe: &Probe) -> bool {
        match only_entry(matcher) {
            ("any", _) => true,
            ("andRules" | "andIds", set) => list(only_entry(set).1).all(|inner| self.matches(inner, probe)),
            ("orRules" | "orIds", set) => list(only_entry(set).1).any(|inner| self.matches(inner, probe)),
            ("notRule" | "notId", inner) => !self.matches(inner, probe),
            ("authenticated", peer) => probe.peer.as_ref().is_some_and(|uri| self.string(&peer["principalName"], uri)),
            // A waypoint has ended mTLS before it reads the request, and keeps the peer here.
            ("filterState", state) if state["key"] == "io.istio.peer_principal" => {
                probe.peer.as_ref().is_some_and(|uri| self.string(&state["stringMatch"], uri))
            }
            ("directRemoteIp", range) => in_range(range, probe.direct_ip),
            ("remoteIp", range) => in_range(range, probe.remote_ip),
            ("destinationIp", range) => in_range(range, probe.destination_ip),
            ("destinationPort", port) => *port == probe.port,
            ("requestedServerName", name) => self.string(name, &probe.sni),
            ("urlPath", path) => self.string(&path["path"], probe.path.split('?').next().unwrap()),
            ("uriTemplate", template) => {
                let pattern = regex::escape(template["typedConfig"]["pathTemplate"].as_str().unwrap());
                self.regex(
                    &pattern.replace(r"\*\*", ".{0,}").replace(r"\*", "[^/]+"),
                    probe.path.split('?').next().unwrap(),
                )
            }
            ("header", header) => probe
                .headers
                .get(&header["name"].as_str().unwrap().to_lowercase())
                .is_some_and(|sent| header["presentMatch"] == true || self.string(&header["stringMatch"], sent)),
            ("metadata", _) => probe.metadata,
            (other, _) => panic!("matcher {other}"),
        }
    }

    fn string(&self, matcher: &Value, text: &str) -> bool {
        let fold = |text: &str| if matcher["ignoreCase"] == true { text.to_lowercase() } else { text.to_owned() };
        let (kind, pattern) = matcher.as_object().unwrap().iter().find(|(key, _)| *key != "ignoreCase").unwrap();
        match (kind.as_str(), pattern.as_str().map(fold), fold(text)) {
            ("exact", Some(pattern), text) => text == pattern,
            ("prefix", Some(pattern), text) => text.starts_with(&pattern),
            ("suffix", Some(pattern), text) => text.ends_with(&pattern),
            ("safeRegex", ..) => self.regex(pattern["regex"].as_str().unwrap(), text),
            (other, ..) => panic!("string matcher {other}"),
        }
    }

    fn regex(&self, pattern: &str, text: &str) -> bool {
        let mut compiled = self.compiled.borrow_mut();
        compiled
            .entry(pattern.into())
            .or_insert_with(|| Regex::new(&format!("^(?:{pattern})$")).unwrap())
            .is_match(text)
    }
}

fn in_range(range: &Value, address: IpAddr) -> bool {
    let (IpAddr::V4(address), Ok(IpAddr::V4(base))) = (address, range["addressPrefix"].as_str().unwrap().parse())
    else {
        panic!("{range}")
    };
    let shift = 32 - range["prefixLen"].as_u64().unwrap();
    u64::from(address.to_bits()) >> shift == u64::from(base.to_bits()) >> shift
}
