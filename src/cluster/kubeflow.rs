//! Models the profiles and the AuthorizationPolicies that Kubeflow has before any manifest is applied.

use serde_json::{Value, json};

use super::{AssumptionKey, Installation};
use crate::config::{Account, EDITOR};
use crate::istio::{Action, Attribute, Author, Clause, Policy, Rule};
use crate::k8s::Object;
use crate::k8s::addons::Profile;
use crate::k8s::security::AuthorizationPolicy;

/// The gateway sets this header to the groups of the user who logged in.
pub const GROUPS_HEADER: &str = "kubeflow-groups";
/// raygate's route passes a user's token to the pod's proxy in this header. The proxy verifies the token, reads the
/// groups and removes the header. If it read `Authorization`, it would refuse every other value, even Ray's own token.
pub const TOKEN_HEADER: &str = "x-raygate-token";
/// The notebook controller requests this path to learn whether a pod is idle.
pub const KERNELS_PATH: &str = "*/api/kernels";
/// A profile opens these paths to anyone, for Knative's probes.
pub const OPEN_PATHS: [&str; 3] = ["/healthz", "/metrics", "/wait-for-drain"];

pub const GATEWAY: &str = "kubeflow/kubeflow-gateway";

const DENY_ALL: &str = "global-deny-all";
const OWNER_ACCESS: &str = "ns-owner-access-istio";
const WAYPOINT_ACCESS: &str = "waypoint-l4-access";

/// Returns the account that a profile's policy trusts to set the user header, as it trusts the gateway.
pub fn pipelines_ui() -> Account {
    Account::new("kubeflow", "ml-pipeline-ui")
}

fn policy(namespace: &str, name: &str, rules: &Value) -> Value {
    let metadata = json!({"name": name, "namespace": namespace});
    let (version, kind) = ("security.istio.io/v1", "AuthorizationPolicy");
    json!({"apiVersion": version, "kind": kind, "metadata": metadata, "spec": {"rules": rules}})
}

/// Returns Kubeflow's `global-deny-all`, which refuses every call in the mesh that no other policy allows.
pub fn mesh_policy(root_namespace: &str) -> Value {
    policy(root_namespace, DENY_ALL, &json!([]))
}

/// Returns the policies that Kubeflow gives a profile. If the profile has a waypoint, the rules are attached to the
/// waypoint, and the pods admit only the waypoint.
pub fn profile_policies(installation: &Installation, namespace: &str, owner: &str) -> Vec<Value> {
    let from = |accounts: &[Account]| {
        let principals: Value = accounts.iter().map(Account::principal).collect();
        json!([{"source": {"principals": principals}}])
    };
    let rules = json!([
        {
            "from": from(&[installation.gateway.clone(), pipelines_ui()]),
            "when": [{"key": format!("request.headers[{}]", installation.user_header()), "values": [installation.user(owner)]}],
        },
        {"from": [{"source": {"namespaces": [namespace]}}]},
        {"to": [{"operation": {"paths": OPEN_PATHS}}]},
        {
            "from": from(&[Account::new("kubeflow", "notebook-controller-service-account")]),
            "to": [{"operation": {"methods": ["GET"], "paths": [KERNELS_PATH]}}],
        },
    ]);
    let mut access = policy(namespace, OWNER_ACCESS, &rules);
    let Some(name) = installation.get(AssumptionKey::Waypoint) else { return vec![access] };
    access["spec"]["targetRefs"] = json!([{"group": "gateway.networking.k8s.io", "kind": "Gateway", "name": name}]);
    vec![access, policy(namespace, WAYPOINT_ACCESS, &json!([{"from": from(&[Account::new(namespace, name)])}]))]
}

