//! Istio's policies: those of the input, and those that the platform has already.

use std::collections::{BTreeSet, HashMap};

use super::index::Index;
use super::waypoints::Waypoint;
use super::{Installation, Inventory, Key, Objects, kubeflow};
use crate::istio::{Author, PeerAuthentication, Policy, Target};
use crate::json::Json;
use crate::krm::annotations::GENERATED_BY;
use crate::krm::{Item, Resource};
use crate::ray::Workload;
use crate::report::{Code, Report};

const SECURITY: &str = "security.istio.io";
const EXAMPLE_OWNER: &str = "owner@example.com";

pub struct Policies {
    /// Those of the input first, so that a verdict names the user's rule where Kubeflow's would do too.
    pub authorization: Index<Policy>,
    pub peers: Index<PeerAuthentication>,
    /// The positions of those with `targetRefs`, by namespace and target.
    attached: HashMap<(Option<String>, Target), Vec<usize>>,

    /// By profile.
    owners: HashMap<String, String>,
    owner_of_all: Option<String>,
}

impl Policies {
    pub(super) fn read(
        inventory @ &Inventory { ref objects, ref workloads, installation, namespace: given, .. }: &Inventory,
    ) -> Self {
        let peers = objects.of_kind(SECURITY, "PeerAuthentication").map(|resource| {
            let mut peer = PeerAuthentication::read(resource);
            peer.subject.namespace = resource.namespace().or(given).map(Into::into);
            peer
        });
        let owners = objects.all.iter().filter_map(|&resource| kubeflow::owner(resource));
        let mut this = Self {
            authorization: Index::new(Vec::new(), |it| (None, &it.selector)),
            peers: Index::new(peers.collect(), |it| (it.subject.namespace.as_deref(), &it.selector)),
            attached: HashMap::new(),

            owners: owners.map(|(profile, owner)| (profile.into(), owner.into())).collect(),
            owner_of_all: installation.get(Key::Owner).map(Into::into),
        };
        let written = objects.of_kind(SECURITY, "AuthorizationPolicy").map(|resource| {
            let author = match resource.annotation(GENERATED_BY) {
                Some(_) => Author::Raygate,
                None if installation.is_kubeflow() && kubeflow::is_own(resource) => Author::Kubeflow,
                None => Author::User,
            };
            Policy { author, namespace: resource.namespace().or(given).map(Into::into), ..Policy::read(resource) }
        });
        let mut all: Vec<_> = written.collect();
        if installation.is_kubeflow() {
            let standing = this.of_kubeflow(objects, workloads, installation).into_iter();
            all.extend(
                standing
                    .filter(|it| inventory.may_lack(super::AUTHORIZATION, it.namespace.as_deref().unwrap_or_default())),
            );
        }
        for (position, policy) in all.iter().enumerate() {
            for target in &policy.targets {
                this.attached.entry((policy.namespace.clone(), target.clone())).or_default().push(position);
            }
        }
        Self { authorization: Index::new(all, |it| (it.namespace.as_deref(), &it.selector)), ..this }
    }

    /// Kubeflow's standing policies, unless the input has them.
    fn of_kubeflow(&self, objects: &Objects, workloads: &[Workload], installation: &Installation) -> Vec<Policy> {
        let profiles: BTreeSet<_> = workloads.iter().filter_map(|workload| workload.namespace.as_deref()).collect();
        let of_profile = |name| kubeflow::profile_policies(installation.of(Some(name)), name, self.owner(name));
        let standing = profiles.into_iter().flat_map(of_profile);
        let item = Item::new(Json::Null);
        let unless_written = |value: serde_json::Value| {
            let value = value.into();
            let resource = item.resource().with(&value);
            let written = objects.find(SECURITY, resource.kind(), resource.namespace(), resource.name());
            written.is_none().then(|| Policy { author: Author::Kubeflow, ..Policy::read(resource) })
        };
        standing.chain([kubeflow::mesh_policy(&installation.root_namespace)]).filter_map(unless_written).collect()
    }

    /// Those that `waypoint` enforces on calls to a Service, given by namespace and name, or else on calls to a pod.
    /// No policy without `targetRefs` is among them, not even the root namespace's.
    pub fn at_waypoint(&self, waypoint: &Waypoint, service: Option<(&str, &str)>, root: &str) -> Vec<&Policy> {
        let gateway = (waypoint.account.namespace.as_str(), Target::Gateway(waypoint.name.clone()));
        let service = service.map(|(namespace, name)| (namespace, Target::Service(name.into())));
        let local = [gateway].into_iter().chain(service);
        let keys = local.flat_map(|(namespace, target)| [(Some(namespace.into()), target.clone()), (None, target)]);
        let keys = keys.chain([(Some(root.into()), Target::Waypoints)]);
        let positions: BTreeSet<_> = keys.filter_map(|key| self.attached.get(&key)).flatten().collect();
        positions.into_iter().map(|&position| &self.authorization.all[position]).collect()
    }

    pub fn owner(&self, profile: &str) -> &str {
        self.known_owner(profile).unwrap_or(EXAMPLE_OWNER)
    }

    pub fn known_owner(&self, profile: &str) -> Option<&str> {
        self.owner_of_all.as_ref().or(self.owners.get(profile)).map(String::as_str)
    }

    pub fn is_profile(&self, namespace: &str) -> bool {
        self.owners.contains_key(namespace)
    }

    /// Those that name this Gateway in their `targetRefs`.
    pub fn at_gateway(&self, namespace: Option<&str>, name: &str) -> impl Iterator<Item = &Policy> {
        let positions = self.attached.get(&(namespace.map(Into::into), Target::Gateway(name.into())));
        positions.into_iter().flatten().map(|&position| &self.authorization.all[position])
    }
}

/// A policy that raygate passed by in silence would pass for one that holds.
pub(super) fn report_unreadable(resource: Resource, report: &mut Report) {
    const KINDS: [&str; 3] = ["AuthorizationPolicy", "PeerAuthentication", "RequestAuthentication"];
    let (group, known) = (resource.group(), KINDS.contains(&resource.kind()));
    if known && group == SECURITY {
        report.add_doubts(resource.item, Code::InvalidPolicy, &resource.subject());
    } else if group == SECURITY || (known && (group.is_empty() || group.contains("istio"))) {
        let message = format!("Istio has no such kind, so this guards nothing. {SECURITY} has {}", KINDS.join(", "));
        report.add(Code::InvalidPolicy, &resource.subject().at("kind"), message);
    }
}
