//! Grants: who is admitted to which ports of some pods. Every enforcer starts from these.

use std::collections::BTreeMap;

use super::model::Meta;
use super::network::Network;
use crate::config::{AccessRole, Account, Config, GATEWAY_GRANTED, Principal};
use crate::krm::{Code, Labels, Place, Report};
use crate::ray::Role;

/// Pods, and everyone who may reach them.
pub struct Protected {
    /// What names the objects that guard them.
    pub meta: Meta,
    pub selector: Labels,
    pub grants: Vec<Grant>,
    /// No other policy may admit anyone else.
    pub strict: bool,
    /// Set if a NetworkPolicy guards them too.
    pub network: Option<Network>,
    /// What a finding about the grants points at.
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Grant {
    pub caller: Caller,
    /// Nothing means every port.
    pub port: Option<u16>,
    /// Set if it comes from `access.grants`.
    pub role: Option<AccessRole>,
}

impl Grant {
    /// Whether it covers only the requests of [`crate::ray::viewer`]. Every other grant covers its whole port.
    pub fn only_reads(&self) -> bool {
        self.role == Some(AccessRole::View)
    }
}

/// Someone who is let in.
#[derive(Clone, Debug, PartialEq)]
pub enum Caller {
    /// The cluster's own pods that run as this account.
    OwnPods(String),
    /// A RayJob's submitter, which runs as this account of the cluster's namespace.
    Submitter(String),
    Operator(Account),
    /// A caller that the RayAccess names, or the proxy of a route.
    Principal(Principal),
    /// Peers outside the mesh, by address.
    Addresses(Vec<String>),
    /// Kubeflow's gateway. It is never allowed, only spared by a strict DENY, so that the profile's owner rule decides.
    KubeflowGateway,
    /// A Kubeflow login: the gateway, in the requests whose header names this user.
    User(String),
}

impl From<Account> for Caller {
    fn from(account: Account) -> Self {
        Self::Principal(Principal::Account(account))
    }
}

impl Caller {
    /// The mesh identity that is admitted.
    pub fn principal(&self) -> Option<Principal> {
        match self {
            Self::OwnPods(account) | Self::Submitter(account) => Some(Principal::OwnAccount(account.clone())),
            Self::Operator(account) => Some(Principal::Account(account.clone())),
            Self::Principal(principal) => Some(principal.clone()),
            Self::Addresses(_) | Self::KubeflowGateway | Self::User(_) => None,
        }
    }

    pub fn on(self, port: u16) -> Grant {
        Grant { caller: self, port: Some(port), role: None }
    }

    pub fn on_every_port(self) -> Grant {
        Grant { caller: self, port: None, role: None }
    }
}

/// `access.principals` on every port, `access.metricsFrom` on the metrics ports, and `access.grants` by role.
pub(super) fn configured(config: &Config, ports: &BTreeMap<u16, Role>) -> Vec<Grant> {
    let principals =
        config.principals.iter().map(|(principal, _)| Caller::Principal(principal.clone()).on_every_port());
    let metrics = ports.iter().filter(|(_, role)| role.is_metrics());
    let scrapers =
        metrics.flat_map(|(&port, _)| config.scrapers.iter().map(move |one| Caller::from(one.clone()).on(port)));
    principals.chain(scrapers).chain(super::roles::grants(config, ports)).collect()
}

impl Protected {
    /// A pattern that spans namespaces is not aimed at `gateway`, and the policy leaves the gateway out of it.
    pub(super) fn report_grant_to(&self, gateway: &Account, report: &mut Report) {
        let principals = self.grants.iter().filter_map(|grant| grant.caller.principal());
        let mut aimed = principals.filter(|principal| !matches!(principal, Principal::Spanning(_)));
        if aimed.any(|principal| principal.covers(gateway, self.meta.namespace.as_deref())) {
            report.add(Code::GatewayGranted, &self.place, GATEWAY_GRANTED);
        }
    }
}
