//! Grants: who is admitted to which ports of some pods. Every enforcer starts from these.

use crate::config::{AccessRole, Account, Principal};
use crate::krm::Labels;

#[derive(Clone, Debug, PartialEq)]
pub struct Grant {
    pub caller: Caller,
    /// Nothing means every port.
    pub port: Option<u16>,
    /// Set if it comes from `access.grants`.
    pub role: Option<AccessRole>,
    /// Set if it covers only this path and those below it. It has no final slash.
    pub path: Option<String>,
}

impl Grant {
    /// Whether it covers only the requests of [`crate::ray::viewer`].
    pub fn only_reads(&self) -> bool {
        self.role == Some(AccessRole::View)
    }

    /// Whether it covers every request to its ports.
    pub fn is_whole(&self) -> bool {
        !self.only_reads() && self.path.is_none()
    }

    /// Whether it depends on the path, or on who logged in.
    pub fn reads_requests(&self) -> bool {
        !self.is_whole() || matches!(self.caller, Caller::KubeflowGateway | Caller::User(_) | Caller::Group(_))
    }
}

/// Someone who is let in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Caller {
    /// The cluster's own pods that run as this account.
    OwnPods(String),
    /// A RayJob's submitter, which runs as this account of the cluster's namespace.
    Submitter(String),
    Operator(Account),
    /// A caller that the RayAccess names, or the proxy of a route.
    Principal(Principal),
    /// The pods of a Gateway, with the labels by which a NetworkPolicy tells them from the rest of their namespace.
    Gateway(Principal, Labels),
    /// Peers outside the mesh, by address.
    Addresses(Vec<String>),
    /// Kubeflow's gateway. It is never allowed, only spared by a strict DENY, so that the profile's owner rule decides.
    KubeflowGateway,
    /// Whoever logged in under this name. At the pods, that is Kubeflow's gateway in the requests whose header has it.
    User(String),
    /// Whoever has a verified token that lists this group.
    Group(String),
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
            Self::Principal(principal) | Self::Gateway(principal, _) => Some(principal.clone()),
            Self::Addresses(_) | Self::KubeflowGateway | Self::User(_) | Self::Group(_) => None,
        }
    }

    pub fn user(&self) -> Option<&str> {
        if let Self::User(name) = self { Some(name) } else { None }
    }

    pub fn group(&self) -> Option<&str> {
        if let Self::Group(name) = self { Some(name) } else { None }
    }

    pub fn on(self, port: u16) -> Grant {
        Grant { caller: self, port: Some(port), role: None, path: None }
    }

    pub fn on_every_port(self) -> Grant {
        Grant { caller: self, port: None, role: None, path: None }
    }
}
