//! Indexes the input's objects other than Ray workloads by name, by kind and by what they attach to.

use std::collections::{BTreeMap, HashMap};

use super::{Kind, Object, Typed};
use crate::config::Selector;
use crate::json::{Json, Text};
use crate::krm::annotations::PREVIOUS_NAMES;
use crate::krm::{Labels, Resource, each};
use crate::report::{Code, Report};

pub struct Objects<'a> {
    all: Vec<Object<'a>>,
    /// This index and the following ones hold positions in `all`.
    by_name: ByName<usize>,
    /// Indexes the objects by the names that they had before kustomize added a prefix or a suffix.
    by_former_name: ByName<usize>,
    by_kind: HashMap<&'a str, Vec<usize>>,
    /// Indexes each policy's `targetRefs` by the target's name, and its `targetSelectors` under `*`.
    targeted: ByName<(usize, &'a Json)>,
}

/// A policy, and one of the references by which it attaches.
#[derive(Clone, Copy)]
pub struct Attached<'o> {
    pub policy: &'o Object<'o>,
    /// The listener, rule or port to which the reference is limited.
    pub section: Option<&'o str>,
    /// Whether the reference has the target's API group and names no other namespace than the policy's. Most vendors
    /// refuse any other reference.
    pub is_exact: bool,
}

/// Whether two objects may be in the same namespace. An object without a namespace may be applied to any.
pub fn may_share(a: Option<&str>, b: Option<&str>) -> bool {
    a.zip(b).is_none_or(|(a, b)| a == b)
}

/// An index by name and then by namespace, since one name may occur in thousands of profiles. A missing namespace is
/// stored as the empty text. Entries with the same name and namespace keep their order.
pub struct ByName<T>(BTreeMap<(Text, Text, usize), T>);

impl<T> Default for ByName<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T: Copy> ByName<T> {
    pub fn add(&mut self, name: &str, namespace: Option<&str>, thing: T) {
        self.0.insert((name.into(), namespace.unwrap_or_default().into(), self.0.len()), thing);
    }

    /// Returns the entries of this name that may be in `namespace`, with exact matches first.
    pub fn near(&self, name: &str, namespace: Option<&str>) -> impl Iterator<Item = T> + use<'_, T> {
        let (name, is_anywhere) = (Text::from(name), namespace.is_none());
        let found = move |there: Text| {
            let name = name.clone();
            let from = self.0.range((name.clone(), there.clone(), 0)..);
            from.take_while(move |((its, place, _), _)| *its == name && (is_anywhere || *place == there))
        };
        namespace.map(Text::from).into_iter().chain(["".into()]).flat_map(found).map(|(_, thing)| *thing)
    }
}

impl<'a> Objects<'a> {
    pub fn new(all: Vec<Resource<'a>>) -> Self {
        let (mut by_name, mut by_former_name) = (ByName::default(), ByName::default());
        let (mut by_kind, mut targeted) = (HashMap::<_, Vec<_>>::new(), ByName::default());
        for (position, &resource) in all.iter().enumerate() {
            by_kind.entry(resource.kind()).or_default().push(position);
            by_name.add(resource.name(), resource.namespace(), position);
            for name in resource.annotation(PREVIOUS_NAMES).into_iter().flat_map(|names| names.split(',')) {
                by_former_name.add(name, resource.namespace(), position);
            }
            // Istio's own policies have an index of their own, since a gateway may have thousands.
            if resource.group() == super::security::GROUP {
                continue;
            }
            let spec = &resource.value["spec"];
            let targets = each(&spec["targetRefs"]).chain(spec.get("targetRef")).chain(each(&spec["targetSelectors"]));
            for target in targets {
                let is_local = target["namespaces"]["from"].as_str().is_none_or(|from| from == "Same");
                let namespace = if is_local { target["namespace"].as_str().or(resource.namespace()) } else { None };
                targeted.add(target["name"].as_str().unwrap_or("*"), namespace, (position, target));
            }
        }
        Self { all: all.into_iter().map(Object::from).collect(), by_name, by_former_name, by_kind, targeted }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Object<'a>> {
        self.all.iter()
    }

    pub fn of_kind(&self, group: &'static str, kind: &str) -> impl Iterator<Item = &Object<'a>> + use<'_, 'a> {
        self.of_any_group(kind).filter(move |object| object.group() == group)
    }

    fn of_any_group(&self, kind: &str) -> impl Iterator<Item = &Object<'a>> + use<'_, 'a> {
        self.by_kind.get(kind).into_iter().flatten().map(|&position| &self.all[position])
    }

