//! Writes the rules of the DENY policies for strict isolation and for the role `view`.

use std::collections::BTreeSet;
use std::hash::Hash;

use indexmap::IndexMap;
use itertools::{Itertools, chain};
use serde_json::{Value, json};

use super::callers::{ByPort, MAX_ACCOUNTS, Sources, needs_principal};
use super::rule::{claim, except, from_accounts, in_mesh, on, rule, user};
use super::{Authorization, RequestClass, within};
use crate::cluster::kubeflow;
use crate::config::Principal;
use crate::model::{Caller, ViewerLimit};

impl Authorization<'_> {
    /// Returns the callers that strict isolation does not deny, by port. Kubeflow's gateway counts as its account.
    pub(super) fn spared(&self) -> ByPort {
        ByPort::of(self.protected.grants.iter(), Some(&self.input.installation.gateway))
    }

    /// Returns the rules that deny everyone but the admitted callers, port by port. Rules are ORed, and so are the
    /// sources of a rule. So all who are spared on a port must be in one source, and no two rules may cover that port
    /// for the same peer with different exceptions.
    pub(super) fn strict(&self) -> Vec<Value> {
        if !self.protected.strict {
            return Vec::new();
        }
        let spared = self.spared();
        let mut rules =
            vec![rule(&[self.source_excluding(&spared.everywhere.principals)], &[except(&spared.named_ports())], &[])];
        for (ports, callers) in &spared.further {
            let mut source = self.source_excluding(&spared.with(callers));
            // A grant to an address range covers only plaintext. A pod of the mesh in that range still needs to be
            // listed.
            rules.extend((!callers.blocks.is_empty()).then(|| rule(&[source.clone()], &[on(ports)], &[in_mesh()])));
            source["notIpBlocks"] = json!(callers.blocks);
            rules.push(rule(&[source], &[on(ports)], &[]));
        }
        rules
    }

    fn source_excluding(&self, spared: &[Principal]) -> Value {
        // ztunnel would match a principal only in the trust domain that it spells out.
        let accounts = self.as_accounts(spared).ok();
        let is_by_account = accounts.is_some() && self.input.has_ztunnel(self.namespace());
        let (Some(namespace), false) = (self.namespace(), is_by_account) else {
            return json!({"notServiceAccounts": accounts});
        };
        json!({"notPrincipals": spared.iter().filter_map(|it| it.spelled(Some(namespace))).unique().collect_vec()})
    }

    /// Returns `spared` as values of `notServiceAccounts`, or why they cannot be written that way.
    pub(super) fn as_accounts(&self, spared: &[Principal]) -> Result<Vec<String>, String> {
        let spelled = spared.iter().map(|principal| {
            let account = match principal {
                Principal::OwnAccount(name) => name.clone(),
                Principal::Account(account) => account.to_string(),
                _ => return Err("only single accounts can be spared, and no pattern".to_owned()),
            };
            needs_principal(self.input.installation.istio, &account).map_or(Ok(account), Err)
        });
        let accounts: Vec<_> = spelled.unique().try_collect()?;
        if accounts.len() > MAX_ACCOUNTS {
            return Err(format!("Istio can spare at most {MAX_ACCOUNTS} accounts, and there are {}", accounts.len()));
        }
        Ok(accounts)
    }

    /// Returns the rules that deny viewers every port to which no other grant gives them full access.
    pub(super) fn capped_connections(&self, caps: &[ViewerLimit]) -> Vec<Value> {
        let denied = |cap: &ViewerLimit| {
            self.for_principals(&Sources::of(cap.callers.iter(), None).principals, &[except(&cap.ports)])
        };
        caps.iter().filter_map(denied).collect()
    }

    /// Returns the rules that deny the `capped` callers all that their grants do not give them. Those callers are
    /// viewers or, under strict isolation, accounts with a grant that is limited to a path. On a TCP port Istio drops
    /// a DENY's conditions on the user, so each rule names its sources.
    pub(super) fn beyond_grants<'c>(&self, capped: impl Iterator<Item = &'c Caller>) -> Vec<Value> {
        let (installation, whole_ports) = (self.input.installation, self.protected.whole_ports());
        let capped = capped.unique().filter(|it| whole_ports(it).is_some()).collect_vec();
        let of_kind = |is: fn(&Caller) -> bool| capped.iter().copied().filter(|it| is(it)).collect_vec();
        let names = |callers: &[&Caller], name_of: fn(&Caller) -> Option<&str>| -> Vec<String> {
            callers.iter().filter_map(|it| name_of(it)).map(Into::into).collect()
        };
        let outside = |groups: &[&str]| claim(installation.groups_claim(), "notValues", groups);

        // One request can come from a user and from groups at once, so a grant to either spares it.
        let users = self.refused(&of_kind(|it| it.user().is_some()), RequestClass::groups);
        let users = users.into_iter().map(|((callers, groups), operations)| {
            let when = chain([user(installation, "values", &names(&callers, Caller::user))], outside(&groups));
            rule(&[from_accounts([&installation.gateway, &kubeflow::pipelines_ui()])], &operations, &when.collect_vec())
        });
        let groups = self.refused(&of_kind(|it| it.group().is_some()), |it| (it.users(), it.groups()));
        let groups = groups.into_iter().map(|((callers, (users, groups)), operations)| {
            let within = claim(installation.groups_claim(), "values", &names(&callers, Caller::group));
            let other = (!users.is_empty()).then(|| user(installation, "notValues", &users));
            rule(
                &[from_accounts([&installation.gateway])],
                &operations,
                &chain!(within, outside(&groups), other).collect_vec(),
            )
        });
        let accounts = self.refused(&of_kind(|it| it.principal().is_some()), |_| ()).into_iter();
        let accounts = accounts.filter_map(|((callers, ()), operations)| {
            self.for_principals(&Sources::of(callers.into_iter(), None).principals, &operations)
        });
        chain!(users, groups, accounts).collect()
    }

    /// Returns the operations for which some of `capped` have no grant. The key is those callers, and what `spared`
    /// returns for the class of requests.
    fn refused<'s, 'c, T: Default + Eq + Hash + Clone>(
        &'s self,
        capped: &[&'c Caller],
        spared: impl Fn(&RequestClass<'s>) -> T,
    ) -> IndexMap<(Vec<&'c Caller>, T), Vec<Value>> {
        let Some(first) = capped.first() else { return IndexMap::new() };
        let (everyone, mut named) = ((capped.to_vec(), T::default()), BTreeSet::new());
        let mut refused = IndexMap::from([(everyone.clone(), Vec::new())]);
        // A grant to an account spares no user, and a grant to a user spares no account.
        let is_account = |it: &Caller| it.principal().is_some();
        let relevant = self.protected.grants.iter().filter(|it| is_account(&it.caller) == is_account(first));
        let by_port = relevant.filter_map(|it| Some((it.port?, it))).into_group_map();
        for (port, grants) in by_port.into_iter().sorted_by_key(|(port, _)| *port) {
            let judged = |class: RequestClass<'s>| {
                let held = self.protected.held(class.grants.iter().copied());
                let lacking = capped.iter().copied().filter(|it| held(it).is_empty()).collect_vec();
                ((lacking, spared(&class)), class.operations)
            };
            let classes = RequestClass::all(&grants, "").into_iter().map(judged).collect_vec();
            if classes.iter().any(|(who, _)| *who != everyone) {
                named.insert(port);
                for (who, operations) in classes.into_iter().filter(|((lacking, _), _)| !lacking.is_empty()) {
                    refused.entry(who).or_default().extend(operations.iter().map(|it| within(&on(&[port].into()), it)));
                }
            }
        }
        refused[0].insert(0, except(&named));
        refused
    }
}
