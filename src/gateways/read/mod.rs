//! Turns the typed routes and logins of the input into one list of Entrances.
//!
//! A login is proven only if raygate has read everything that affects it. Where a field is left over, the login is
//! unknown, even if the other fields would prove one.

mod entrance;
pub mod gateway_api;
pub mod ingress;
mod istio;
mod istio_policies;
mod istio_requests;
mod kubeflow;
mod openshift;
mod published;
mod traefik;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

pub use entrance::{BackendRef, Entrance, EntranceBackend, Parent, Path, PathKind, Proxy, Rewrite, is_literal};
use itertools::Itertools;
pub use published::of_upgrade;

use crate::cluster::Inventory;
use crate::config::{address_block, names};
use crate::json::Text;
use crate::k8s::{self, Kind, Object, Read};
use crate::krm::{Field, Labels, Place};
use crate::model::{Demand, Guard};

/// The Entrances of one object, and the left-over fields of that object and of the objects that it refers to.
#[derive(Default)]
struct ObjectEntrances<'r> {
    entrances: Vec<Entrance>,
    left_over: Vec<(&'r Object<'r>, Field)>,
}

impl<'r> ObjectEntrances<'r> {
    /// Records the fields of `object` that its reader does not know.
    fn note<T>(&mut self, object: &'r Object<'r>, read: &Read<T>) {
        self.left_over.extend(read.left_over.iter().map(|it| (object, it.field.clone())));
    }
}

/// Holds the caches that the readers share, so that nothing is worked out again for each route.
pub struct EntranceReader<'r> {
    pub inventory: &'r Inventory<'r>,
    settings: ingress::Settings,
    istio: istio_policies::GatewayCache<'r>,
}

impl<'r> EntranceReader<'r> {
    pub fn new(inventory: &'r Inventory<'r>) -> Self {
        Self { inventory, settings: ingress::Settings::default(), istio: istio_policies::GatewayCache::default() }
    }

    fn read(&self, object: &'r Object<'r>) -> Option<ObjectEntrances<'r>> {
        self.read_as(object, published::of_service)
            .or_else(|| self.read_as(object, istio::read))
            .or_else(|| self.read_as(object, ingress::read))
            .or_else(|| self.read_as(object, gateway_api::read))
            .or_else(|| self.read_as(object, traefik::read))
            .or_else(|| self.read_as(object, openshift::read))
            .or_else(|| self.read_as(object, ingress::tcp_services))
    }

    fn read_as<T: Kind>(
        &self,
        object: &'r Object<'r>,
        read: fn(&Self, &'r Object<'r>, &T, &mut ObjectEntrances<'r>),
    ) -> Option<ObjectEntrances<'r>> {
        let (spec, mut found) = (object.is_a::<T>().then(|| object.read::<T>())?, ObjectEntrances::default());
        found.note(object, &spec);
        read(self, object, &spec, &mut found);
        Some(found)
    }
}

pub struct Entrances<'r> {
    pub all: Vec<Rc<Entrance>>,
    /// The fields of routes that no reader knows. Such a field may lead to Ray by itself.
    pub left_over: Vec<(&'r Object<'r>, Field)>,
    /// Holds positions in `all`, by the Service in which the Entrances end.
    by_service: HashMap<(Option<Text>, Text), Vec<usize>>,
    /// Holds the positions in `all` of the Entrances that a workload asks for, by the workload's position.
    by_workload: HashMap<usize, Vec<usize>>,
}

