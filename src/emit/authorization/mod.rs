//! Writes grants as AuthorizationPolicies, for whichever of Istio's proxies enforces them.

mod allow;
mod callers;
mod class;
mod deny;
mod paths;
mod rule;

use callers::{Sources, needs_principal};
pub use class::{RequestClass, within};
use itertools::{Itertools, chain};
pub use paths::OpenPaths;
pub use rule::claim;
use serde_json::{Value, json};

use super::{Object, istio_api};
use crate::cluster::AssumptionKey;
use crate::cluster::kubeflow::TOKEN_HEADER;
use crate::config::Principal;
use crate::json::compact;
use crate::model::{Grant, Input, ProtectedPods, ViewerLimit};

/// Where a policy holds.
pub enum Attachment<'a> {
    Pods,
    /// The policy holds for all traffic through the waypoint of this name.
    Gateway(&'a str),
    /// The policy holds at the waypoint of each of these Services.
    Services(&'a [String]),
}

pub struct Authorization<'a> {
    pub input: &'a Input<'a>,
    pub protected: &'a ProtectedPods,
    pub on: Attachment<'a>,
}

impl Authorization<'_> {
    /// Returns the policies for a proxy that reads HTTP requests. The profile's `members` are admitted wherever the
    /// gateway has a route, and a role still limits them. `open` is set where Kubeflow's policy opens some paths to
    /// anyone.
    pub fn of_requests(&self, members: &[&str], open: Option<&OpenPaths>) -> Vec<Object> {
        let allowed = chain(self.allowed(), self.for_members(members)).collect();
        let viewers = self.protected.grants.iter().filter(|it| it.only_reads()).map(|it| &it.caller);
        // Strict isolation spares an account on a whole port, where Kubeflow's policy may admit it to every path.
        let is_spared = |it: &&Grant| self.protected.strict && it.path.is_some() && it.caller.principal().is_some();
        let strict = chain(
            self.strict(),
            self.beyond_grants(self.protected.grants.iter().filter(is_spared).map(|it| &it.caller)),
        );
        let denied =
            [strict.collect(), self.beyond_grants(viewers), open.map(|it| self.open_paths(it)).unwrap_or_default()];
        chain(self.authentication(), self.policies(allowed, denied)).collect()
    }

    /// Returns the policies for a proxy that sees only connections. Viewers are denied there by their `caps`, so that
    /// they have to pass the waypoint.
    pub fn of_connections(&self, caps: &[ViewerLimit]) -> Vec<Object> {
        self.policies(self.allowed(), [self.strict(), self.capped_connections(caps), Vec::new()])
    }

    /// Returns the ALLOW policy and a DENY policy for each list in `denied` that has rules. The lists are for strict
    /// isolation, the role `view` and Kubeflow's open paths.
    fn policies(&self, allowed: Vec<Value>, denied: [Vec<Value>; 3]) -> Vec<Object> {
        let denied = ["-strict", "-view", "-paths"].into_iter().zip(denied).filter(|(_, rules)| !rules.is_empty());
        let policy = |(ending, action, rules): (&str, &str, Vec<Value>)| {
            self.new_policy("AuthorizationPolicy", ending, [("action", json!(action)), ("rules", json!(rules))])
        };
        chain([("", "ALLOW", allowed)], denied.map(|(ending, rules)| (ending, "DENY", rules))).map(policy).collect()
    }

    /// Returns the RequestAuthentication for the token that holds a user's groups. The proxy verifies and removes the
    /// token.
    fn authentication(&self) -> Option<Object> {
        let installation = self.input.installation;
        self.protected.grants.iter().find_map(|grant| grant.caller.group())?;
        let rule = compact(json!({
            "issuer": installation.get(AssumptionKey::Issuer)?,
            "jwksUri": installation.get(AssumptionKey::JwksUri),
            "fromHeaders": [{"name": TOKEN_HEADER, "prefix": "Bearer "}],
        }));
        Some(self.new_policy("RequestAuthentication", "", [("jwtRules", json!([rule]))]))
    }

    fn new_policy(&self, kind: &str, ending: &str, fields: impl IntoIterator<Item = (&'static str, Value)>) -> Object {
        let target = |group: &str, kind: &str, name: &str| json!({"group": group, "kind": kind, "name": name});
        let attachment = match self.on {
            Attachment::Pods => ("selector", json!({"matchLabels": self.protected.selector})),
            Attachment::Gateway(name) => ("targetRefs", json!([target("gateway.networking.k8s.io", "Gateway", name)])),
            Attachment::Services(names) => {
                ("targetRefs", names.iter().map(|name| target("", "Service", name)).collect())
            }
        };
        let meta = self.protected.meta.named([&self.protected.meta.name, ending].concat());
        Object::new(&istio_api(self.input, "security"), kind, &meta, chain([attachment], fields).collect())
    }

    fn namespace(&self) -> Option<&str> {
        self.protected.meta.namespace.as_deref()
    }

    /// Returns why the grants cannot be written without the namespace. A policy written anyway admits too few callers.
    pub fn needs_namespace(&self) -> Option<String> {
        if self.namespace().is_some() {
            return None;
        }
        let reason = |principal| match principal {
            Principal::OwnAccount(name) => needs_principal(self.input.installation.istio, &name),
            Principal::OwnNamespace | Principal::OwnPrefix(_) if !self.input.on_kubeflow() => {
                Some("a `*` in an account's name takes the namespace's name in the policy".into())
            }
            _ => None,
        };
        let of_strict = || {
            let callers = self.spared();
            let mut spared = chain([&Sources::default()], callers.further.iter().map(|it| &it.1))
                .map(|it| callers.with(it))
                .collect_vec()
                .into_iter();
            Some(format!("under strict isolation {}", spared.find_map(|it| self.as_accounts(&it).err())?))
        };
        let mut principals = self.protected.grants.iter().filter_map(|grant| grant.caller.principal());
        principals.find_map(reason).or_else(|| self.protected.strict.then(of_strict)?)
    }
}
