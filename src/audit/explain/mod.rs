//! `explain`: for each workload its URLs, and which caller reaches which port by which rule.

mod callers;
mod mermaid;
mod profiles;
mod table;

use itertools::Itertools;
use serde::Serialize;

use super::checks::unknown;
use super::question::reason;
use super::report_too_complex;
use super::urls::{self, Url};
use crate::access::{Ability, Access, AuditedWorkload, Ports, Purpose, Reach, Requester, TooComplex};
use crate::cluster::{Assumption, Inventory};
use crate::istio::{DecidedBy, Verdict};
use crate::report::Report;

/// The JSON form of this type is a stable interface, which `docs/guides/auditing.md` describes.
#[derive(Serialize)]
pub struct Explanation {
    platform: String,
    workloads: Vec<Workload>,
    assumptions: Vec<Assumed>,
}

#[derive(Serialize)]
struct Assumed {
    name: String,
    value: String,
    source: String,
    /// The namespaces in which the assumption holds. The list is empty if it holds for all workloads.
    namespaces: Vec<String>,
}

#[derive(Serialize, derive_more::Display)]
#[display("{kind} {namespace}/{name}")]
struct Workload {
    kind: String,
    namespace: String,
    name: String,
    routes: Vec<Url>,
    /// The addresses by which a pod of the same namespace, such as a notebook, calls the workload.
    addresses: Vec<String>,
    ports: Vec<Column>,
    callers: Vec<Row>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unknown: Vec<UnknownObject>,
    /// This digest is equal for two workloads only if all their answers are, apart from the namespace and its owner.
    #[serde(skip)]
    guards: String,
}

/// An object that raygate cannot read, and on which an answer may depend.
#[derive(Serialize)]
struct UnknownObject {
    object: String,
    reason: String,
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
    /// The label of the row, such as "own pods" or "operator".
    role: &'static str,
    from: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    user: Option<String>,
    /// The row is about every user in these groups, or about `user` as a member of them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    groups: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ip: Option<std::net::IpAddr>,
    /// There is one cell for each of the workload's `ports`.
    access: Vec<Cell>,
}

#[derive(Serialize, Clone, PartialEq)]
struct Cell {
    verdict: Verdict,
    reason: String,
    /// What the caller can do with any request of its choice, the most severe first.
    can: Vec<Ability>,
    /// The prefixes to which the caller's calls to Serve are limited.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    paths: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    policy: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<usize>,
}

impl Cell {
    fn new(Reach { decision, abilities, paths }: &Reach) -> Self {
        let (policy, rule) = match decision.decided_by {
            DecidedBy::Rule(policy, index) => (Some(policy.subject.qualified_name()), Some(index)),
            _ => (None, None),
        };
        Self {
            verdict: decision.verdict,
            reason: reason(decision),
            can: abilities.clone(),
            paths: paths.clone(),
            policy,
            rule,
        }
    }

    /// Two refusals count as alike, whichever rules make them.
    fn is_like(&self, other: &Self) -> bool {
        self == other || (self.verdict == Verdict::No && other.verdict == Verdict::No)
    }

    /// Adds the reason of `other` to this cell's, if it differs. The cell then names no single policy or rule.
    fn merge(&mut self, other: &Self) {
        const OR: &str = "; on other ports, ";
        if !self.reason.split(OR).any(|known| known == other.reason) {
            (self.reason, self.policy, self.rule) = ([&*self.reason, &other.reason].join(OR), None, None);
        }
    }
}

impl Explanation {
    pub fn of(inventory: &Inventory, report: &mut Report) -> Self {
        let explained = |audited| explain_workload(&audited).map_err(|_| report_too_complex(&audited, report)).ok();
        let workloads = Access::new(inventory).workloads().filter_map(explained).collect();
        Self { platform: inventory.installation.platform.to_string(), workloads, assumptions: assumptions(inventory) }
    }

