//! `access.grants`: the ports that each role reaches, and the cap that `view` puts on whoever has it.

use std::collections::{BTreeMap, BTreeSet};

use super::{Caller, Grant, Input, Protected, Target};
use crate::config::{AccessRole, Config, Endpoint, Granted, Grantee, Principal};
use crate::ray::{Role, Workload};
use crate::report::{Code, Report};

/// Whether `role` reaches a port of this kind.
fn reaches(role: AccessRole, port: Role) -> bool {
    match role {
        AccessRole::View => port == Role::Dashboard,
        AccessRole::Serve => matches!(port, Role::Serve | Role::ServeExtra),
        AccessRole::Metrics => port.is_metrics(),
        AccessRole::Run => matches!(port, Role::Dashboard | Role::Client),
    }
}

fn caller(granted: &Granted) -> Caller {
    match &granted.to {
        Grantee::User(name) => Caller::User(name.clone()),
        Grantee::Account(account) => Caller::Principal(account.clone()),
        Grantee::Addresses(blocks) => Caller::Addresses(blocks.clone()),
    }
}

fn grants(config: &Config, ports: &BTreeMap<u16, Role>) -> Vec<Grant> {
    let on_each_port = |granted: &Granted| {
        let (caller, role) = (caller(granted), granted.role);
        let reached = ports.iter().filter(move |(_, port)| reaches(role, **port));
        reached.map(move |(&port, _)| Grant { role: Some(role), ..caller.clone().on(port) })
    };
    config.grants.iter().flat_map(on_each_port).collect()
}

/// The endpoints that accounts and pods call with no route, and whose ports the mesh must still know as HTTP.
pub(super) fn called_directly(config: &Config, index: usize, workload: &Workload) -> Vec<Target> {
    let is_granted = |role| {
        config.grants.iter().any(|it| it.role == role && matches!(it.to, Grantee::Account(_)))
            || config.spec.network_policy.from.iter().any(|peer| peer.role == Some(role))
    };
    let endpoints = [(AccessRole::View, Endpoint::Dashboard), (AccessRole::Serve, Endpoint::Serve)];
    let target = |(_, endpoint)| {
        Some(Target { endpoint, workload: Some(index), port: Some(workload.cluster.as_ref()?.port(endpoint)) })
    };
    endpoints.into_iter().filter(|(role, _)| is_granted(*role)).filter_map(target).collect()
}

/// All that some viewers may do, whatever other policies allow them.
pub struct Cap {
    pub callers: Vec<Caller>,
    /// The ports on which they may only read. At a waypoint, each Service may give the dashboard another.
    pub dashboard: BTreeSet<u16>,
    /// The ports that their other grants give them whole.
    pub ports: BTreeSet<u16>,
}

impl Protected {
    pub fn caps(&self) -> Vec<Cap> {
        let mut caps: Vec<Cap> = Vec::new();
        for viewer in self.grants.iter().filter(|grant| grant.only_reads()) {
            let Some(ports) = self.whole_ports(&viewer.caller) else { continue };
            let read = self.grants.iter().filter(|grant| grant.only_reads() && grant.caller == viewer.caller);
            let dashboard: BTreeSet<_> = read.filter_map(|grant| grant.port).filter(|it| !ports.contains(it)).collect();
            match caps.iter_mut().find(|cap| (&cap.dashboard, &cap.ports) == (&dashboard, &ports)) {
                _ if dashboard.is_empty() => {}
                Some(cap) if cap.callers.contains(&viewer.caller) => {}
                Some(cap) => cap.callers.push(viewer.caller.clone()),
                None => caps.push(Cap { callers: vec![viewer.caller.clone()], dashboard, ports }),
            }
        }
        caps
    }

    /// The ports on which `caller` may do more than read; nothing if that is every port.
    fn whole_ports(&self, caller: &Caller) -> Option<BTreeSet<u16>> {
        let grants = self.grants.iter().filter(|grant| !grant.only_reads() && self.includes(&grant.caller, caller));
        grants.map(|grant| grant.port).collect()
    }

