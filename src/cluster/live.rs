//! Records how much of a running cluster the user may read, and which workloads the user asked about.

use itertools::{Itertools, chain};

use crate::config::{Platform, text_matches};
use crate::istio::{DecidedBy, Decision, Verdict};
use crate::ray::Workload;

pub const AUTHORIZATION: &str = "authorizationpolicies.security.istio.io";
const PEERS: &str = "peerauthentications.security.istio.io";
const FILTERS: &str = "envoyfilters.networking.istio.io";
const NETWORK: &str = "networkpolicies.networking.k8s.io";

#[derive(Clone, Debug, Default)]
pub struct LiveCluster {
    /// This is `None` if the objects that the user may read do not show the platform.
    pub platform: Option<Platform>,
    pub unread: Vec<Unread>,
    /// `namespace` and `workload` limit which workloads are judged. Objects of other namespaces may still lead to them.
    pub namespace: Option<String>,
    pub workload: Option<String>,
}

/// A kind that could not be listed across the cluster.
#[derive(Clone, Debug)]
pub struct Unread {
    /// The resource as kubectl names it, such as `pods` or `sidecars.networking.istio.io`. A `*` stands for all kinds
    /// of a group.
    pub kind: String,
    /// The namespaces in which the kind could still be listed.
    pub except: Vec<String>,
    /// Whether the API server gave an error. If not, the user lacks the RBAC permission.
    pub has_failed: bool,
}

impl Unread {
    pub fn refused(kind: &str) -> Self {
        Self { kind: kind.into(), except: Vec::new(), has_failed: false }
    }
}

impl LiveCluster {
    pub fn asks_about(&self, workload: &Workload) -> bool {
        (self.namespace.is_none() || self.namespace == workload.namespace)
            && self.workload.as_ref().is_none_or(|name| [&workload.name, &workload.reference()].contains(&name))
    }

    /// Whether the resource `kind`, named as in [`Unread::kind`], could not be listed in `namespace`.
    pub fn lacks(&self, kind: &str, namespace: &str) -> bool {
        self.unread.iter().any(|it| text_matches(&it.kind, kind) && !it.except.iter().any(|read| read == namespace))
    }

    /// Whether all objects of a kind such as `NetworkPolicy` were read, in this namespace or else in the whole cluster.
    pub fn has_read(&self, kind: &str, namespace: Option<&str>) -> bool {
        // kubectl names a kind by its plural.
        let stem = kind.to_ascii_lowercase();
        let stem = stem.trim_end_matches('y');
        let is_plural = |name: &str| {
            name == "*" || name.strip_prefix(stem).is_some_and(|it| ["s", "es", "ies", "ys"].contains(&it))
        };
        let mut unread = self.unread.iter().filter(|it| it.kind.split('.').next().is_some_and(is_plural));
        unread.all(|it| it.except.iter().any(|read| Some(read.as_str()) == namespace))
    }

    /// Describes which of `kinds` were not read in `namespace`. Istio's policies also apply from the namespace `root`.
    fn unread_text<'k>(&self, kinds: impl IntoIterator<Item = &'k str>, namespace: &str, root: &str) -> Option<String> {
        let places = |kind: &'k str| {
            let all = chain([namespace], [AUTHORIZATION, PEERS].contains(&kind).then_some(root));
            let unread = all.dedup().filter(|there| self.lacks(kind, there)).join(" and ");
            (!unread.is_empty()).then(|| format!("{} in {unread}", kind.split('.').next().unwrap_or(kind)))
        };
        let lacking = kinds.into_iter().filter_map(places).join(", ");
        (!lacking.is_empty()).then(|| format!("what you may not read: {lacking}"))
    }

    /// Describes the unread kinds on which a finding about a workload in `namespace` may depend.
    pub fn doubt(&self, namespace: &str, root: &str) -> Option<String> {
        let of_mesh = self.unread.iter().map(|it| &*it.kind).filter(|kind| kind.ends_with(".istio.io"));
        let of_mesh = of_mesh.filter(|kind| {
            ["*", "authorization", "peer", "envoyfilters", "serviceentries", "destination"]
                .iter()
                .any(|it| kind.starts_with(it))
        });
        self.unread_text(chain(["pods", "services", NETWORK], of_mesh), namespace, root)
    }

    /// Makes `decision` conditional if a kind that was not read could change it.
    pub fn qualified<'a>(&self, decision: Decision<'a>, namespace: &str, root: &str) -> Decision<'a> {
        let kinds: &[_] = match (decision.verdict, &decision.decided_by) {
            (Verdict::No, DecidedBy::Isolated(_) | DecidedBy::NoEgress(_)) => &["pods", NETWORK],
            (Verdict::No, DecidedBy::Rule(..) | DecidedBy::StrictMtls(_)) => &["pods"],
            (Verdict::No, _) => &["pods", "services", AUTHORIZATION],
            _ => &[AUTHORIZATION, PEERS, NETWORK],
        };
        // An EnvoyFilter can switch the policies off, and another vendor's network policy can overrule those of
        // Kubernetes.
        let may_overrule = |kind: &&str| match (decision.verdict, &decision.decided_by) {
            (Verdict::No, DecidedBy::Isolated(_) | DecidedBy::NoEgress(_)) => {
                kind.contains("networkpolicies.") && *kind != NETWORK
            }
            (Verdict::No, _) => text_matches(kind, FILTERS),
            _ => false,
        };
        let further = self.unread.iter().map(|it| &*it.kind).filter(may_overrule);
        match self.unread_text(chain(kinds.iter().copied(), further), namespace, root) {
            Some(lacking) => decision.depending_on(&lacking),
            None => decision,
        }
    }

    /// Describes all that was not read, as the message of a finding.
    pub fn unread_in_words(&self) -> Option<String> {
        let (failed, refused): (Vec<_>, Vec<_>) = self.unread.iter().partition(|it| it.has_failed);
        let by_place = refused.iter().copied().into_group_map_by(|it| &it.except).into_iter().sorted_by_key(|it| it.0);
        let part = |(except, kinds): (&Vec<String>, Vec<&Unread>)| {
            let place = if except.is_empty() { "anywhere".into() } else { format!("outside {}", except.join(" and ")) };
            let groups = kinds.iter().map(|it| it.kind.split_once('.').unwrap_or((&it.kind, ""))).chunk_by(|it| it.1);
            let mut named = groups.into_iter().map(|(group, kinds)| {
                let names = kinds.map(|it| it.0).join(", ");
                if group.is_empty() { names } else { format!("{names} ({group})") }
            });
            format!("{} {place}", named.join(", "))
        };
        let causes = [
            (!refused.is_empty())
                .then(|| (format!("you may not list {}", by_place.map(part).join("; nor ")), "Ask as a user who may")),
            (!failed.is_empty()).then(|| {
                (
                    format!("the cluster failed to list {}", failed.iter().map(|it| &it.kind).join(", ")),
                    "See that `kubectl get` lists them",
                )
            }),
        ];
        let (causes, fixes): (Vec<_>, Vec<_>) = causes.into_iter().flatten().unzip();
        (!causes.is_empty()).then(|| {
            format!(
                "{}. Answers that rest on them are conditional, so take nothing for closed. {}",
                causes.join(", and "),
                fixes.join(". ")
            )
        })
    }
}
