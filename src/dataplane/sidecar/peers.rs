//! Plans the objects that keep the connections between a cluster's pods open when a policy changes.

use itertools::{Itertools, chain};

use super::{PlannedCluster, sidecars};
use crate::cluster::peers::HOST;
use crate::config::names;
use crate::emit::{Object, peers};
use crate::istio::PeerChains;
use crate::model::{Edit, Service, Template, naming};
use crate::ray::{PEER_LABEL, Role};

/// Returns the edits that add [`PEER_LABEL`], and the objects that keep the connections between pods with that label
/// open when a policy changes. `groups` is the headless Service of all the pods.
///
/// The objects leave a pod without the label alone, because they would close its open connections once.
pub fn plan(planned: &PlannedCluster, groups: &Service) -> (Vec<Edit>, Vec<Object>) {
    let &PlannedCluster { input, workload, cluster, ref protected, .. } = planned;
    let (key, value) = PEER_LABEL;
    let edits = workload.groups().filter_map(|group| Template::of(workload, group).default_label(key, value));
    let mut selector = workload.selector();
    selector.set(key, value);

    // Another cluster's pods must send another SNI name, so that a policy judges them. A digest does not spell out the
    // namespace, which an overlay may still change.
    let place = format!("{}/{}", workload.namespace.as_deref().unwrap_or_default(), workload.reference());
    let is_internal = |port: &u16| !planned.ports.get(port).copied().is_some_and(Role::is_public);
    let chains = PeerChains {
        server_name: format!("{}.{HOST}", names::digest(&place)),
        accounts: protected.own_accounts().map(Into::into).collect(),
        listed_ports: groups.ports.iter().map(|port| port.number).filter(is_internal).collect(),
    };
    let meta = naming::object(workload, "peers-inbound");

    // Workers call GCS at the head Service's own address, if it has one.
    let head = workload.head_service(input.installation.assumed_kuberay());
    let head = if workload.names_its_cluster() && !cluster.head_is_headless() { head.map(|it| it.name) } else { None };
    let services = chain([groups.meta.name.clone()], head);
    let services = services.filter(|host| sidecars::own_rule(input, workload, host).is_none());
    let hosts = chain([(meta.clone(), HOST.into())], services.map(|it| (meta.named(format!("{it}-mtls-peers")), it)));
    let rules = hosts.map(|(meta, host)| peers::server_name_rule(input, &meta, &selector, &host, &chains.server_name));
    (edits.collect(), chain([peers::filter(&meta, &selector, chains.patches())], rules).collect_vec())
}
