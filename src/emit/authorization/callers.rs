//! Sorts the callers of grants by port, in the forms by which a proxy tells them apart.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use indexmap::IndexMap;
use itertools::Itertools;

use crate::config::{Account, Principal, Version};
use crate::model::{Caller, Grant};

/// Istio's limit on `serviceAccounts` and `notServiceAccounts` in one source.
pub const MAX_ACCOUNTS: usize = 16;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Sources {
    pub principals: Vec<Principal>,
    /// The addresses of peers outside the mesh.
    pub blocks: Vec<String>,
}

impl Sources {
    /// Collects the sources of `callers`. Users have no mesh identity and get separate rules. Kubeflow's gateway is
    /// left out too, unless `gateway` gives its account.
    pub fn of<'c>(callers: impl Iterator<Item = &'c Caller> + Clone, gateway: Option<&Account>) -> Self {
        let principal = |caller: &Caller| match caller {
            Caller::KubeflowGateway => gateway.cloned().map(Principal::Account),
            other => other.principal(),
        };
        let blocks = callers.clone().flat_map(|it| if let Caller::Addresses(blocks) = it { &blocks[..] } else { &[] });
        Self {
            principals: callers.filter_map(principal).unique().collect(),
            blocks: blocks.unique().cloned().collect(),
        }
    }
}

/// The callers that are admitted on every port, and the further callers of each set of ports.
pub struct ByPort {
    pub everywhere: Sources,
    pub further: Vec<(BTreeSet<u16>, Sources)>,
}

impl ByPort {
    pub fn of<'g>(grants: impl Iterator<Item = &'g Grant>, gateway: Option<&Account>) -> Self {
        let mut by_port: BTreeMap<_, _> = grants.map(|it| (it.port, &it.caller)).into_group_map().into_iter().collect();
        let everywhere = Sources::of(by_port.remove(&None).unwrap_or_default().into_iter(), gateway);
        let (known, mut further) =
            (everywhere.principals.iter().collect::<HashSet<_>>(), IndexMap::<_, BTreeSet<_>>::new());
        for (port, callers) in by_port {
            let mut callers = Sources::of(callers.into_iter(), gateway);
            callers.principals.retain(|it| !known.contains(it));
            further.entry(callers).or_default().extend(port);
        }
        further.shift_remove(&Sources::default());
        Self { further: further.into_iter().map(|(callers, ports)| (ports, callers)).collect(), everywhere }
    }

    /// Returns the identities admitted on every port, followed by those of `further`.
    pub fn with(&self, further: &Sources) -> Vec<Principal> {
        [&self.everywhere.principals[..], &further.principals].concat()
    }

    pub fn named_ports(&self) -> BTreeSet<u16> {
        self.further.iter().flat_map(|(ports, _)| ports).copied().collect()
    }
}

/// Returns why Istio cannot match `account` exactly through `serviceAccounts`, or `None` if it can.
pub fn needs_principal(istio: Version, account: &str) -> Option<String> {
    if istio < Version(1, 25, 0) {
        return Some("before Istio 1.25 a policy must spell out its own namespace".into());
    }
    let escapes_dots = istio >= Version(1, 29, 2) || (Version(1, 28, 6)..Version(1, 29, 0)).contains(&istio);
    (account.contains('.') && !escapes_dots).then(|| {
        format!("before Istio 1.28.6 and 1.29.2 a dot in {account} would match any character (see access.istioVersion)")
    })
}
