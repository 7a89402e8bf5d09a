//! Indexes Istio's policies: those of the input, and those that the platform has already.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::index::Index;
use super::waypoints::Waypoint;
use super::{AssumptionKey, Installation, Inventory, kubeflow};
use crate::istio::{Author, PeerAuthentication, Policy, TargetRef};
use crate::json::Text;
use crate::k8s::core::ConfigMap;
use crate::k8s::istio::MeshConfig;
use crate::k8s::security::{GROUP as SECURITY, RequestAuthentication};
use crate::k8s::{Object, Objects, Typed, gateway_api};
use crate::krm::{Item, Labels, Resource, selects};
use crate::ray::Workload;
use crate::report::{Code, Report};

const EXAMPLE_OWNER: &str = "owner@example.com";

pub struct Policies {
    /// The input's policies come first, so that a verdict names the user's rule if Kubeflow's would match too.
    pub authorization: Index<Policy>,
    pub peers: Index<PeerAuthentication>,
    /// The positions of the policies with `targetRefs`, by namespace and target.
    attached: HashMap<(Option<String>, TargetRef), Vec<usize>>,
    /// The mesh's external authorization providers that admit every request while their service is down.
    failing_open: HashSet<Text>,
    /// `owners` and `contributors` are keyed by profile.
    owners: HashMap<String, String>,
    contributors: HashMap<String, Vec<String>>,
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
        let owners = objects.iter().filter_map(kubeflow::owner);
        let maps = objects.of::<ConfigMap>().filter(|it| it.name().starts_with("istio"));
        let meshes: Vec<_> = maps.filter_map(|it| MeshConfig::of(&it.read::<ConfigMap>())).collect();
        let mut this = Self {
            authorization: Index::new(Vec::new(), |it| (None, &it.selector)),
            peers: Index::new(peers.collect(), |it| (it.subject.namespace.as_deref(), &it.selector)),
            attached: HashMap::new(),
            failing_open: meshes.iter().flat_map(MeshConfig::failing_open).cloned().collect(),
            owners: owners.map(|(profile, owner)| (profile.into(), owner)).collect(),
            contributors: HashMap::new(),
            owner_of_all: installation.get(AssumptionKey::Owner).map(Into::into),
        };
        let written = objects.of_kind(SECURITY, "AuthorizationPolicy").map(|resource| {
            let author = match resource.claims_to_be_generated() {
                true => Author::Raygate,
                false if installation.is_kubeflow() && kubeflow::is_own(resource) => Author::Kubeflow,
                false => Author::User,
            };
            let mut policy =
                Policy { author, namespace: resource.namespace().or(given).map(Into::into), ..Policy::read(resource) };
            if author == Author::Raygate {
                policy
                    .rules
                    .iter_mut()
                    .for_each(|rule| kubeflow::read_groups(rule, inventory.installation_of(resource)));
            }
            policy
        });
        let mut all: Vec<_> = written.collect();
        for policy in &all {
            let Some(profile) = &policy.namespace else { continue };
            let users = kubeflow::contributors(policy, installation).map(String::from);
            users.for_each(|user| this.contributors.entry(profile.clone()).or_default().push(user));
        }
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

    /// Returns the policies that Kubeflow always installs, except those that the input has.
    fn of_kubeflow(&self, objects: &Objects, workloads: &[Workload], installation: &Installation) -> Vec<Policy> {
        let profiles: BTreeSet<_> = workloads.iter().filter_map(|workload| workload.namespace.as_deref()).collect();
        let of_profile = |name| kubeflow::profile_policies(installation.of(Some(name)), name, self.owner(name));
        let standing = profiles.into_iter().flat_map(of_profile);
        let unless_written = |value: serde_json::Value| {
            let item = Item::new(value.into());
            let object = &Object::from(item.resource());
            let written = objects.find(SECURITY, object.kind(), object.namespace(), object.name());
            written.is_none().then(|| Policy { author: Author::Kubeflow, ..Policy::read(object) })
        };
        standing.chain([kubeflow::mesh_policy(&installation.root_namespace)]).filter_map(unless_written).collect()
    }

