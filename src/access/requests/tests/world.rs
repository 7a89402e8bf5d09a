//! Random policies, and a closed world of requests that hit and just miss their values.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::istio::{PeerAuthentication, Policy, Protocol, Request};
use crate::json::{Json, literal};
use crate::krm::Item;

const PRINCIPALS: &[&str] = &[
    "*",
    "cluster.local/ns/a/sa/x",
    "td/ns/b/sa/y",
    "old/ns/team-a/sa/x",
    "foreign/ns/a/sa/x",
    "*/sa/x",
    "*-a/sa/y",
    "*y",
    "*d/ns/b/sa/x",
    "*/ns/b/sa/x.y",
    "td/*",
    "cluster.local/ns/team-*",
    "cluster.local/ns/a/sa/*",
    "td/ns/team-b/sa/x*",
    "td/ns/b/*",
    "td/ns/*/sa/x",
];
const NAMESPACES: &[&str] = &["a", "b", "*", "team-*", "*-a", "*a", "*b", "t*m*b", "sa", "b/sa", "*e*", "team*s*"];
const ACCOUNTS: &[&str] = &["x", "b/y", "team-a/x", "b/x.y", "*"];
const DOMAINS: &[&str] = &["td", "old", "o*", "*d", "foreign", "cluster.local"];
const BLOCKS: &[&str] = &["10.0.0.0/8", "10.1.0.0/16", "10.1.2.3", "0.0.0.0/0", "128.0.0.0/1", "fd00::/8", "::/0"];
const PORTS: &[&str] = &["80", "81", "82", "65535"];
const METHODS: &[&str] = &["GET", "POST", "P*", "*T", "*", "get"];
const HOSTS: &[&str] = &["ray.example.com", "*.Example.com", "RAY.*", "*", "other"];
const PATHS: &[&str] = &[
    "/",
    "*",
    "/a",
    "/a*",
    "/a/*",
    "*/b",
    "*b",
    "/a/b",
    "/a/{*}",
    "/a/{**}",
    "/{**}/b",
    "/{*}/{*}/b",
    "/a?q",
    "/a/../b",
    "/a/.*",
    "/é*",
];
const VALUES: &[&str] = &["*", "ab", "a*", "*b", "*ab", "ab*", "a b", "*é"];

const SOURCE: &[(&str, &str, &[&str])] = &[
    ("principals", "notPrincipals", PRINCIPALS),
    ("principals", "notPrincipals", PRINCIPALS),
    ("namespaces", "notNamespaces", NAMESPACES),
    ("serviceAccounts", "notServiceAccounts", ACCOUNTS),
    ("trustDomains", "notTrustDomains", DOMAINS),
    ("ipBlocks", "notIpBlocks", BLOCKS),
    ("remoteIpBlocks", "notRemoteIpBlocks", BLOCKS),
];
const OPERATION: &[(&str, &str, &[&str])] = &[
    ("ports", "notPorts", PORTS),
    ("methods", "notMethods", METHODS),
    ("hosts", "notHosts", HOSTS),
    ("paths", "notPaths", PATHS),
    ("paths", "notPaths", PATHS),
];
const CONDITIONS: &[(&str, &[&str])] = &[
    ("request.headers[One]", VALUES),
    ("request.headers[one]", VALUES),
    ("request.headers[two]", VALUES),
    ("request.headers[host]", HOSTS),
    ("request.headers[:path]", &["/a", "/a?*", "*b", "*=1"]),
    ("request.headers[:method]", METHODS),
    ("source.namespace", NAMESPACES),
    ("destination.ip", BLOCKS),
    ("destination.port", PORTS),
    ("connection.sni", VALUES),
];
/// No request of the world shows these, so the evaluator can only call them conditional.
const UNSEEN: &[(&str, &[&str])] = &[
    ("request.auth.principal", VALUES),
    ("request.auth.claims[groups]", VALUES),
    ("experimental.envoy.filters.a[b]", VALUES),
];

pub struct Case {
    pub text: Json,
    pub policies: Vec<Policy>,
    pub peers: Vec<PeerAuthentication>,
    pub protocols: Vec<(u16, Protocol)>,
}

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

fn some(random: &mut Rng, least: usize, most: usize, mut make: impl FnMut(&mut Rng) -> Value) -> Value {
    (0..random.usize(least..=most)).map(|_| make(random)).collect()
}

