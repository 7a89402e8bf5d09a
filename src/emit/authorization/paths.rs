//! Writes the DENY policy that closes the paths which Kubeflow opens to anyone, except to callers with a grant.
//!
//! On a connection that is not HTTP, Istio drops the paths from a DENY and refuses the whole port. So each rule spares
//! every caller who is admitted to its ports, and the profile's own pods.

use std::collections::{BTreeMap, BTreeSet};

use itertools::{Itertools, chain};
use serde_json::{Value, json};

use super::Authorization;
use super::callers::{ByPort, MAX_ACCOUNTS, needs_principal};
use super::rule::{claim, each, from_accounts, in_mesh, rule, user};
use crate::cluster::kubeflow::OPEN_PATHS;
use crate::config::Principal;
use crate::model::{Caller, Grant, ProtectedPods, is_within};

/// The ports that the DENY policy for Kubeflow's open paths treats unlike the rest.
pub struct OpenPaths {
    /// A GET stays open on these ports, for scrapers.
    pub metrics: BTreeSet<u16>,
    /// These ports are TCP to the sidecar. Kubeflow's rule opens nothing there, and a DENY would refuse the whole port,
    /// also to callers whom another policy admits.
    pub tcp: BTreeSet<u16>,
}

/// Returns the operations that match the open paths on `ports`, except a GET on a port of `metrics`.
fn on(ports: &BTreeSet<u16>, metrics: &BTreeSet<u16>) -> Vec<Value> {
    let (rest, scraped) = (ports - metrics, ports & metrics);
    let rest = (!rest.is_empty()).then(|| json!({"paths": OPEN_PATHS, "ports": each(&rest)}));
    chain(
        rest,
        (!scraped.is_empty()).then(|| json!({"paths": OPEN_PATHS, "ports": each(&scraped), "notMethods": ["GET"]})),
    )
    .collect()
}

/// Returns the operations of [`on`] for every port that is not in `ports`.
fn except(ports: &BTreeSet<u16>, metrics: &BTreeSet<u16>) -> Vec<Value> {
    chain([json!({"paths": OPEN_PATHS, "notPorts": each(&(ports | metrics))})], on(&(metrics - ports), metrics))
        .collect()
}

impl Authorization<'_> {
    /// Returns the DENY rules that close Kubeflow's open paths to callers without a grant.
    pub(super) fn open_paths(&self, open: &OpenPaths) -> Vec<Value> {
        let (installation, ProtectedPods { grants, strict, .. }) = (self.input.installation, self.protected);
        // A grant that is limited to other paths does not spare its caller on the open paths.
        let is_for_them =
            |it: &&Grant| it.path.as_ref().is_none_or(|own| OPEN_PATHS.iter().any(|path| is_within(path, own)));
        let grants = grants.iter().filter(is_for_them).cloned().collect_vec();
        let mut users: BTreeMap<u16, Vec<&Caller>> = BTreeMap::new();
        for grant in grants.iter().filter(|it| !it.only_reads() && it.caller.user().or(it.caller.group()).is_some()) {
            users.entry(grant.port.unwrap_or_default()).or_default().push(&grant.caller);
        }
        // Every logged-in user arrives as the gateway. So if a rule spares the gateway, another must check the user.
        let covers_gateway =
            |grant: &Grant| grant.caller.principal().is_some_and(|it| it.covers(&installation.gateway, None));
        let is_routed = |grant: &Grant| grant.caller == Caller::KubeflowGateway;
        let by_user =
            (*strict && grants.iter().any(is_routed)) || !users.is_empty() || grants.iter().any(covers_gateway);
        let to_users = users.keys().map(|&port| Caller::KubeflowGateway.on(port)).collect_vec();
        let spared =
            ByPort::of(grants.iter().filter(|grant| !is_routed(grant)).chain(&to_users), Some(&installation.gateway));

        // Strict isolation has refused all others already.
        let mut rules = if *strict { Vec::new() } else { self.deny_ungranted(&spared, open) };
        if by_user {
            let (gateway, none) = ([from_accounts([&installation.gateway])], BTreeSet::new());
            rules.push(rule(&gateway, &except(&users.keys().copied().collect(), &none), &[]));
            rules.extend(users.into_iter().map(|(port, callers)| {
                let names = |name_of: fn(&Caller) -> Option<&str>| {
                    callers.iter().filter_map(|it| name_of(it)).unique().collect_vec()
                };
                let other = Some(names(Caller::user))
                    .filter(|it| !it.is_empty())
                    .map(|it| user(installation, "notValues", &it));
                let outside = claim(installation.groups_claim(), "notValues", &names(Caller::group));
                rule(&gateway, &on(&[port].into(), &none), &chain(other, outside).collect_vec())
            }));
        }
        rules
    }

    fn deny_ungranted(&self, spared: &ByPort, OpenPaths { metrics, tcp }: &OpenPaths) -> Vec<Value> {
        let (source, conditions) = self.match_ungranted(&spared.everywhere.principals);
        let mut rules = vec![rule(&[source], &except(&(&spared.named_ports() | tcp), metrics), &conditions)];
        for (ports, callers) in spared.further.iter().filter(|(ports, _)| !ports.is_subset(tcp)) {
            let ((mut source, conditions), operations) =
                (self.match_ungranted(&spared.with(callers)), on(&(ports - tcp), metrics));
            if !callers.blocks.is_empty() {
                // A grant to an address range covers only plaintext. A pod of the mesh in that range still needs a
                // grant.
                rules.push(rule(&[source.clone()], &operations, &[&conditions[..], &[in_mesh()]].concat()));
                source["notIpBlocks"] = json!(callers.blocks);
            }
            rules.push(rule(&[source], &operations, &conditions));
        }
        rules
    }

    /// Matches everyone but `spared` and the namespace's pods. Returns a source, and as conditions the fields that
    /// Istio forbids in that source. The cluster's own accounts are spared without the namespace's name too, so that
    /// Ray runs where that is unknown or an overlay changes it.
    fn match_ungranted(&self, spared: &[Principal]) -> (Value, Vec<Value>) {
        let (mut accounts, mut principals) = (Vec::new(), Vec::new());
        for principal in spared {
            match principal {
                Principal::OwnAccount(name) if needs_principal(self.input.installation.istio, name).is_none() => {
                    accounts.push(name.clone());
                }
                other => principals.extend(other.spelled(None)),
            }
        }
        let (first, further) = accounts.split_at(accounts.len().min(MAX_ACCOUNTS));
        let (namespace, further) =
            (&self.protected.meta.namespace, if self.namespace().is_some() { &[] } else { further });
        let named = [("namespace", namespace.as_slice()), ("principal", &principals)].into_iter();
        let named = named
            .chain(further.chunks(MAX_ACCOUNTS).map(|names| ("serviceAccount", names)))
            .filter(|(_, it)| !it.is_empty());
        let conditions = named.map(|(key, values)| json!({"key": format!("source.{key}"), "notValues": values}));
        (json!({"notServiceAccounts": first}), conditions.collect())
    }
}