    /// Returns the policies that `waypoint` enforces on calls to a Service, given by namespace and name, or else on
    /// calls to a pod. No policy without `targetRefs` is among them, not even the root namespace's.
    pub fn at_waypoint(&self, waypoint: &Waypoint, service: Option<(&str, &str)>, root: &str) -> Vec<&Policy> {
        let gateway = (waypoint.account.namespace.as_str(), TargetRef::Gateway(waypoint.name.clone()));
        let service = service.map(|(namespace, name)| (namespace, TargetRef::Service(name.into())));
        let local = [gateway].into_iter().chain(service);
        let keys = local.flat_map(|(namespace, target)| [(Some(namespace.into()), target.clone()), (None, target)]);
        let keys = keys.chain([(Some(root.into()), TargetRef::Waypoints)]);
        let positions: BTreeSet<_> = keys.filter_map(|key| self.attached.get(&key)).flatten().collect();
        positions.into_iter().map(|&position| &self.authorization.all[position]).collect()
    }

    /// Returns the owner of `profile`, or a placeholder address if the owner is unknown.
    pub fn owner(&self, profile: &str) -> &str {
        self.known_owner(profile).unwrap_or(EXAMPLE_OWNER)
    }

    pub fn known_owner(&self, profile: &str) -> Option<&str> {
        self.owner_of_all.as_ref().or(self.owners.get(profile)).map(String::as_str)
    }

    pub fn contributors(&self, profile: &str) -> &[String] {
        self.contributors.get(profile).map_or(&[], Vec::as_slice)
    }

    /// Whether the input shows `namespace` to be a Kubeflow profile and also names its owner.
    pub fn is_profile(&self, namespace: &str) -> bool {
        self.owners.contains_key(namespace)
    }

    pub fn fails_open(&self, provider: &str) -> bool {
        self.failing_open.contains(provider)
    }

    /// Whether a policy that may be applied to `namespace` asks for a login.
    pub fn has_login_in(&self, namespace: Option<&str>) -> bool {
        self.authorization
            .all
            .iter()
            .any(|it| crate::k8s::may_share(it.namespace.as_deref(), namespace) && it.asks_for_login())
    }

    /// Returns the policies that name this Gateway in their `targetRefs`.
    pub fn at_gateway(&self, namespace: Option<&str>, name: &str) -> impl Iterator<Item = &Policy> {
        let positions = self.attached.get(&(namespace.map(Into::into), TargetRef::Gateway(name.into())));
        positions.into_iter().flatten().map(|&position| &self.authorization.all[position])
    }
}

impl Inventory<'_> {
    /// Returns the RequestAuthentications in `namespaces` that select `pods` or target one of `gateways`. A gateway is
    /// given by namespace and name.
    pub fn request_authentications(
        &self,
        namespaces: &[Option<&str>],
        pods: &Labels,
        gateways: &[(Option<&str>, &str)],
    ) -> Vec<Typed<'_, RequestAuthentication>> {
        let applies = |it: &Typed<RequestAuthentication>| {
            let (mut targets, there) =
                (it.target_refs.iter().chain(&it.target_ref).peekable(), it.object.namespace().or(self.namespace));
            if targets.peek().is_none() {
                return selects(&it.selector.match_labels, pods);
            }
            targets.any(|to| {
                to.kind_or("", "") == (gateway_api::GROUP, "Gateway") && gateways.contains(&(there, &to.name))
            })
        };
        let near = self
            .objects
            .of::<RequestAuthentication>()
            .filter(|it| namespaces.contains(&it.namespace().or(self.namespace)));
        near.filter_map(Object::typed).filter(applies).collect()
    }
}

/// Reports an Istio policy that is malformed or of no known kind, which the user would believe to be in force.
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
