//! Tests the evaluator against the Envoy filters that Istio's own tests record for their policies.
#![allow(clippy::pedantic, clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod envoy;
mod grid;

use std::path::{Path, PathBuf};

use envoy::{Filter, Probe};
use serde_json::Value;

use super::matching::{Matcher, Truth};
use super::*;
use crate::krm::{Item, stream};

struct Case {
    name: String,
    http: bool,
    policies: Vec<Policy>,
    filters: Vec<Filter>,
    trust: TrustDomains,
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// Puts the cases' made-up methods in upper case, where the releases of Istio that ignore a method's case agree with
/// those that do not. `is_method` is true if `value` lies within a list or a matcher of methods.
fn with_real_methods(mut value: Value, is_method: bool) -> Value {
    let is_matcher = value["name"] == ":method";
    match &mut value {
        Value::String(text) if is_method => text.make_ascii_uppercase(),
        Value::Array(items) => items.iter_mut().for_each(|it| *it = with_real_methods(it.take(), is_method)),
        Value::Object(fields) => fields.iter_mut().for_each(|(key, it)| {
            let is_method = is_method || ["methods", "notMethods"].contains(&&**key) || (is_matcher && key != "name");
            *it = with_real_methods(it.take(), is_method);
        }),
        _ => {}
    }
    value
}

fn cases() -> Vec<Case> {
    let root =
        std::env::var_os("RAYGATE_TEST_DATA").expect("set RAYGATE_TEST_DATA: see docs/contributing/development.md");
    let mut cases = Vec::new();
    for protocol in ["http", "tcp"] {
        let paths = files(&Path::new(&root).join("istio-authz").join(protocol));
        let name = |path: &PathBuf| path.file_name().unwrap().to_str().unwrap().to_owned();
        for input in &paths {
            let Some(stem) = name(input).strip_suffix("-in.yaml").map(String::from) else { continue };
            let items = stream::read(
                &stream::cleaned(&std::fs::read_to_string(input).unwrap().into()),
                stream::From::Tool,
                &mut crate::yaml::Reader::default(),
            )
            .unwrap();
            let items: Vec<_> =
                items.iter().map(|it| Item::new(with_real_methods(it.value().into(), false).into())).collect();
            let outputs = paths.iter().filter(|path| name(path).starts_with(&format!("{stem}-out")));
            let read = |path| serde_yaml::from_str::<Value>(&std::fs::read_to_string(path).unwrap()).unwrap();
            // The meshes that Istio's builder_test.go gives these cases.
            let domains: &[&str] = match stem.as_str() {
                "simple-policy-td-aliases" => &["td1", "cluster.local"],
                "simple-policy-multiple-td-aliases" => &["td1", "cluster.local", "some-td"],
                "simple-policy-principal-with-wildcard" => &["td1", "foobar"],
                "td-aliases-source-principal" => &["new-td", "old-td", "some-trustdomain"],
                _ => &[],
            };
            cases.push(Case {
                name: format!("{protocol}/{stem}"),
                http: protocol == "http",
                policies: items.iter().flat_map(Item::resources).map(|it| Policy::read(&it.into())).collect(),
                filters: outputs.map(|path| Filter::new(with_real_methods(read(path), false))).collect(),
                trust: TrustDomains::new(&domains.iter().map(|domain| domain.to_string()).collect::<Vec<_>>()),
            });
        }
    }
    cases
}

/// All of a probe but its JWT and filter metadata, which the evaluator never knows.
fn request(probe: &Probe) -> Request {
    let mut request = Request {
        ip: Some(probe.direct_ip),
        remote_ip: Some(probe.remote_ip),
        destination_ip: Some(probe.destination_ip),
        sni: Some(probe.sni.clone()),
        path: probe.path.clone(),
        ..Request::new(probe.peer.as_ref().map(|peer| peer.strip_prefix("spiffe://").unwrap().into()), probe.port)
    };
    probe.headers.iter().for_each(|(name, value)| request.set_header(name, value.clone()));
    request
}

impl Case {
    fn matcher<'a>(&'a self, policy: &Policy, request: &'a Request) -> Matcher<'a> {
        Matcher {
            in_ztunnel: false,
            request,
            http: self.http,
            trust: &self.trust,
            namespace: "foo",
            allows: policy.action == Action::Allow,
        }
    }
}

#[test]
#[ignore = "needs RAYGATE_TEST_DATA"]
fn decisions_and_rules_agree_with_istios_filters() {
    let (mut policies, mut rules, mut verdicts, mut matched) = (0, 0, [0; 3], 0);
    let cases = cases();
    for case in &cases {
        assert!(!case.filters.is_empty() && case.policies.iter().all(|p| p.flaws.is_empty()), "{}", case.name);
        policies += case.policies.len();
        rules += case.policies.iter().map(|policy| policy.rules.len()).sum::<usize>();
        let sidecar = Authorizer {
            kind: crate::istio::ProxyKind::Sidecar,
            namespace: "foo",
            trust: &case.trust,
            policies: case.policies.iter().collect(),
            peers: vec![],
        };
        for probe in grid::probes(&case.filters, case.http, 1500) {
            let request = request(&probe);
            let verdict = sidecar.decide(&request, if case.http { Protocol::Http } else { Protocol::Tcp }).verdict;
            let admitted = case.filters.iter().all(|filter| filter.admits(&probe));
            assert_ne!(verdict, if admitted { Verdict::No } else { Verdict::Yes }, "{}: {probe:?}", case.name);
            verdicts[verdict as usize] += 1;

            // Rule by rule too: one broad rule can hide the others, and AUDIT and dry runs never decide.
            for policy in &case.policies {
                for (index, rule) in policy.rules.iter().enumerate() {
                    let name = format!("ns[foo]-policy[{}]-rule[{index}]", policy.subject.name);
                    let theirs = case.filters.iter().any(|filter| filter.rule_matches(&name, &probe));
                    match case.matcher(policy, &request).rule(rule) {
                        Truth::Depends(_) => assert!(case.filters.iter().any(|f| f.reads_metadata(&name)), "{name}"),
                        ours => assert_eq!(ours, theirs.into(), "{} {name}: {probe:?}", case.name),
                    }
                    matched += usize::from(theirs);
                }
            }
        }
    }
    let [no, conditional, yes] = verdicts;
    println!(
        "{} cases, {policies} policies, {rules} rules: {yes} yes, {no} no, {conditional} conditional; {matched} rule \
         matches",
        cases.len()
    );
    assert!(cases.len() >= 22 && yes > 10_000 && no > 10_000 && conditional < yes / 10);
}

/// Istio's fullest rules negate `*` and so match nothing, which is why this test compares each value on its own.
#[test]
#[ignore = "needs RAYGATE_TEST_DATA"]
fn each_value_means_what_one_of_istios_matchers_means() {
    let (mut compared, mut undecidable) = (0, 0);
    for case in cases() {
        let probes = grid::probes(&case.filters, case.http, 1000);
        let requests: Vec<_> = probes.iter().map(request).collect();
        for policy in &case.policies {
            for (index, rule) in policy.rules.iter().enumerate() {
                let name = format!("ns[foo]-policy[{}]-rule[{index}]", policy.subject.name);
                let leaves: Vec<_> = case.filters.iter().flat_map(|filter| filter.leaves(&name, &probes)).collect();
                let kept =
                    rule.clauses().filter(|clause| !leaves.is_empty() && (case.http || !clause.attribute.needs_http()));
                for (clause, value) in kept.flat_map(|clause| clause.values.iter().map(move |value| (clause, value))) {
                    if matches!(clause.attribute, Attribute::Jwt(_) | Attribute::Metadata(_)) {
                        undecidable += 1;
                        continue;
                    }
                    let alone = Clause { negated: false, values: vec![value.clone()], ..clause.clone() };
                    let alone = Rule { when: vec![alone], ..Rule::default() };
                    let ours: Vec<_> =
                        requests.iter().map(|r| case.matcher(policy, r).rule(&alone) == Truth::Yes).collect();
                    // With aliases Istio writes several matchers for one value, so it is the union of those within it.
                    let within = leaves.iter().filter(|leaf| leaf.iter().zip(&ours).all(|(leaf, ours)| leaf <= ours));
                    let union: Vec<_> = (0..ours.len()).map(|at| within.clone().any(|leaf| leaf[at])).collect();
                    assert!(
                        ours.contains(&true) && ours == union,
                        "{} {name}: {:?} {value}",
                        case.name,
                        clause.attribute
                    );
                    compared += 1;
                }
            }
        }
    }
    println!("{compared} values compared; {undecidable} of JWTs and filter metadata left undecided");
    assert!(compared > 250);
}
