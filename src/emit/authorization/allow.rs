//! Writes the rules of the ALLOW policy, and a `Principal` as the sources of a rule.

use std::collections::{BTreeMap, BTreeSet};

use itertools::{Itertools, chain};
use serde_json::{Value, json};

use super::Authorization;
use super::callers::{ByPort, MAX_ACCOUNTS, Sources, needs_principal};
use super::rule::{claim, each, from_accounts, on, rule, user};
use crate::cluster::AssumptionKey;
use crate::config::Principal;
use crate::model::{Caller, Operation};

impl Authorization<'_> {
    pub(super) fn allowed(&self) -> Vec<Value> {
        let ByPort { everywhere, further } = ByPort::of(self.protected.grants.iter().filter(|it| it.is_whole()), None);
        let mut rules = Vec::new();
        for (ports, sources) in chain([(BTreeSet::new(), everywhere)], further) {
            rules.extend(self.for_sources(&sources, on(&ports)));
        }
        rules.extend(self.by_role());
        rules
    }

    fn for_sources(&self, Sources { principals, blocks }: &Sources, operation: Value) -> Vec<Value> {
        let operations = [operation];
        // Pods often share the load balancer's range. A pod of the mesh, even the gateway, must not be admitted by it.
        let plaintext = json!({"key": "source.principal", "notValues": ["*"]});
        let by_address = (!blocks.is_empty()).then(|| rule(&[json!({"ipBlocks": blocks})], &operations, &[plaintext]));
        chain(self.for_principals(principals, &operations), by_address).collect()
    }

    /// Returns the rules for users, for groups, and for the accounts that may make only some requests.
    fn by_role(&self) -> Vec<Value> {
        // Whether a grant only reads, and its path.
        type Limit<'g> = (bool, Option<&'g str>);
        let operation = |(only_reads, path): Limit, ports: &BTreeSet<u16>| {
            let Operation { methods, paths } =
                if only_reads { Operation::reading("") } else { path.map(Operation::below).unwrap_or_default() };
            json!({"ports": each(ports), "methods": methods, "paths": paths})
        };
        let limited = || {
            self.protected.grants.iter().filter_map(|it| Some((it, (it.only_reads(), it.path.as_deref()), it.port?)))
        };
        let by_name = |name_of: fn(&Caller) -> Option<&str>| {
            let mut ports: BTreeMap<(Limit, &str), BTreeSet<u16>> = BTreeMap::new();
            for (name, limit, port) in
                limited().filter_map(|(it, limit, port)| Some((name_of(&it.caller)?, limit, port)))
            {
                ports.entry((limit, name)).or_default().insert(port);
            }
            let alike = ports.into_iter().map(|((limit, name), ports)| ((limit, ports), name)).into_group_map();
            alike.into_iter().sorted().map(|((limit, ports), names)| (names, operation(limit, &ports)))
        };
        let users = by_name(Caller::user).map(|(names, operation)| self.for_users(&names, operation));
        let groups = by_name(Caller::group).filter_map(|(names, operation)| self.for_groups(&names, operation));
        let accounts = limited().filter(|(it, ..)| !it.is_whole()).map(|(it, limit, port)| ((limit, port), &it.caller));
        let accounts = accounts.into_group_map().into_iter().sorted_by_key(|(key, _)| *key);
        let accounts = accounts.flat_map(|((limit, port), callers)| {
            self.for_sources(&Sources::of(callers.into_iter(), None), operation(limit, &[port].into()))
        });
        chain!(users, groups, accounts).collect()
    }

    /// Returns the rule that admits the groups `names` through the gateway, or `None` if no issuer is known. It names
    /// the issuer, since another RequestAuthentication on the pods may accept another issuer's tokens.
    fn for_groups(&self, names: &[&str], operation: Value) -> Option<Value> {
        let installation = self.input.installation;
        let issuer = claim("iss", "values", &[installation.get(AssumptionKey::Issuer)?])?;
        let groups = claim(installation.groups_claim(), "values", names)?;
        Some(rule(&[from_accounts([&installation.gateway])], &[operation], &[issuer, groups]))
    }

    /// Returns a rule that admits a profile's owner and contributors, as Kubeflow's own policy does, on the ports to
    /// which Kubeflow's gateway has a route.
    pub(super) fn for_members(&self, names: &[&str]) -> Option<Value> {
        let routed = self.protected.grants.iter().filter(|grant| grant.caller == Caller::KubeflowGateway);
        let ports = each(&routed.filter_map(|grant| grant.port).collect());
        let users = names.iter().map(|name| self.input.installation.user(name)).unique().collect_vec();
        (!users.is_empty())
            .then(|| self.for_users(&users.iter().map(String::as_str).collect_vec(), json!({"ports": ports})))
    }

    fn for_users(&self, names: &[&str], operation: Value) -> Value {
        let installation = self.input.installation;
        rule(&[from_accounts([&installation.gateway])], &[operation], &[user(installation, "values", names)])
    }

    /// Returns a rule with one source for each form of identity, since Istio ANDs the fields of a source and forbids
    /// mixing the forms. Returns `None` if the rule would have no source, and so match everyone.
    pub(super) fn for_principals(&self, principals: &[Principal], operations: &[Value]) -> Option<Value> {
        let (installation, namespace) = (self.input.installation, self.namespace());
        let is_exact = |name| needs_principal(installation.istio, name).is_none();
        let (mut accounts, mut named, mut namespaces) = (Vec::new(), Vec::new(), Vec::new());
        for principal in principals {
            match principal {
                Principal::OwnAccount(name) if is_exact(name) => accounts.push(name.clone()),
                Principal::OwnNamespace => namespaces.extend(namespace),
                // ztunnel would match a principal only in the trust domain that it spells out.
                Principal::Account(it) if self.input.has_ztunnel(namespace) && is_exact(&it.name) => {
                    accounts.push(it.to_string());
                }
                other => named.extend(other.spelled(namespace)),
            }
        }
        let gateway =
            installation.login_gateway().filter(|it| principals.iter().any(|wide| wide.covers(it, namespace)));
        let named = (!named.is_empty())
            .then(|| json!({"principals": named, "notPrincipals": gateway.map(|it| [it.principal()])}));
        let accounts = accounts.chunks(MAX_ACCOUNTS).map(|names| json!({"serviceAccounts": names}));
        let sources =
            accounts.chain(named).chain(namespaces.first().map(|own| json!({"namespaces": [own]}))).collect_vec();
        (!sources.is_empty()).then(|| rule(&sources, operations, &[]))
    }
}