    /// Returns the objects that `T` can read, without reading them.
    pub fn of<T: Kind>(&self) -> impl Iterator<Item = &Object<'a>> {
        T::KINDS.iter().flat_map(|kind| self.of_any_group(kind)).filter(|object| object.is_a::<T>())
    }

    pub fn all<T: Kind>(&self) -> impl Iterator<Item = Typed<'_, T>> {
        self.of::<T>().filter_map(Object::typed)
    }

    /// Returns the objects of this name that may be in `namespace`, with exact matches first.
    pub fn named(&self, namespace: Option<&str>, name: &str) -> impl Iterator<Item = &Object<'a>> + use<'_, 'a> {
        self.by_name.near(name, namespace).map(|position| &self.all[position])
    }

    pub fn find(&self, group: &str, kind: &str, namespace: Option<&str>, name: &str) -> Option<&Object<'a>> {
        self.named(namespace, name).find(|object| object.is(group, kind))
    }

    pub fn get<T: Kind>(&self, namespace: Option<&str>, name: &str) -> Option<Typed<'_, T>> {
        self.named(namespace, name).find_map(Object::typed)
    }

    pub fn namespace(&self, name: &str) -> Option<&Object<'a>> {
        self.find("", "Namespace", None, name)
    }

    /// Returns the Service that a route means by `name`, which may be a former name: kustomize renames references only
    /// after every function has run.
    pub fn find_service(&self, namespace: Option<&str>, name: &str) -> Option<&Object<'a>> {
        let former = self.by_former_name.near(name, namespace).map(|position| &self.all[position]);
        self.named(namespace, name).chain(former).find(|object| object.is("", "Service"))
    }

    /// Returns the policies that attach to an object by its name or its `labels`, except those of `security.istio.io`.
    pub fn attached(
        &self,
        (group, kind): (&str, &str),
        namespace: Option<&str>,
        name: &str,
        labels: &Labels,
    ) -> Vec<Attached<'_>> {
        let selects = |(_, target): &(_, &Json)| {
            let selector = target.parse().ok().and_then(|it| Selector::read(it).ok());
            selector.is_some_and(|it| it.selects(labels, true) == Some(true))
        };
        let all = self.targeted.near(name, namespace).chain(self.targeted.near("*", namespace).filter(selects));
        let attached = |(position, target): (usize, &'a Json)| {
            let policy = &self.all[position];
            // A selector's group defaults to the Gateway API's. A reference's group has no default.
            let said = target["group"].as_str().unwrap_or(if target["name"].is_null() { group } else { "" });
            let is_exact = said == group && may_share(target["namespace"].as_str(), policy.namespace());
            Attached { policy, section: target["sectionName"].as_str(), is_exact }
        };
        all.filter(|(_, target)| target["kind"] == kind).map(attached).collect()
    }

    /// Follows a chain of ExternalName Services, and returns the namespace and the current name of the last Service.
    pub fn behind_aliases<'n>(&self, namespace: Option<&'n str>, name: &'n str) -> (Option<&'n str>, &'n str)
    where
        'a: 'n,
    {
        let name = self.find_service(namespace, name).map_or(name, Object::name);
        let next = |&(namespace, name): &(Option<&'n str>, &'n str)| {
            let alias = self.find("", "Service", namespace, name)?.resource.value["spec"]["externalName"].as_str()?;
            in_cluster(alias).map(|(there, name)| (there.or(namespace), name))
        };
        std::iter::successors(Some((namespace, name)), next).take(9).last().unwrap_or((namespace, name))
    }
}

/// Returns the namespace and name in a host of the form `name`, `name.namespace` or `name.namespace.svc…`.
pub fn in_cluster(host: &str) -> Option<(Option<&str>, &str)> {
    let mut labels = host.trim_end_matches('.').split('.');
    let (name, namespace) = (labels.next()?, labels.next());
    labels.next().is_none_or(|label| label == "svc").then_some((namespace, name))
}

/// Keeps only the last of several objects with one identity, as applying them would. Reports a replaced policy that
/// differs from the last.
pub fn drop_replaced(objects: &mut Vec<Resource>, given: Option<&str>, report: &mut Report) {
    let mut later = rustc_hash::FxHashMap::default();
    objects.reverse();
    objects.retain(|&object| {
        let Some(name) = object.value["metadata"]["name"].as_str() else { return true };
        let key = (object.group(), object.kind(), object.namespace().or(given), name);
        let last = *later.entry(key).or_insert(object.value);
        let is_policy = object.group() == "security.istio.io" || object.kind() == "NetworkPolicy";
        if is_policy && last["spec"] != object.value["spec"] {
            let message = "a later object has this name too, and replaces this one when both are applied. Rename one";
            report.add(Code::DuplicatePolicy, &object.subject().at("metadata.name"), message);
        }
        std::ptr::eq(last, object.value)
    });
    objects.reverse();
}