fn part(random: &mut Rng, fields: &[(&str, &str, &[&str])]) -> Value {
    let mut part = json!({});
    for _ in 0..random.usize(1..=2) {
        let (is, is_not, values) = pick(random, fields);
        part[pick(random, &[is, is, is_not])] = some(random, 1, 2, |random| pick(random, values).into());
    }
    part
}

fn rule(random: &mut Rng, unseen: bool) -> Value {
    let condition = |random: &mut Rng| {
        let conditions = if unseen && random.bool() { UNSEEN } else { CONDITIONS };
        let (key, values) = pick(random, conditions);
        let mut condition = part(random, &[("values", "notValues", values)]);
        condition["key"] = key.into();
        condition
    };
    json!({
        "from": some(random, 0, 2, |random| json!({"source": part(random, SOURCE)})),
        "to": some(random, 0, 2, |random| json!({"operation": part(random, OPERATION)})),
        "when": some(random, 0, 1, condition),
    })
}

impl Case {
    /// Makes random policies. If `unseen` is true, verdicts may depend on JWTs, providers and the age of Services.
    pub fn random(random: &mut Rng, unseen: bool) -> Self {
        let policies = some(random, 1, 3, |random| {
            let action = pick(random, &["ALLOW", "ALLOW", "DENY", "DENY", if unseen { "CUSTOM" } else { "AUDIT" }]);
            json!({"spec": {"action": action, "rules": some(random, 1, 2, |random| rule(random, unseen))}})
        });
        let peers = some(random, 0, 2, |random| {
            let mut mode = || json!({"mode": pick(random, &["STRICT", "PERMISSIVE", "DISABLE", "UNSET", "UNSET"])});
            json!({"spec": {"selector": {"matchLabels": {"a": "b"}}, "mtls": mode(), "portLevelMtls": {"80": mode()}}})
        });
        let protocols = [Protocol::Http, Protocol::Tcp, if unseen { Protocol::Contested } else { Protocol::Http }];
        Self::new(&policies, &peers, vec![(81, pick(random, &protocols)), (82, pick(random, &protocols))])
    }

    pub fn new(policies: &Value, peers: &Value, protocols: Vec<(u16, Protocol)>) -> Self {
        let (item, policies, peers) = (Item::new(Json::Null), &policies.into(), &peers.into());
        let each = |list| crate::krm::each(list).map(|value| crate::k8s::Object::from(item.resource().with(value)));
        Self {
            text: literal!([policies, peers, format!("{protocols:?}")]),
            policies: each(policies).map(|it| Policy::read(&it)).collect(),
            peers: each(peers).map(|it| PeerAuthentication::read(&it)).collect(),
            protocols,
        }
    }
}

/// Returns a random request in which everything but a JWT is known, and whose path is already normalized.
pub fn request(random: &mut Rng) -> Request {
    let namespace = pick(random, &["a", "b", "ns", "sa", "team-a", "team-b", "teams", "x-a", "z"]);
    let (domain, account) = (pick(random, &["td", "td", "old"]), pick(random, &["x", "y", "xy", "x.y", "z"]));
    let ips = ["10.1.2.3", "10.1.2.4", "10.2.0.0", "11.0.0.0", "200.0.0.1", "fd00::1", "2001:db8::1"];
    let values = ["", "a", "b", "ab", "aab", "abb", "abxab", "a b", "aé", "z"];
    let paths = [
        "/", "/a", "/ab", "/a/", "/a/b", "/a/c", "/a//b", "/a/c/b", "/b", "//b", "/c/b", "/a?q", "/a?q=1", "/c?/b",
        "/a/.b", "/éb", "/z",
    ];
    let mut request = Request {
        principal: (random.u8(..5) > 0).then(|| format!("{domain}/ns/{namespace}/sa/{account}")),
        ip: pick(random, &ips).parse().ok(),
        remote_ip: pick(random, &ips).parse().ok(),
        destination_ip: pick(random, &ips).parse().ok(),
        sni: Some(pick(random, &values).into()),
        port: pick(random, &[79, 80, 81, 82, 65535]),
        host: Some(
            pick(random, &["ray.example.com", "RAY.Example.com", "a.example.com", "ray.org", "Other", "z"]).into(),
        ),
        method: pick(random, &["GET", "POST", "PUT", "PATCH", "DELETE"]).into(),
        path: pick(random, &paths).into(),
        ..Request::default()
    };
    for name in ["one", "two"] {
        request.headers.extend((random.u8(..4) > 0).then(|| (name.into(), pick(random, &values).into())));
    }
    request
}
