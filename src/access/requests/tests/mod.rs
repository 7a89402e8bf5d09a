//! Tests the sets against the evaluator of single requests, which shares no matching code with them.

pub mod world;

use fastrand::Rng;
use serde_json::{Value, json};
use world::Case;

use super::{Admission, Dimension, Requests, Set, Solver, Space, TooComplex};
use crate::istio::{Authorizer, Protocol, Request, TrustDomains, Verdict};

pub fn trust() -> TrustDomains {
    TrustDomains::new(&["td".into(), "old".into()])
}

impl Case {
    fn sidecar<'a>(&'a self, trust: &'a TrustDomains) -> Authorizer<'a> {
        Authorizer {
            kind: crate::istio::ProxyKind::Sidecar,
            namespace: "a",
            trust,
            policies: self.policies.iter().collect(),
            peers: self.peers.iter().collect(),
        }
    }

    fn admitted(&self) -> Requests {
        let trust = trust();
        Admission::of(&self.sidecar(&trust), &self.protocols).admitted()
    }

    fn verdict(&self, request: &Request) -> Verdict {
        let protocol = self.protocols.iter().find(|(port, _)| *port == request.port).map_or(Protocol::Http, |p| p.1);
        self.sidecar(&trust()).decide(request, protocol).verdict
    }

    /// Returns `request` with a remote address that its port can carry, since TCP carries no address of an earlier hop.
    fn sendable(&self, request: Request) -> Request {
        let http = self.protocols.iter().all(|&(port, protocol)| port != request.port || protocol == Protocol::Http);
        Request { remote_ip: if http { request.remote_ip.or(request.ip) } else { request.ip }, ..request }
    }
}

/// The set that holds this request alone.
fn only(request: &Request) -> Requests {
    let identity = request.principal.as_ref().map_or_else(Requests::plaintext, |principal| {
        let parts: Vec<_> = principal.split('/').collect();
        let domain = Requests::from_domain(usize::from(parts[0] == "old"));
        domain & Requests::is(Dimension::Namespace, parts[2]) & Requests::is(Dimension::Account, parts[4])
    });
    let header = |name: &str| {
        let dimension = Dimension::Header(name.into());
        request.headers.get(name).map_or(!Requests::present(dimension.clone()), |value| Requests::is(dimension, value))
    };
    Requests::all([
        identity,
        Requests::port(request.port),
        Requests::is(Dimension::Method, &request.method),
        Requests::is(Dimension::Path, &request.path),
        Requests::is(Dimension::Host, request.host.as_ref().unwrap()),
        Requests::is(Dimension::Sni, request.sni.as_ref().unwrap()),
        Requests::within(Dimension::SourceIp, request.ip.unwrap().into()),
        Requests::within(Dimension::RemoteIp, request.remote_ip.unwrap().into()),
        Requests::within(Dimension::DestinationIp, request.destination_ip.unwrap().into()),
        header("one"),
        header("two"),
    ])
}

pub fn cases() -> u64 {
    std::env::var("RAYGATE_CASES").map_or(100, |count| count.parse().unwrap())
}

#[test]
fn a_request_is_in_the_set_exactly_if_the_evaluator_admits_it() {
    let (mut solver, mut counts) = (Solver::default(), [0; 3]);
    for seed in 0..cases() {
        let mut random = Rng::with_seed(seed);
        let unseen = seed % 4 == 0;
        let case = Case::random(&mut random, unseen);
        let requests: Vec<_> = (0..40).map(|_| case.sendable(world::request(&mut random))).collect();
        let (admitted, singles) = (case.admitted(), requests.iter().map(only).collect::<Vec<_>>());
        let compare = |space: &mut Space| {
            let admitted = space.set(&admitted);

            for (request, single) in requests.iter().zip(&singles) {
                let single = space.set(single);
                // The request gives its addresses, so only what it leaves open may make it uncertain.
                let refused = space.minus(single, admitted);
                let spared = space.minus(Set::EVERY, refused);
                let by_set = match space.and(single, admitted) {
                    Set::NONE => Verdict::No,
                    _ if space.certain(spared) == Set::EVERY => Verdict::Yes,
                    _ => Verdict::Conditional,
                };
                let verdict = case.verdict(request);
                // The evaluator does not notice that two conditions are the same, or contradict each other.
                let agree = by_set == verdict || (unseen && verdict == Verdict::Conditional);
                assert!(agree && !single.is_empty(), "seed {seed}: {by_set}, not {verdict}: {request:?} {}", case.text);
                counts[verdict as usize] += 1;
            }
        };
        solver.solve(&trust(), singles.iter().chain([&admitted]), compare).unwrap();
    }
    assert!(counts.iter().all(|&count| count > cases()), "{counts:?}");
}