    /// Returns the tables as text. Of a workload that is in several namespaces, the copy in `chosen` is shown in full.
    pub fn table(&self, chosen: Option<&str>) -> String {
        let assumed = (!self.workloads.is_empty()).then(|| table::assumed(&self.assumptions));
        profiles::write(&self.workloads, chosen).into_iter().chain(assumed).join("\n")
    }

    /// Returns a short text with each workload's URLs and admitted callers.
    pub fn summary(&self) -> String {
        self.workloads.iter().map(|workload| table::summary(workload, self.platform != "none")).join("\n")
    }

    pub fn mermaid(&self) -> String {
        mermaid::write(&self.workloads)
    }
}

fn assumptions(inventory: &Inventory) -> Vec<Assumed> {
    let namespaces = inventory
        .workloads
        .iter()
        .filter(|it| inventory.asks_about(it))
        .filter_map(|it| it.namespace.as_deref())
        .unique()
        .collect_vec();
    let holding = namespaces.iter().flat_map(|&name| {
        inventory.installation.of(Some(name)).assumptions.iter().map(move |it| (it, name.to_owned()))
    });
    let assumed = |(it, own): (&Assumption, Vec<_>)| Assumed {
        name: it.key.to_string(),
        value: it.value.clone(),
        source: it.source.to_string(),
        namespaces: if own.len() == namespaces.len() { Vec::new() } else { own },
    };
    holding.into_group_map().into_iter().sorted_by_key(|(it, _)| (&it.source, it.key, &it.value)).map(assumed).collect()
}

fn explain_workload(audited: &AuditedWorkload) -> Result<Workload, TooComplex> {
    let (callers, reached): (Vec<_>, Vec<_>) =
        callers::of(audited)?.into_iter().map(|(role, caller, reach)| ((role, caller), reach)).unzip();
    let mut columns: Vec<(Purpose, Vec<Cell>, Vec<String>, Ports)> = Vec::new();
    for (index, (pods, port_group)) in audited.port_groups().enumerate() {
        let cells: Vec<_> = reached.iter().map(|row| Cell::new(&row[index])).collect();
        let same = columns.iter().position(|(purpose, known, ..)| {
            *purpose == port_group.purpose && known.iter().zip(&cells).all(|(known, cell)| known.is_like(cell))
        });
        let position = same.unwrap_or_else(|| {
            columns.push((port_group.purpose, cells.clone(), Vec::new(), Ports::default()));
            columns.len() - 1
        });
        let (_, known, names, ports) = &mut columns[position];
        known.iter_mut().zip(&cells).for_each(|(known, cell)| known.merge(cell));
        names.extend(Some(pods.name().to_owned()).filter(|name| !names.contains(name)));
        ports.merge(&port_group.ports);
    }
    columns.retain(|column| column.0 != Purpose::Serve || audited.shows_serve());
    columns.sort_by_key(|column| column.0);

    let row = |(index, (role, caller)): (usize, (_, Requester))| Row {
        role,
        from: caller.name(),
        ip: caller.ip,
        user: if role == callers::GROUP { None } else { caller.user.map(|(_, name)| name) },
        groups: caller.groups,
        access: columns.iter().map(|(_, cells, ..)| cells[index].clone()).collect(),
    };
    Ok(Workload {
        kind: audited.workload.kind_name().into(),
        namespace: audited.namespace.into(),
        name: audited.workload.name.clone(),
        routes: urls::of(audited),
        addresses: urls::within_namespace(audited),
        unknown: audited
            .unknowns()
            .map(|it| UnknownObject { object: it.place.subject.to_string(), reason: unknown::in_words(it, audited) })
            .collect(),
        guards: profiles::guards(audited),
        callers: callers.into_iter().enumerate().map(row).collect(),
        ports: columns
            .into_iter()
            .map(|(purpose, _, pods, ports)| Column { purpose: purpose.name(), pods, numbers: ports.spelled() })
            .collect(),
    })
}
