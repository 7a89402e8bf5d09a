//! PeerAuthentication: whether a port takes plaintext, mTLS or both.

use std::collections::BTreeMap;

use crate::k8s::{Object, security};
use crate::krm::{Labels, Subject};

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(serialize_all = "UPPERCASE")]
pub enum Mode {
    Permissive,
    Strict,
    Disable,
}

#[derive(Debug)]
pub struct PeerAuthentication {
    pub subject: Subject,
    pub selector: Labels,
    created: Option<String>,
    /// The mode of the ports that `ports` omits, or `None` if they inherit it from the wider scope.
    mode: Option<Mode>,
    pub ports: BTreeMap<u16, Mode>,
}

impl PeerAuthentication {
    pub fn read(object: &Object) -> Self {
        let security::PeerAuthentication { selector, mtls, port_level_mtls } = object.read().spec;
        let ports =
            port_level_mtls.iter().filter_map(|(port, mtls)| Some((port.parse().ok()?, mtls.mode.parse().ok()?)));
        Self {
            subject: object.subject(),
            created: object.created().map(Into::into),
            mode: mtls.mode.parse().ok(),
            ports: if selector.match_labels.is_empty() { BTreeMap::new() } else { ports.collect() },
            selector: selector.match_labels,
        }
    }

    /// Of the PeerAuthentications that select a pod, returns the oldest of each scope, narrowest first: workload,
    /// namespace, mesh. Istio ignores a PeerAuthentication that is in the root namespace and has a selector.
    pub fn in_force<'a>(own_namespace: &[&'a Self], root: &[&'a Self]) -> Vec<&'a Self> {
        let oldest = |found: &[&'a Self], selects: bool| {
            let scoped = found.iter().filter(|peer| peer.selector.is_empty() != selects);
            scoped.min_by_key(|peer| (peer.created.is_none(), &peer.created, &peer.subject.name)).copied()
        };
        [oldest(own_namespace, true), oldest(own_namespace, false), oldest(root, false)].into_iter().flatten().collect()
    }

    pub(super) fn mode_of(&self, port: u16) -> Option<Mode> {
        self.ports.get(&port).copied().or(self.mode)
    }
}
