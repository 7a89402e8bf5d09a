//! Reports filter chains of other EnvoyFilters that conflict with raygate's chains in one listener.
//!
//! Envoy refuses the whole listener, and only istiod's log says so. A new pod then gets no traffic at all.

use std::collections::HashMap;

use crate::access::{AuditedWorkload, Pods};
use crate::cluster::peers::CHAIN;
use crate::cluster::{AddedChain, Listener};
use crate::report::{Code, Report};

const OTHER_MODE: &str = "set `mesh.mode` to `direct` or `ambient`, which add no chain";

pub fn check(audited: &AuditedWorkload, pods: &Pods, report: &mut Report) {
    let chains = || pods.filters.iter().flat_map(|filter| filter.chains.iter().map(move |it| (it, filter.place(it))));
    let is_ours = |(it, _): &(&AddedChain, _)| it.name.as_deref().is_some_and(|name| name.starts_with(CHAIN));
    let workload = &audited.workload.subject;
    for listener in [Listener::VirtualOutbound, Listener::VirtualInbound] {
        let added = || chains().filter(|(it, _)| it.listener == listener);
        let Some((_, ours)) = added().find(is_ours) else { continue };
        let mut refuse = |cause: String| {
            let message = format!("Envoy refuses the listener {listener} of the pods of {workload}, since {cause}");
            report.add(Code::ListenerRefused, &ours, message);
        };
        // Under raygate's matcher, Envoy tells outbound chains apart by name. Inbound chains differ by their match.
        let is_by_name = listener == Listener::VirtualOutbound;
        let mut seen = HashMap::new();
        for (chain, place) in added() {
            let key = if is_by_name { (chain.name.as_ref(), None) } else { (None, Some(&chain.matches)) };
            let own = place.subject;
            if is_by_name && chain.name.is_none() {
                refuse(format!("{own} adds a chain with no name. Give that chain a `name`, or {OTHER_MODE}"));
            } else if let Some(first) = seen.insert((key, &chain.proxy), own.clone()) {
                refuse(format!(
                    "{first} and {own} add the same chain. Delete the one that is left over, or take the label by which \
                     it selects these pods out of their templates"
                ));
            }
        }
        for (_, place) in added().filter(|it| is_by_name && it.0.name.is_some() && !is_ours(it)) {
            let message = format!(
                "raygate's matcher never picks this chain, so it does not hold for the calls of {workload}. If it must, \
                 {OTHER_MODE}"
            );
            report.add(Code::ChainUnused, &place, message);
        }
    }
}
