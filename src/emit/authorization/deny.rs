//! The DENY policies of strict isolation and of the role `view`.

use itertools::Itertools;
use serde_json::{Value, json};

use super::Authorization;
use super::callers::{ByPort, Callers, MAX_ACCOUNTS, needs_principal};
use super::rule::{each, except, from_accounts, in_mesh, on, rule, user};
use crate::cluster::kubeflow;
use crate::config::{Account, Principal};
use crate::model::{Caller, Cap};
use crate::ray::viewer;

impl Authorization<'_> {
    pub(super) fn spared(&self) -> ByPort {
        ByPort::of(self.protected.grants.iter(), Some(&self.input.installation.gateway))
    }

    /// Everyone but the admitted callers, port by port. Rules are ORed, and so are the sources of a rule. So all who are
    /// spared on a port must stand in one source, and no two rules may cover that port for the same peer with different
    /// exceptions.
    pub(super) fn strict(&self) -> Vec<Value> {
        let spared = self.spared();
        let mut rules =
            vec![rule(&[self.all_but(&spared.everywhere.principals)], &[except(&spared.named_ports())], &[])];
        for (ports, callers) in &spared.further {
            let mut source = self.all_but(&spared.with(callers));
            // An address excuses plaintext only. A pod of the mesh in that range still needs to be listed.
            rules.extend((!callers.blocks.is_empty()).then(|| rule(&[source.clone()], &[on(ports)], &[in_mesh()])));
            source["notIpBlocks"] = json!(callers.blocks);
            rules.push(rule(&[source], &[on(ports)], &[]));
        }
        rules
    }

    fn all_but(&self, spared: &[Principal]) -> Value {
        // ztunnel would match a principal only in the trust domain that it spells out.
        let accounts = self.as_accounts(spared).ok();
        let Some(namespace) = self.namespace().filter(|_| accounts.is_none() || !self.input.has_ztunnel()) else {
            return json!({"notServiceAccounts": accounts});
        };
        let spelled = spared.iter().map(|principal| match principal {
            Principal::OwnAccount(name) => Account::new(namespace, name).principal(),
            Principal::OwnNamespace => Account::new(namespace, "*").principal(),
            Principal::Account(account) => account.principal(),
            Principal::Within { pattern, .. } | Principal::Spanning(pattern) => pattern.clone(),
        });
        json!({"notPrincipals": spelled.unique().collect_vec()})
    }

    /// As `notServiceAccounts` takes them, or why it does not.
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

    /// The connections that viewers are denied: all that their other grants do not give them whole.
    pub(super) fn capped_connections(&self, caps: &[Cap]) -> Vec<Value> {
        let denied =
            |cap: &Cap| self.for_principals(&Callers::of(cap.callers.iter(), None).principals, &[except(&cap.ports)]);
        caps.iter().filter_map(denied).collect()
    }

    /// What viewers are denied. On a TCP port Istio drops a DENY's condition on the user, so each rule names its sources.
    pub(super) fn beyond_reading(&self) -> Vec<Value> {
        let (installation, mut rules) = (self.input.installation, Vec::new());
        for Cap { callers, dashboard, ports } in self.protected.caps() {
            let beyond = [
                except(&(&ports | &dashboard)),
                json!({"ports": each(&dashboard), "notMethods": viewer::METHODS}),
                json!({"ports": each(&dashboard), "notPaths": viewer::PATHS}),
            ];
            let users = callers
                .iter()
                .filter_map(|it| if let Caller::User(name) = it { Some(name) } else { None })
                .collect_vec();
            let trusted = from_accounts([&installation.gateway, &kubeflow::pipelines_ui()]);
            rules.extend(
                (!users.is_empty()).then(|| rule(&[trusted], &beyond, &[user(installation, "values", &users)])),
            );
            rules.extend(self.for_principals(&Callers::of(callers.iter(), None).principals, &beyond));
        }
        rules
    }
}
