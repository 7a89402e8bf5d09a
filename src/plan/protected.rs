//! What an enforcer is given: some pods, their grants, and what else guards them.

use std::collections::{BTreeMap, BTreeSet};

use super::Input;
use super::grants::{Caller, Grant};
use super::mesh::Member;
use super::naming::Meta;
use crate::config::{Account, GATEWAY_GRANTED, NetworkPeer, Principal};
use crate::krm::{Labels, Place};
use crate::ray::Role;
use crate::report::{Code, Report};

/// Pods, and everyone who may reach them.
pub struct Protected {
    /// What names the objects that guard them.
    pub meta: Meta,
    pub selector: Labels,
    pub grants: Vec<Grant>,
    /// No other policy may admit anyone else.
    pub strict: bool,
    /// Set if Kubeflow's policy opens some of their paths to anyone.
    pub open_paths: Option<OpenPaths>,
    /// Set if a NetworkPolicy guards them too.
    pub network: Option<Network>,
    /// In the ambient mesh, set if a grant has to read requests.
    pub waypoint: Option<Waypoint>,
    /// What a finding about the grants points at.
    pub place: Place,
}

/// The ports that the DENY of Kubeflow's open paths treats unlike the rest.
#[derive(Clone)]
pub struct OpenPaths {
    /// A GET stays open there, for scrapers.
    pub metrics: BTreeSet<u16>,
    /// They are TCP to the sidecar. Kubeflow's rule opens nothing there, and a DENY would refuse the whole port, also to
    /// callers whom another policy admits.
    pub tcp: BTreeSet<u16>,
}

impl OpenPaths {
    pub(super) fn of(input: &Input, Member { workload, routed, .. }: &Member, ports: &BTreeMap<u16, Role>) -> Self {
        let others = workload.groups().flat_map(|group| &group.pod.spec.containers).flat_map(|it| &it.ports);
        let foreign: BTreeSet<_> = others.map(|port| port.container_port).collect();
        let is_listed = input.config.plumbs_mesh()
            && !input.config.is_ambient()
            && !input.config.is_direct()
            && !workload.is_external();
        let of = |wanted: &dyn Fn(u16, Role) -> bool| {
            ports.iter().filter(|(port, role)| wanted(**port, **role)).map(|(&port, _)| port).collect()
        };
        let is_routed = |port| routed.iter().any(|target| target.port == Some(port));
        Self {
            metrics: of(&|port, role| role.is_metrics() && !foreign.contains(&port)),
            tcp: of(&|port, role| is_listed && matches!(role, Role::Gcs | Role::Client) && !is_routed(port)),
        }
    }
}

pub struct Waypoint {
    /// What names its policies, and its Gateway if that is raygate's.
    pub meta: Meta,
    /// That of its Gateway, and of its account.
    pub name: String,
    /// If it is Kubeflow's, and so stands before others too: the Services through which it reaches these pods.
    pub shared: Option<Vec<String>>,
    /// The pods' port behind each port of its Services.
    pub ports: BTreeMap<u16, u16>,
    /// The profile's owner, where Kubeflow's rule for them is not known to hold at this waypoint.
    pub owner: Option<String>,
}

pub struct Network {
    pub ingress: Option<Ingress>,
    /// KubeRay's policy denies egress, so what Ray and its sidecar need must be allowed.
    pub egress: bool,
    pub proxied: Proxied,
    pub submitter: Labels,
    /// The entries of `networkPolicy.from`, each with its ports.
    pub peers: Vec<(NetworkPeer, BTreeSet<u16>)>,
    /// What each caller that is admitted to this port may scrape as well.
    pub scraped_with: Option<(u16, BTreeSet<u16>)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ingress {
    AllGrants,
    /// Only KubeRay's policy was asked for. It gains the grants of single ports: routes, the operator, scrapers.
    PortGrants,
}

/// The ports on which a proxy checks who calls.
#[derive(Clone, Debug, PartialEq)]
pub enum Proxied {
    /// There is no mesh.
    Nothing,
    AllTcp,
    Only(BTreeSet<u16>),
    /// Every TCP port, and callers with an identity arrive on ztunnel's own.
    Tunnelled,
}

impl Protected {
    /// The grants that need no look at a request, and one to the waypoint, which takes the others' place.
    pub fn connection_grants(&self) -> Vec<Grant> {
        let to_waypoint = self.waypoint.iter().flat_map(|Waypoint { name, ports, .. }| {
            ports.values().map(|&port| Caller::Principal(Principal::OwnAccount(name.clone())).on(port))
        });
        self.grants.iter().filter(|grant| !grant.reads_requests()).cloned().chain(to_waypoint).collect()
    }

    /// The same pods under another name, with other grants.
    pub fn with_grants(&self, meta: &Meta, grants: Vec<Grant>) -> Self {
        let (meta, selector, place) = (meta.clone(), self.selector.clone(), self.place.clone());
        Self {
            meta,
            selector,
            grants,
            strict: self.strict,
            open_paths: self.open_paths.clone(),
            network: None,
            waypoint: None,
            place,
        }
    }

    /// A pattern that spans namespaces is not aimed at `gateway`, and the policy leaves the gateway out of it.
    pub(super) fn report_grant_to(&self, gateway: &Account, report: &mut Report) {
        let principals = self.grants.iter().filter_map(|grant| grant.caller.principal());
        let mut aimed = principals.filter(|principal| !matches!(principal, Principal::Spanning(_)));
        if aimed.any(|principal| principal.covers(gateway, self.meta.namespace.as_deref())) {
            report.add(Code::GatewayGranted, &self.place, GATEWAY_GRANTED);
        }
    }
}
