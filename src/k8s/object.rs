//! One object of the input, with its metadata and access to its typed reader.

use std::any::Any;
use std::cell::OnceCell;
use std::ops::Deref;

use super::{Kind, Opaque, Read};
use crate::json::{Json, Text};
use crate::krm::annotations::GENERATED_BY;
use crate::krm::{Field, Id, Labels, Place, Resource, Subject, each, labels};

pub struct Object<'a> {
    pub(super) resource: Resource<'a>,
    cached_read: OnceCell<Box<dyn Any>>,
}

/// An object together with the typed struct that its reader produced.
pub struct Typed<'o, T> {
    pub object: &'o Object<'o>,
    pub read: &'o Read<T>,
}

impl<'a> From<Resource<'a>> for Object<'a> {
    fn from(resource: Resource<'a>) -> Self {
        Self { resource, cached_read: OnceCell::new() }
    }
}

impl Clone for Object<'_> {
    fn clone(&self) -> Self {
        self.resource.into()
    }
}

impl<'a> Object<'a> {
    pub fn is_a<T: Kind>(&self) -> bool {
        T::KINDS.contains(&self.kind()) && T::GROUPS.contains(&self.group())
    }

    /// Reads the object without caching the result, which saves memory for kinds of which raygate writes thousands.
    pub fn read<T: Kind>(&self) -> Read<T> {
        Read::new(self.at(&Field::new(T::ROOT)))
    }

    /// Reads the object if it is of the kind `T`, and caches the result.
    pub fn typed<T: Kind>(&self) -> Option<Typed<'_, T>> {
        let read = self.is_a::<T>().then(|| self.cached_read.get_or_init(|| Box::new(self.read::<T>())))?;
        Some(Typed { object: self, read: read.downcast_ref()? })
    }

    pub(super) fn at(&self, field: &Field) -> &'a Json {
        field.of(self.resource.value)
    }

    /// Returns the object without `apiVersion`, `metadata` and `status`, for comparing two versions of it.
    pub fn content(&self) -> Opaque {
        let parts = self.resource.value.entries().filter(|(key, _)| !["metadata", "status"].contains(&key.as_str()));
        Opaque(
            parts
                .filter(|(key, _)| *key != "apiVersion")
                .map(|(key, it)| (key, it.clone()))
                .collect::<crate::json::Map>()
                .into(),
        )
    }

    pub fn field(&self, field: &Field) -> Opaque {
        Opaque(self.at(field).clone())
    }

    pub fn group(&self) -> &'a str {
        self.resource.group()
    }

    pub fn kind(&self) -> &'a str {
        self.resource.kind()
    }

    pub fn is(&self, group: &str, kind: &str) -> bool {
        self.resource.is(group, kind)
    }

    pub fn name(&self) -> &'a str {
        self.resource.name()
    }

    pub fn namespace(&self) -> Option<&'a str> {
        self.resource.namespace()
    }

    pub fn id(&self) -> Id {
        self.resource.id()
    }

    pub fn subject(&self) -> Subject {
        self.resource.subject()
    }

    pub fn place(&self, dotted: &str) -> Place {
        self.subject().at(dotted)
    }

    /// Returns the creation time, which only an object that was read from a cluster has.
    pub fn created(&self) -> Option<&'a str> {
        self.resource.created()
    }

    pub fn is_being_deleted(&self) -> bool {
        !self.metadata("deletionTimestamp").is_null()
    }

    /// Whether the object is marked as local configuration, which kustomize and kpt keep from the cluster.
    pub fn is_local(&self) -> bool {
        self.resource.is_local()
    }

    /// Whether an annotation says that raygate made the object. Anyone can write that annotation, so it must not make
    /// an object count as harmless.
    pub fn claims_to_be_generated(&self) -> bool {
        self.annotation(GENERATED_BY).is_some()
    }

    pub fn label(&self, key: &str) -> Option<&'a str> {
        self.metadata("labels")[key].as_str()
    }

    pub fn labels(&self) -> Labels {
        labels(self.metadata("labels"))
    }

    pub fn annotation(&self, key: &str) -> Option<&'a str> {
        self.resource.annotation(key)
    }

    /// Returns an annotation even if the user left the quotes off a number or a boolean.
    pub fn annotation_as_text(&self, key: &str) -> Option<Text> {
        self.metadata("annotations")[key].as_text()
    }

    pub fn annotations(&self) -> Labels {
        labels(self.metadata("annotations"))
    }

    /// Returns the kind and the name of each of the object's `ownerReferences`.
    pub fn owners(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        let text = |value: &'a Json| value.as_str().unwrap_or_default();
        each(self.metadata("ownerReferences")).map(move |it| (text(&it["kind"]), text(&it["name"])))
    }

    fn metadata(&self, key: &str) -> &'a Json {
        &self.resource.value["metadata"][key]
    }
}

impl<'o, T> Typed<'o, T> {
    pub fn spec(self) -> &'o T {
        &self.read.spec
    }

    /// Returns the place of the first field that the object's reader left over.
    pub fn left_over(self) -> Option<Place> {
        self.read.left_over.first().map(|it| self.object.subject().field(&it.field))
    }
}

impl<T> Deref for Typed<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.read.spec
    }
}

impl<T> Clone for Typed<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Typed<'_, T> {}