impl<'r> Entrances<'r> {
    pub fn read(inventory: &'r Inventory<'r>) -> Self {
        let (reader, objects) = (EntranceReader::new(inventory), &inventory.objects);
        let (mut all, mut left_over) = (Vec::new(), Vec::new());
        for found in objects.iter().filter_map(|object| reader.read(object)) {
            let unread = found.left_over.first().map(|(object, field)| Rc::new(unknown(object, field)));
            for mut entrance in found.entrances {
                entrance.doubt = unread.clone().or(entrance.doubt);
                all.push(Box::new(entrance));
            }
            left_over.extend(found.left_over);
        }
        all.extend(
            inventory.workloads.iter().flat_map(|workload| published::of_workload(&reader, workload)).map(Box::new),
        );

        let (mut by_service, mut by_workload) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for (position, entrance) in all.iter_mut().enumerate() {
            reader.find_proxy(entrance);
            match &entrance.backend {
                EntranceBackend::Service(BackendRef { namespace, service, .. }) => {
                    let (there, last) = objects.behind_aliases(namespace.as_deref().or(inventory.namespace), service);
                    by_service.entry((there.map(Into::into), last.into())).or_default().push(position);
                }
                EntranceBackend::Pods { workload, .. } => by_workload.entry(*workload).or_default().push(position),
                EntranceBackend::None => {}
            }
        }
        Self { all: all.into_iter().map(Rc::from).collect(), left_over, by_service, by_workload }
    }

    /// Returns the labels of the pods of each gateway that a route attaches to.
    pub fn gateway_pods(&self, inventory: &Inventory) -> Vec<Labels> {
        let parents: HashSet<_> = self.all.iter().map(|entrance| &entrance.parent).collect();
        parents.into_iter().map(|parent| istio::Proxies::pods(parent, inventory).1).collect()
    }

    /// Returns the Entrances that end in a Service of this name, for pods in `namespace`.
    pub fn to_service(&self, namespace: &str, service: &str) -> Vec<&Rc<Entrance>> {
        let found = [Some(namespace.into()), None].map(|namespace| self.by_service.get(&(namespace, service.into())));
        found.into_iter().flatten().flatten().map(|&position| &self.all[position]).collect()
    }

    /// Returns the Entrances that the workload at this position asks for.
    pub fn of_workload(&self, position: usize) -> impl Iterator<Item = &Rc<Entrance>> {
        self.by_workload.get(&position).into_iter().flatten().map(|&position| &self.all[position])
    }
}

/// Whether `object` is a Service or a route of any kind. ingress-nginx's ConfigMap of TCP ports does not count.
pub fn is_route(object: &Object) -> bool {
    object.is_a::<k8s::core::Service>()
        || object.is_a::<k8s::istio::VirtualService>()
        || object.is_a::<k8s::networking::Ingress>()
        || object.is_a::<k8s::gateway_api::Route>()
        || object.is_a::<k8s::traefik::IngressRoute>()
        || object.is_a::<k8s::cloud::OpenShiftRoute>()
}

/// Returns a guard that depends on a field that raygate cannot read. Two such guards are equal only if the field's
/// values are equal.
fn unknown(object: &Object, field: &Field) -> Guard {
    let value = if field.0.is_empty() { object.content() } else { object.field(field) };
    unknown_at(&object.subject().field(field), &value.to_string())
}

fn unknown_at(Place { subject, field }: &Place, value: &str) -> Guard {
    let part = if field.0.is_empty() { String::new() } else { format!("{field} of ") };
    Demand::Unread(format!("{part}{subject}, which raygate cannot read"), names::digest(value)).into()
}

/// Returns a guard that depends on the first field of `typed` that its reader does not know, if there is one.
fn unknown_in<T>(typed: k8s::Typed<T>) -> Option<Guard> {
    typed.read.left_over.first().map(|it| unknown(typed.object, &it.field))
}

/// Returns the demand that a caller's address is in one of `blocks`. No manifest shows who has such an address.
fn addresses<'b>(blocks: impl IntoIterator<Item = &'b str>) -> Guard {
    let blocks = blocks.into_iter().map(str::trim).filter(|it| !it.is_empty()).collect_vec();
    let is_everyone = |it: &&str| address_block(it).is_some_and(|block| block.prefix_len() <= 1);
    if blocks.is_empty() || blocks.iter().any(is_everyone) {
        return Guard::open();
    }
    Guard::any(blocks.iter().map(|block| Demand::Unread(format!("an address in {block}"), String::new())))
}

/// Returns `found`, or a list of only `default` if `found` is empty.
fn or_else<T>(found: impl IntoIterator<Item = T>, default: impl Into<T>) -> Rc<[T]> {
    let found: Vec<_> = found.into_iter().collect();
    if found.is_empty() { [default.into()].into() } else { found.into() }
}
