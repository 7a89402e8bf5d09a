//! The objects of the input that are no Ray workloads, found by name and by kind.

use std::collections::{BTreeMap, HashMap};

use crate::config::Selector;
use crate::json::{Json, Text};
use crate::krm::annotations::PREVIOUS_NAMES;
use crate::krm::{Labels, Resource, each};
use crate::report::{Code, Report};

pub struct Objects<'a> {
    pub all: Vec<Resource<'a>>,
    by_name: ByName<Resource<'a>>,
    /// By the names that they had before kustomize added a prefix or a suffix.
    by_former_name: ByName<Resource<'a>>,
    by_kind: HashMap<&'a str, Vec<Resource<'a>>>,
    /// Policies with one of their `targetRefs`, by its name, or with one of their `targetSelectors`, by `*`.
    targeted: ByName<(Resource<'a>, &'a Json)>,
}

/// An object without a namespace may be applied to any.
pub fn may_share(a: Option<&str>, b: Option<&str>) -> bool {
    a.zip(b).is_none_or(|(a, b)| a == b)
}

/// Things by name, then by namespace, since one name may stand in thousands of profiles. No namespace is the empty one.
/// Among equals, they keep their order.
pub(super) struct ByName<T>(BTreeMap<(Text, Text, usize), T>);

impl<T> Default for ByName<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T: Copy> ByName<T> {
    pub fn add(&mut self, name: &str, namespace: Option<&str>, thing: T) {
        self.0.insert((name.into(), namespace.unwrap_or_default().into(), self.0.len()), thing);
    }

    /// Those that may share `namespace`, the surest first.
    pub fn near<'s>(&'s self, name: &str, namespace: Option<&'s str>) -> impl Iterator<Item = T> + use<'s, T> {
        let name = Text::from(name);
        let found = move |there: &'s str| {
            let name = name.clone();
            let from = self.0.range((name.clone(), there.into(), 0)..);
            from.take_while(move |((its, place, _), _)| {
                *its == name && (namespace.is_none() || place.as_str() == there)
            })
        };
        namespace.into_iter().chain([""]).flat_map(found).map(|(_, thing)| *thing)
    }
}

impl<'a> Objects<'a> {
    pub fn new(all: Vec<Resource<'a>>) -> Self {
        let (mut by_name, mut by_former_name) = (ByName::default(), ByName::default());
        let (mut by_kind, mut targeted) = (HashMap::<_, Vec<_>>::new(), ByName::default());
        for &resource in &all {
            by_kind.entry(resource.kind()).or_default().push(resource);
            by_name.add(resource.name(), resource.namespace(), resource);
            for name in resource.annotation(PREVIOUS_NAMES).into_iter().flat_map(|names| names.split(',')) {
                by_former_name.add(name, resource.namespace(), resource);
            }
            let spec = &resource.value["spec"];
            for target in each(&spec["targetRefs"]).chain(spec.get("targetRef")).chain(each(&spec["targetSelectors"])) {
                let is_local = target["namespaces"]["from"].as_str().is_none_or(|from| from == "Same");
                targeted.add(
                    target["name"].as_str().unwrap_or("*"),
                    resource.namespace().filter(|_| is_local),
                    (resource, target),
                );
            }
        }
        Self { all, by_name, by_former_name, by_kind, targeted }
    }

    pub fn of_kind(&self, group: &str, kind: &str) -> impl Iterator<Item = Resource<'a>> {
        self.by_kind.get(kind).into_iter().flatten().copied().filter(move |resource| resource.group() == group)
    }

    pub fn find(&self, group: &str, kind: &str, namespace: Option<&str>, name: &str) -> Option<Resource<'a>> {
        self.find_all(group, kind, namespace, name).next()
    }

    /// All of this kind and name that may be in `namespace`, the surest first.
    pub fn find_all<'s>(
        &'s self,
        group: &'s str,
        kind: &'s str,
        namespace: Option<&'s str>,
        name: &str,
    ) -> impl Iterator<Item = Resource<'a>> + use<'a, 's> {
        self.by_name.near(name, namespace).filter(move |resource| resource.is(group, kind))
    }

    pub fn named<'s>(&'s self, namespace: Option<&'s str>, name: &str) -> impl Iterator<Item = Resource<'a>> {
        self.by_name.near(name, namespace)
    }

    /// The Service that a route means by `name`. kustomize renames references only after every function has run.
    pub fn find_service(&self, namespace: Option<&str>, name: &str) -> Option<Resource<'a>> {
        let mut named = self.by_name.near(name, namespace).chain(self.by_former_name.near(name, namespace));
        named.find(|resource| resource.is("", "Service"))
    }

    /// The policies that attach to this object, each with the reference by which it does.
    pub fn attached(
        &self,
        kind: &str,
        namespace: Option<&str>,
        name: &str,
        labels: &Labels,
    ) -> Vec<(Resource<'a>, &'a Json)> {
        let selects = |(_, target): &(_, &Json)| {
            let selector = target.parse().ok().and_then(|it| Selector::read(it).ok());
            selector.is_some_and(|it| it.selects(labels, true) == Some(true))
        };
        let all = self.targeted.near(name, namespace).chain(self.targeted.near("*", namespace).filter(selects));
        all.filter(|(_, target)| target["kind"] == kind).collect()
    }

    /// The Service in which a chain of ExternalName Services ends, under the name that it has now.
    pub fn behind_aliases<'n>(&self, namespace: Option<&'n str>, name: &'n str) -> (Option<&'n str>, &'n str)
    where
        'a: 'n,
    {
        let name = self.find_service(namespace, name).map_or(name, Resource::name);
        let next = |&(namespace, name): &(Option<&'n str>, &'n str)| {
            let alias = self.find("", "Service", namespace, name)?.value["spec"]["externalName"].as_str()?;
            in_cluster(alias).map(|(there, name)| (there.or(namespace), name))
        };
        std::iter::successors(Some((namespace, name)), next).take(9).last().unwrap_or((namespace, name))
    }
}

/// The namespace and name in `name`, `name.namespace` or `name.namespace.svc…`.
pub fn in_cluster(host: &str) -> Option<(Option<&str>, &str)> {
    let mut labels = host.split('.');
    let (name, namespace) = (labels.next()?, labels.next());
    labels.next().is_none_or(|label| label == "svc").then_some((namespace, name))
}

/// Of several objects with one name, only the last is left once all are applied.
pub(super) fn drop_replaced(objects: &mut Vec<Resource>, given: Option<&str>, report: &mut Report) {
    let mut later = HashMap::new();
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