/// Rewrites the JWT claims in a rule that raygate wrote for Kubeflow's users as conditions on the user's groups. It
/// drops the condition on the issuer, which only an ALLOW has, so the rule can only admit more.
pub fn read_groups(rule: &mut Rule, installation: &Installation) {
    if !rule.when.iter().any(|it| matches!(it.attribute, Attribute::Jwt(_))) {
        return;
    }
    let trusted = [installation.gateway.principal(), pipelines_ui().principal()];
    let is_trusted = |it: &Clause| {
        it.attribute == Attribute::Principal && !it.negated && it.values.iter().all(|value| trusted.contains(value))
    };
    if rule.from.is_empty() || !rule.from.iter().all(|source| source.iter().any(is_trusted)) {
        return;
    }
    rule.when.retain(|it| it.negated || !matches!(&it.attribute, Attribute::Jwt(Some(key)) if key.ends_with("[iss]")));
    for clause in rule.when.iter_mut().filter(|it| !it.values.iter().any(|value| value.contains('*'))) {
        if matches!(&clause.attribute, Attribute::Jwt(Some(key)) if key.starts_with("request.auth.claims[")) {
            clause.attribute = Attribute::Group;
        }
    }
}

/// Whether a policy of the input is one that Kubeflow makes: one of the three standing policies, or a contributor's.
pub fn is_own(policy: &Object) -> bool {
    [DENY_ALL, OWNER_ACCESS, WAYPOINT_ACCESS].contains(&policy.name())
        || policy.annotation("user").and(policy.annotation("role")).is_some()
}

/// Returns the profile and its owner, if `object` is a Profile, its Namespace or its own policy.
pub fn owner<'a>(object: &Object<'a>) -> Option<(&'a str, String)> {
    if let Some(profile) = object.typed::<Profile>() {
        return (!profile.owner.name.is_empty()).then(|| (object.name(), profile.owner.name.to_string()));
    }
    if is_profile(object) {
        return Some((object.name(), object.annotation("owner")?.into()));
    }
    if object.name() != OWNER_ACCESS {
        return None;
    }
    let namespace = object.namespace()?;
    let policy = object.read::<AuthorizationPolicy>();
    let user = policy.rules.iter().flat_map(|rule| &rule.when).find(|when| when.key.starts_with("request.headers["))?;
    Some((namespace, user.values.first()?.to_string()))
}

/// Returns the users whom a contributor's policy admits to the whole profile through the gateway.
pub fn contributors<'p>(policy: &'p Policy, installation: &Installation) -> impl Iterator<Item = &'p str> + use<'p> {
    let is_whole = policy.author == Author::Kubeflow
        && policy.subject.name != OWNER_ACCESS
        && policy.enforces(Action::Allow)
        && policy.selector.is_empty()
        && policy.targets.is_empty();
    let (user, gateway) = (Attribute::Header(installation.user_header().into()), installation.gateway.principal());
    let is_gateway = move |source: &Vec<Clause>| {
        source.iter().all(|it| it.attribute == Attribute::Principal && !it.negated && it.values.contains(&gateway))
    };
    let rules = policy
        .rules
        .iter()
        .filter(move |it| is_whole && it.to.is_empty() && (it.from.is_empty() || it.from.iter().any(&is_gateway)));
    let named = rules.filter_map(move |rule| match &rule.when[..] {
        [only] if only.attribute == user && !only.negated => Some(&only.values),
        _ => None,
    });
    named.flatten().map(String::as_str).filter(|name| !name.contains('*'))
}

/// Returns the profile that `object` shows to exist, whether or not it shows the owner.
pub fn profile<'a>(object: &Object<'a>) -> Option<&'a str> {
    if object.is_a::<Profile>() || is_profile(object) {
        return Some(object.name());
    }
    let is_policy = object.is_a::<AuthorizationPolicy>() && object.name() != DENY_ALL;
    let is_editor = object.is("", "ServiceAccount") && object.name() == EDITOR;
    if is_editor || (is_policy && is_own(object)) { object.namespace() } else { None }
}

/// Whether `object` is the Namespace of a profile.
pub fn is_profile(object: &Object) -> bool {
    object.is("", "Namespace") && object.label("app.kubernetes.io/part-of") == Some("kubeflow-profile")
}
