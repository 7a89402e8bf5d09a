//! Grants as AuthorizationPolicies, for whichever of Istio's proxies enforces them.

mod allow;
mod callers;
mod deny;
mod paths;
mod rule;

use callers::{Callers, needs_principal};
use itertools::{Itertools, chain};
pub use paths::OpenPaths;
use serde_json::{Value, json};

use super::{Object, istio_api};
use crate::config::Principal;
use crate::model::{Cap, Input, Protected};

/// Where a policy holds.
pub enum Attachment<'a> {
    Pods,
    /// For all that passes the waypoint of this name.
    Gateway(&'a str),
    /// At the waypoint of each.
    Services(&'a [String]),
}

pub struct Authorization<'a> {
    pub input: &'a Input<'a>,
    pub protected: &'a Protected,
    pub on: Attachment<'a>,
}

impl Authorization<'_> {
    /// For a proxy that reads requests. `owner` is admitted wherever the gateway has a route, and a role still caps them.
    /// `open` is set where Kubeflow's policy opens some paths to anyone.
    pub fn of_requests(&self, owner: Option<&str>, open: Option<&OpenPaths>) -> Vec<Object> {
        let allowed = chain(self.allowed(), owner.map(|name| self.owner(name))).collect();
        self.objects(allowed, self.beyond_reading(), open.map(|open| self.open_paths(open)).unwrap_or_default())
    }

    /// For a proxy that sees only connections. Viewers are denied there by their `caps`, so that they have to pass the
    /// waypoint.
    pub fn of_connections(&self, caps: &[Cap]) -> Vec<Object> {
        self.objects(self.allowed(), self.capped_connections(caps), Vec::new())
    }

    fn objects(&self, allowed: Vec<Value>, capped: Vec<Value>, paths: Vec<Value>) -> Vec<Object> {
        let strict = if self.protected.strict { self.strict() } else { Vec::new() };
        let denied = [("-strict", strict), ("-view", capped), ("-paths", paths)].into_iter();
        let denied = denied.filter(|(_, rules)| !rules.is_empty()).map(|(ending, rules)| (ending, "DENY", rules));
        let target = |group: &str, kind: &str, name: &str| json!({"group": group, "kind": kind, "name": name});
        let (key, chosen) = match self.on {
            Attachment::Pods => ("selector", json!({"matchLabels": self.protected.selector})),
            Attachment::Gateway(name) => ("targetRefs", json!([target("gateway.networking.k8s.io", "Gateway", name)])),
            Attachment::Services(names) => {
                ("targetRefs", names.iter().map(|name| target("", "Service", name)).collect())
            }
        };
        let (api, meta) = (istio_api(self.input, "security"), &self.protected.meta);
        let policy = |(ending, action, rules): (&str, &str, Vec<Value>)| {
            let spec = json!({key: chosen, "action": action, "rules": rules});
            Object::new(&api, "AuthorizationPolicy", &meta.named([&meta.name, ending].concat()), spec)
        };
        chain([("", "ALLOW", allowed)], denied).map(policy).collect()
    }

    fn namespace(&self) -> Option<&str> {
        self.protected.meta.namespace.as_deref()
    }

    /// Why these grants cannot be written while the namespace is unknown. Written all the same, they admit too few.
    pub fn needs_namespace(&self) -> Option<String> {
        if self.namespace().is_some() {
            return None;
        }
        let reason = |principal| match principal {
            Principal::OwnAccount(name) => needs_principal(self.input.installation.istio, &name),
            Principal::OwnNamespace if !self.input.on_kubeflow() => {
                Some("`ns/*/sa/*` must name it in the policy".into())
            }
            _ => None,
        };
        let of_strict = || {
            let callers = self.spared();
            let mut spared = chain([&Callers::default()], callers.further.iter().map(|it| &it.1))
                .map(|it| callers.with(it))
                .collect_vec()
                .into_iter();
            Some(format!("under strict isolation {}", spared.find_map(|it| self.as_accounts(&it).err())?))
        };
        let mut principals = self.protected.grants.iter().filter_map(|grant| grant.caller.principal());
        principals.find_map(reason).or_else(|| self.protected.strict.then(of_strict)?)
    }
}