    /// Whether a grant to `wide` is one to `single`. If the namespace is unknown, a named one may be the pods' own.
    fn includes(&self, wide: &Caller, single: &Caller) -> bool {
        let namespace = self.meta.namespace.as_deref();
        match (wide.principal(), single.principal()) {
            (Some(wide), Some(Principal::Account(account))) => {
                wide.covers(&account, namespace.or(Some(&account.namespace)))
            }
            (Some(wide), Some(Principal::OwnAccount(name))) => {
                wide.covers(&crate::config::Account::new(namespace.unwrap_or_default(), &name), namespace.or(Some("")))
            }
            _ => wide == single,
        }
    }

    /// Reports the configured grants that give these pods' callers less, or more, than their role says.
    pub(super) fn report_roles(&self, input: &Input, workload: &Workload, report: &mut Report) {
        let ports_of = |caller: Caller, role| -> BTreeSet<u16> {
            let grants = self.grants.iter().filter(|grant| grant.caller == caller && grant.role == role);
            grants.filter_map(|grant| grant.port).collect()
        };
        if input.config.grants.is_empty() {
            return;
        }
        let (routed, subject) = (ports_of(Caller::KubeflowGateway, None), &workload.subject);
        for granted @ Granted { role, to, place } in &input.config.grants {
            let (caller, is_view) = (caller(granted), *role == AccessRole::View);
            match to {
                Grantee::User(_) if routed.is_empty() => {
                    let message = format!(
                        "users arrive through Kubeflow's gateway, and no route leads from there to {subject}. Set \
                         kubeflowGateway.enabled: true, or name `accounts`"
                    );
                    report.add(Code::UsersWithoutGateway, place, message);
                }
                Grantee::User(_) if ports_of(caller.clone(), Some(*role)).is_disjoint(&routed) => {
                    let fix = match role {
                        AccessRole::Metrics => "Route a metrics port under ingress.hosts, or name a scraper's account",
                        AccessRole::Serve => "Set kubeflowGateway.enabled: true, with `serve` among its `endpoints`",
                        _ => "Set kubeflowGateway.enabled: true, with `dashboard` among its `endpoints`",
                    };
                    let message =
                        format!("no route of Kubeflow's gateway leads to what `{role}` gives on {subject}. {fix}");
                    report.add(Code::GrantUnrouted, place, message);
                }
                Grantee::Account(_) if *role != AccessRole::Run && self.whole_ports(&caller).is_none() => {
                    let message = format!(
                        "this account runs the pods of {subject} or is among access.principals, so it can run code \
                         there whatever its role. Give the role to an account of its own"
                    );
                    let certain = self.meta.namespace.is_some() || self.is_own(to);
                    if certain {
                        report.add(Code::RoleExceeded, place, message);
                    }
                }
                Grantee::Account(_) if input.on_kubeflow() && !self.strict && self.is_own(to) => {
                    let is_capped = || self.caps().iter().any(|cap| cap.callers.contains(&caller));
                    if *role != AccessRole::Run && !is_view && !is_capped() {
                        let message = format!(
                            "Kubeflow admits every account of the profile to every port of {subject}, so this one can \
                             run code there. Set access.isolation: strict to hold it to `{role}`"
                        );
                        report.add(Code::RoleExceeded, place, message);
                    }
                }
                _ => {}
            }
        }
    }

    fn is_own(&self, grantee: &Grantee) -> bool {
        match grantee {
            Grantee::Account(Principal::Account(account)) => Some(&account.namespace) == self.meta.namespace.as_ref(),
            other => matches!(other, Grantee::Account(_)),
        }
    }
}

/// `access.principals` on every port, `access.metricsFrom` on the metrics ports, and `access.grants` by role.
pub(super) fn configured(config: &Config, ports: &BTreeMap<u16, Role>) -> Vec<Grant> {
    let principals =
        config.principals.iter().map(|(principal, _)| Caller::Principal(principal.clone()).on_every_port());
    let metrics = ports.iter().filter(|(_, role)| role.is_metrics());
    let scrapers =
        metrics.flat_map(|(&port, _)| config.scrapers.iter().map(move |one| Caller::from(one.clone()).on(port)));
    principals.chain(scrapers).chain(grants(config, ports)).collect()
}
