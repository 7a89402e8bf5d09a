//! The ALLOW policy. This is where the generic principal is compiled.

use std::collections::{BTreeMap, BTreeSet};

use itertools::{Itertools, chain};
use serde_json::{Value, json};

use super::Authorization;
use super::callers::{ByPort, Callers, MAX_ACCOUNTS, needs_principal};
use super::rule::{each, from_accounts, on, rule, user};
use crate::config::{Account, Principal};
use crate::model::Caller;
use crate::ray::viewer;

impl Authorization<'_> {
    pub(super) fn allowed(&self) -> Vec<Value> {
        let ByPort { everywhere, further } =
            ByPort::of(self.protected.grants.iter().filter(|it| !it.only_reads()), None);
        let mut rules = Vec::new();
        for (ports, Callers { principals, blocks }) in chain([(BTreeSet::new(), everywhere)], further) {
            rules.extend(self.for_principals(&principals, &[on(&ports)]));
            // Pods often share the balancer's range. Those in the mesh, the gateway too, must not pass as it.
            let plaintext = json!({"key": "source.principal", "notValues": ["*"]});
            rules.extend(
                (!blocks.is_empty()).then(|| rule(&[json!({"ipBlocks": blocks})], &[on(&ports)], &[plaintext])),
            );
        }
        rules.extend(self.by_role());
        rules
    }

    /// What users and viewers are allowed.
    fn by_role(&self) -> Vec<Value> {
        let mut ports: BTreeMap<(bool, &str), BTreeSet<u16>> = BTreeMap::new();
        let mut viewers: BTreeMap<u16, Vec<&Caller>> = BTreeMap::new();
        for grant in &self.protected.grants {
            match (&grant.caller, grant.port) {
                (Caller::User(name), Some(port)) => {
                    ports.entry((grant.only_reads(), name)).or_default().insert(port);
                }
                (caller, Some(port)) if grant.only_reads() => viewers.entry(port).or_default().push(caller),
                _ => {}
            }
        }
        let reading = |ports: &_| json!({"ports": each(ports), "methods": viewer::METHODS, "paths": viewer::PATHS});
        let users = ports.into_iter().map(|((only_reads, name), ports)| ((only_reads, ports), name)).into_group_map();
        let users = users.into_iter().sorted().map(|((only_reads, ports), names)| {
            self.for_users(&names, if only_reads { reading(&ports) } else { on(&ports) })
        });
        let viewers = viewers.into_iter().filter_map(|(port, callers)| {
            self.for_principals(&Callers::of(callers.into_iter(), None).principals, &[reading(&[port].into())])
        });
        users.chain(viewers).collect()
    }

    /// What Kubeflow's own policy allows a profile's owner, on the ports that its gateway has a route to.
    pub(super) fn owner(&self, name: &str) -> Value {
        let routed = self.protected.grants.iter().filter(|grant| grant.caller == Caller::KubeflowGateway);
        let ports = each(&routed.filter_map(|grant| grant.port).collect());
        self.for_users(&[&self.input.installation.user(name)], json!({"ports": ports}))
    }

    fn for_users(&self, names: &[&str], operation: Value) -> Value {
        let installation = self.input.installation;
        rule(&[from_accounts([&installation.gateway])], &[operation], &[user(installation, "values", names)])
    }

    /// A rule with one source for each form of identity, since Istio ANDs the fields of a source and forbids mixing
    /// these. Nothing if it would have no source, and so match everyone.
    pub(super) fn for_principals(&self, principals: &[Principal], operations: &[Value]) -> Option<Value> {
        let (installation, namespace) = (self.input.installation, self.namespace());
        let is_exact = |name| needs_principal(installation.istio, name).is_none();
        let (mut accounts, mut named, mut namespaces) = (Vec::new(), Vec::new(), Vec::new());
        for principal in principals {
            match principal {
                Principal::OwnAccount(name) if is_exact(name) => accounts.push(name.clone()),
                Principal::OwnAccount(name) => named.extend(namespace.map(|own| Account::new(own, name).principal())),
                Principal::OwnNamespace => namespaces.extend(namespace),
                // ztunnel would match a principal only in the trust domain that it spells out.
                Principal::Account(it) if self.input.has_ztunnel() && is_exact(&it.name) => {
                    accounts.push(it.to_string());
                }
                Principal::Account(account) => named.push(account.principal()),
                Principal::Within { pattern, .. } | Principal::Spanning(pattern) => named.push(pattern.clone()),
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
