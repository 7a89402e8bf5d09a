//! Reads and writes `generated-with`, which lists a workload's generated objects so that a missing one is noticed.
//!
//! The value is `Kind/name,name Kind/namespace:name …`, and starts with the bearer, the object that has the annotation.
//! A name has a namespace only if that differs from the bearer's. A cluster-scoped object has the empty namespace.

use itertools::Itertools;

use crate::k8s::{Object, Objects};
use crate::krm::annotations::{GENERATED_FOR, GENERATED_WITH};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ListedObject {
    pub kind: String,
    pub namespace: Option<String>,
    pub name: String,
}

/// A parsed `generated-with` annotation. An overlay may have put a prefix and a suffix around every name in it.
pub struct Listing<'a> {
    pub prefix: &'a str,
    pub suffix: &'a str,
    /// The listed objects, with the prefix and suffix added to their names.
    pub objects: Vec<ListedObject>,
}

impl ListedObject {
    pub fn of(object: &Object) -> Self {
        Self { kind: object.kind().into(), namespace: object.namespace().map(Into::into), name: object.name().into() }
    }

    pub fn is_in(&self, objects: &Objects) -> bool {
        objects.named(self.namespace.as_deref(), &self.name).any(|it| it.kind() == self.kind)
    }
}

impl<'a> Listing<'a> {
    /// Returns the value of the annotation for `bearer`, which lists `bearer` and then `all`.
    pub fn write(bearer: &Object, all: &[Object]) -> String {
        let mut by_kind = indexmap::IndexMap::<_, Vec<_>>::new();
        for object in [bearer].into_iter().chain(all) {
            let name = match object.namespace() {
                there if there == bearer.namespace() => object.name().into(),
                there => format!("{}:{}", there.unwrap_or_default(), object.name()),
            };
            by_kind.entry(object.kind()).or_default().push(name);
        }
        by_kind.iter().map(|(kind, names)| format!("{kind}/{}", names.iter().unique().join(","))).join(" ")
    }

    /// Returns `None` if `bearer` lacks the annotation, or if its name does not contain the first listed name.
    pub fn read(bearer: &Object<'a>) -> Option<Self> {
        let kinds = bearer.annotation(GENERATED_WITH)?.split_whitespace().filter_map(|part| part.split_once('/'));
        let entries = kinds.flat_map(|(kind, names)| names.split(',').map(move |name| (kind, name))).collect_vec();
        let (_, former) = entries.first().filter(|(kind, _)| *kind == bearer.kind())?;
        let (prefix, suffix) = bearer.name().split_once(former)?;
        let listed = |(kind, entry): (&str, &str)| {
            let (there, name) = entry.split_once(':').unwrap_or((bearer.namespace().unwrap_or_default(), entry));
            let namespace = (!there.is_empty()).then(|| there.into());
            ListedObject { kind: kind.into(), namespace, name: format!("{prefix}{name}{suffix}") }
        };
        Some(Self { prefix, suffix, objects: entries.into_iter().map(listed).collect() })
    }

    /// Whether most of the listed objects exist under these names. That is false for a user's copy of the bearer.
    pub fn is_borne_out(&self, objects: &Objects) -> bool {
        2 * self.objects.iter().filter(|it| it.is_in(objects)).count() > self.objects.len()
    }
}

/// Returns the workloads that `object` was generated for, each as its kind and its name at that time.
pub fn generated_for<'a>(object: &Object<'a>) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
    object.annotation(GENERATED_FOR).into_iter().flat_map(|list| list.split(',')).filter_map(|it| it.split_once('/'))
}

/// Whether `object` has any `ownerReferences`. An owner may copy raygate's annotations, as istiod does for a waypoint.
pub fn is_owned_by_controller(object: &Object) -> bool {
    object.owners().next().is_some()
}