/// Here the classes come from the policies alone, so a class that was missed would show as a false "closed".
#[test]
fn each_difference_that_a_search_finds_has_a_witness_and_each_witness_is_real() {
    let (mut solver, mut witnesses) = (Solver::default(), 0);
    for seed in 0..cases() {
        let mut random = Rng::with_seed(seed);
        let one = Case::random(&mut random, false);
        let other = Case { protocols: one.protocols.clone(), ..Case::random(&mut random, false) };
        let world: Vec<_> = (0..300).map(|_| one.sendable(world::request(&mut random))).collect();
        let formulas = [one.admitted(), other.admitted()];
        let verdicts = |request: &Request| [&one, &other].map(|case| case.verdict(request) == Verdict::Yes);
        let found: Vec<_> = world.iter().map(verdicts).collect();
        let compare = |space: &mut Space| {
            for wanted in [[true, true], [true, false], [false, true], [false, false]] {
                let mut set = Set::EVERY;
                for (formula, inside) in formulas.iter().zip(wanted) {
                    let admitted = space.set(formula);
                    set = if inside { space.and(set, admitted) } else { space.minus(set, admitted) };
                }
                let context = format!("seed {seed}, {wanted:?}: {} {}", one.text, other.text);
                assert!(!set.is_empty() || !found.contains(&wanted), "{context}");
                for dimension in [Dimension::Namespace, Dimension::Account, Dimension::Path, Dimension::Host] {
                    for class in space.classes(set, &dimension) {
                        let part = space.and(set, class.set);
                        let witness = one.sendable(space.witness(part).unwrap());
                        assert_eq!(verdicts(&witness), wanted, "{witness:?} {context}");
                        witnesses += 1;
                    }
                }
            }
        };
        solver.solve(&trust(), &formulas, compare).unwrap();
    }
    assert!(witnesses > 10 * cases(), "{witnesses}");
}

fn allowing(rules: &Value) -> Requests {
    Case::new(&json!([{"spec": {"rules": rules}}]), &json!([]), Vec::new()).admitted()
}

/// For the namespace, the method, the path and a header, a text matches both ends of a pair only in special ways.
#[test]
fn a_witness_may_lie_between_the_patterns() {
    let both = |key: &str, wanted: &[&str], unwanted: &[&str]| {
        let wanted = wanted.iter().map(|value| json!({"key": key, "values": [value]}));
        let formula =
            allowing(&json!([{"when": wanted.chain([json!({"key": key, "notValues": unwanted})]).collect::<Value>()}]));
        let witness = |space: &mut Space| {
            let set = space.set(&formula);
            space.witness(set)
        };
        Solver::default().solve(&trust(), [&formula], witness).unwrap()
    };
    assert_eq!(both("request.headers[h]", &["ab*", "*bc"], &["abc", "abb*"]).unwrap().headers["h"], "abxbc");
    assert_eq!(both("request.headers[h]", &["ab*", "*bc"], &["a*"]), None);
    let principal = both("source.namespace", &["team-*", "*-prod"], &["team-prod"]).unwrap().principal.unwrap();
    assert_eq!(principal, "td/ns/team--prod/sa/default-editor");
    assert_eq!(both("source.namespace", &["Team-*"], &["b"]), None);
}

#[test]
fn what_holds_for_every_address_is_certain_and_a_contradiction_is_impossible() {
    let from = |source: Value| allowing(&json!([{"from": [{"source": source}]}]));
    let formulas = [
        from(json!({"ipBlocks": ["0.0.0.0/1", "128.0.0.0/1"]})),
        from(json!({"ipBlocks": ["10.0.0.0/8"]})),
        from(json!({"ipBlocks": ["10.1.0.0/16"], "notIpBlocks": ["10.0.0.0/8"]})),
        from(json!({"requestPrincipals": ["issuer/a"], "notRequestPrincipals": ["issuer/*"]})),
    ];
    let judge = |space: &mut Space| {
        formulas.each_ref().map(|formula| {
            let set = space.set(formula);
            (space.certain(set), space.possible(set), space.conditions(set).len())
        })
    };
    let (every, none) = (Set::EVERY, Set::NONE);
    let wanted = [(every, every, 1), (none, every, 1), (none, none, 0), (none, none, 0)];
    assert_eq!(Solver::default().solve(&trust(), &formulas, judge), Ok(wanted));
}

#[test]
fn a_formula_that_was_not_declared_fails_the_question() {
    assert_eq!(Solver::default().solve(&trust(), [], |space| space.set(&Requests::port(80))), Err(TooComplex));
}
