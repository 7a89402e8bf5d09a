//! `explain`: for each workload its URLs, and which caller reaches which port by which rule.

mod callers;
mod mermaid;
mod table;

use serde::Serialize;

use super::question::reason;
use crate::access::Deployed;
use crate::access::Ports;
use crate::access::Purpose;
use crate::cluster::Inventory;
use crate::istio::{Decision, Ground, Verdict};

/// The JSON of this is a promise, which `docs/auditing.md` describes.
#[derive(Serialize)]
pub struct Explanation {
    platform: String,
    workloads: Vec<Workload>,
}

#[derive(Serialize)]
struct Workload {
    kind: &'static str,
    namespace: String,
    name: String,
    routes: Vec<Route>,
    ports: Vec<Column>,
    callers: Vec<Row>,
}

#[derive(Serialize, PartialEq)]
struct Route {
    url: String,
    endpoint: &'static str,
    login: String,
    via: String,
}

/// Ports of one purpose that answer every caller alike.
#[derive(Serialize)]
struct Column {
    purpose: &'static str,
    pods: Vec<String>,
    numbers: Vec<String>,
}

#[derive(Serialize)]
struct Row {
    role: &'static str,
    from: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    user: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ip: Option<std::net::IpAddr>,
    /// One for each of the workload's `ports`.
    access: Vec<Cell>,
}

#[derive(Serialize, Clone, PartialEq)]
struct Cell {
    verdict: Verdict,
    reason: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    policy: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<usize>,
}

impl From<Decision<'_>> for Cell {
    fn from(decision: Decision) -> Self {
        let (policy, rule) = match decision.ground {
            Ground::Rule(policy, index) => (Some(policy.subject.qualified_name()), Some(index)),
            _ => (None, None),
        };
        Self { verdict: decision.verdict, reason: reason(&decision), policy, rule }
    }
}

impl Explanation {
    pub fn of(inventory: &Inventory) -> Self {
        Self {
            platform: inventory.installation.platform.to_string(),
            workloads: Deployed::all(inventory).map(|v| workload(&v)).collect(),
        }
    }

    pub fn table(&self) -> String {
        self.workloads.iter().map(table::write).collect::<Vec<_>>().join("\n")
    }

    pub fn mermaid(&self) -> String {
        mermaid::write(&self.workloads)
    }
}

fn workload(deployed: &Deployed) -> Workload {
    let callers = callers::of(deployed);
    let mut columns: Vec<(Purpose, Vec<Cell>, Vec<String>, Ports)> = Vec::new();
    for (pods, port_group) in deployed.port_groups() {
        let cells = callers
            .iter()
            .map(|(_, caller)| caller.reach(pods, &deployed.inventory.installation.trust, port_group.sample).into())
            .collect();
        let same = columns.iter().position(|(purpose, known, ..)| *purpose == port_group.purpose && *known == cells);
        let position = same.unwrap_or_else(|| {
            columns.push((port_group.purpose, cells, Vec::new(), Ports::default()));
            columns.len() - 1
        });
        let (.., names, ports) = &mut columns[position];
        names.extend(Some(pods.name().to_owned()).filter(|name| !names.contains(name)));
        ports.merge(&port_group.ports);
    }
    columns.sort_by_key(|column| column.0);

    let mut routes = Vec::new();
    for route in &deployed.routes {
        let subject = &route.place.subject;
        let route = route.purpose.map(|purpose| Route {
            url: route.url.clone(),
            endpoint: purpose.name(),
            login: route.login.to_string(),
            via: format!("{}/{}", subject.kind, subject.name),
        });
        routes.extend(route.filter(|route| !routes.contains(route)));
    }
    // A path that only redirects to itself with a slash is not worth a line.
    let urls: Vec<_> = routes.iter().map(|route: &Route| (route.url.clone(), route.login.clone())).collect();
    routes.retain(|route| !urls.contains(&(format!("{}/", route.url), route.login.clone())));

    let row = |(index, (role, caller)): (usize, (_, crate::access::callers::Caller))| Row {
        role,
        from: caller.name(),
        ip: caller.ip,
        user: caller.user,
        access: columns.iter().map(|(_, cells, ..)| cells[index].clone()).collect(),
    };
    Workload {
        kind: deployed.workload.kind.name(),
        namespace: deployed.namespace.into(),
        name: deployed.workload.name.clone(),
        routes,
        callers: callers.into_iter().enumerate().map(row).collect(),
        ports: columns
            .into_iter()
            .map(|(purpose, _, pods, ports)| Column { purpose: purpose.name(), pods, numbers: ports.spelled() })
            .collect(),
    }
}
