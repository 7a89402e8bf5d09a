//! A workload that is in several namespaces is shown once in full, followed by how its other copies differ.

use indexmap::{IndexMap, IndexSet};
use itertools::{Itertools, chain};

use super::{Workload, table};
use crate::access::{AuditedWorkload, Pods};
use crate::audit::wrapped;
use crate::config::names;
use crate::report::{also_in, listed, without_namespace};

/// Returns one text for all copies of each workload. The copy in the namespace `chosen`, if any, is shown in full.
pub fn write(workloads: &[Workload], chosen: Option<&str>) -> Vec<String> {
    let mut families = IndexMap::<_, Vec<_>>::new();
    for (position, it) in workloads.iter().enumerate() {
        // Workloads with one name in one namespace, as under `generateName`, are different workloads.
        let is_taken = families
            .get(&(&it.kind, &it.name, 0))
            .is_some_and(|all| all.last().is_some_and(|(last, _): &(&Workload, _)| last.namespace == it.namespace));
        families.entry((&it.kind, &it.name, if is_taken { position } else { 0 })).or_default().push((it, facts(it)));
    }
    families.into_values().filter_map(|family| write_copies(&family, chosen)).collect()
}

/// Returns a digest of everything that guards the workload, without the names of the namespace and its owner.
pub fn guards(audited: &AuditedWorkload) -> String {
    let of_pods = |pods: &Pods| {
        let rules = pods
            .ingress
            .iter()
            .flat_map(|it| &it.rules)
            .map(|rule| (&rule.peers, rule.ports("TCP", Some(&pods.group.pod))));
        let around =
            pods.port_groups.iter().map(|it| (it.purpose, it.ports.spelled(), pods.bypass(it.sample).is_some()));
        format!(
            "{:?}",
            (
                pods.chains(true).iter().map(|it| without_namespace(it, audited.namespace)).sorted().collect_vec(),
                pods.ingress.is_some(),
                rules.collect_vec(),
                around.collect_vec(),
                &pods.account
            )
        )
    };
    let logins = audited.destinations.iter().map(|it| format!("{:?}", (&it.guard, &it.headers, it.port)));
    let unknown = audited.unknowns().map(|it| it.content.to_string());
    let owner = audited.inventory.policies().owner(audited.namespace);
    let text = chain!(audited.groups.iter().map(of_pods), logins, unknown).join("\n").replace(owner, "");
    names::digest(&without_namespace(&text, audited.namespace))
}

/// Pairs of a caller or a URL and a statement about it, such as the port that it reaches.
type Facts = IndexSet<(String, String)>;

fn facts(workload: &Workload) -> Facts {
    let routes = workload.routes.iter().flat_map(|it| {
        let ways = it.passes.iter().map(|way| format!("passes with {way}"));
        chain(
            [format!(
                "{}{}, login: {}",
                it.endpoint,
                if it.every_application { " (every application)" } else { "" },
                it.login
            )],
            ways,
        )
        .map(|fact| (it.text.clone(), fact))
    });
    let callers = workload
        .callers
        .iter()
        .flat_map(|row| table::admitted(workload, row).into_iter().map(|port| (table::who(row), port)));
    let unknown = workload.unknown.iter().map(|it| (it.object.clone(), "raygate cannot read it".into()));
    let addresses = workload.addresses.iter().map(|it| ("from its namespace".into(), it.clone()));
    chain!(routes, addresses, callers, unknown)
        .map(|fact| <[_; 2]>::from(fact).map(|text| without_namespace(&text, &workload.namespace)).into())
        .collect()
}

/// Writes the table of one copy of a workload, and then how its copies in other namespaces differ.
fn write_copies(family: &[(&Workload, Facts)], chosen: Option<&str>) -> Option<String> {
    let (shown, usual) = family.iter().min_by_key(|(it, facts)| (Some(&*it.namespace) != chosen, facts.len()))?;
    let others = family.iter().filter(|(it, _)| !std::ptr::eq(*it, *shown));
    let finer = ("the policies or logins".into(), "differ in more than this table shows".into());
    let mut where_true = IndexMap::<_, Vec<_>>::new();
    for (workload, facts) in others.clone() {
        let (more, fewer) = (facts.difference(usual).map(|it| ('+', it)), usual.difference(facts).map(|it| ('-', it)));
        let unseen = (facts == usual && workload.guards != shown.guards).then_some(('~', &finer));
        chain!(more, fewer, unseen).for_each(|fact| where_true.entry(fact).or_default().push(&*workload.namespace));
    }
    let mut lines = IndexMap::<_, Vec<_>>::new();
    for ((sign, (who, what)), namespaces) in where_true {
        lines.entry((namespaces, sign, who)).or_default().push(what);
    }
    let line = |((namespaces, sign, who), what): ((Vec<&str>, _, _), Vec<_>)| {
        let text = format!("{who}: {}", what.iter().join(", "));
        let text = if let [only] = namespaces[..] { text.replace("{namespace}", only) } else { text };
        wrapped(&format!("  {sign} "), &format!("in {}: {text}", listed(namespaces))) + "\n"
    };
    let heading = (!lines.is_empty()).then(|| "\n  How the others differ (-n shows one in full):\n".into());
    let same =
        also_in(others.filter(|(it, facts)| facts == usual && it.guards == shown.guards).map(|(it, _)| &*it.namespace));
    let same = same.map(|text| format!("\n{}\n", wrapped("  ", &text)));
    Some(chain!([table::write(shown)], same, heading, lines.into_iter().map(line)).collect())
}
