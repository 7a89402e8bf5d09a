//! A grant says who is admitted to which ports of some pods. Every kind of policy is generated from grants.

use crate::config::{AccessRole, Account, Principal};
use crate::krm::Labels;

#[derive(Clone, Debug, PartialEq)]
pub struct Grant {
    pub caller: Caller,
    /// `None` means every port.
    pub port: Option<u16>,
    /// The role is set if the grant comes from `access.grants`.
    pub role: Option<AccessRole>,
    /// If set, the grant covers only this path and the paths below it. The path has no final slash.
    pub path: Option<String>,
}

impl Grant {
    /// Whether the grant covers only the requests of [`crate::ray::viewer`].
    pub fn only_reads(&self) -> bool {
        self.role == Some(AccessRole::View)
    }

    /// Whether the grant covers every request to its ports.
    pub fn is_whole(&self) -> bool {
        !self.only_reads() && self.path.is_none()
    }

    /// Whether the grant depends on a request's path, or on who logged in.
    pub fn reads_requests(&self) -> bool {
        !self.is_whole() || matches!(self.caller, Caller::KubeflowGateway | Caller::User(_) | Caller::Group(_))
    }
}

/// The caller whom a grant admits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Caller {
    /// The cluster's own pods that run as this account.
    OwnPods(String),
    /// A RayJob's submitter, which runs as this account of the cluster's namespace.
    Submitter(String),
    Operator(Account),
    /// A caller that the RayAccess names, or the proxy of a route.
    Principal(Principal),
    /// The pods of a Gateway, with the labels by which a NetworkPolicy selects them within their namespace.
    Gateway(Principal, Labels),
    /// Peers outside the mesh, by address.
    Addresses(Vec<String>),
    /// Kubeflow's gateway. raygate writes no ALLOW for it and only exempts it from a strict DENY, so that the profile's
    /// rule for its owner decides.
    KubeflowGateway,
    /// The user who logged in under this name. The pods see Kubeflow's gateway, with the name in a request header.
    User(String),
    /// Any user whose verified token lists this group.
    Group(String),
}

impl From<Account> for Caller {
    fn from(account: Account) -> Self {
        Self::Principal(Principal::Account(account))
    }
}

impl Caller {
    /// Returns the mesh identity that is admitted, if the caller is admitted by one.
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

    /// Returns a grant that admits this caller to `port`, for every request.
    pub fn on(self, port: u16) -> Grant {
        Grant { caller: self, port: Some(port), role: None, path: None }
    }

    pub fn on_every_port(self) -> Grant {
        Grant { caller: self, port: None, role: None, path: None }
    }
}
