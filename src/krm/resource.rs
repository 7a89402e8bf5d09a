//! Defines `Resource`, a view of one Kubernetes object in the input.

use super::{Field, Item, Origin, Subject, annotations};
use crate::json::Json;

/// The identity of an object for the API server: API group, kind, namespace and name.
pub type Id = (String, String, Option<String>, String);

#[derive(Clone, Copy)]
pub struct Resource<'a> {
    pub value: &'a Json,
    /// The item that is, or holds, this object.
    pub item: &'a Item,
    /// The object's position in the item, if the item is a List.
    pub(super) member: Option<usize>,
}

pub fn id(object: &Json) -> Id {
    Item::new(Json::Null).resource().with(object).id()
}

/// The elements of a `List`, `ProfileList` or the like.
pub fn list_items(value: &Json) -> Option<&Vec<Json>> {
    let items = value["items"].as_array()?;
    value["kind"].as_str()?.ends_with("List").then_some(items)
}

/// Returns the elements of `list`. A value that is not a list has none.
pub fn each(list: &Json) -> impl Iterator<Item = &Json> {
    list.as_array().into_iter().flatten()
}

pub fn as_text(value: &Json) -> Option<String> {
    value.as_text().map(|text| text.to_string())
}

impl Item {
    /// Returns the item as one object, even if it is a List.
    pub fn resource(&self) -> Resource<'_> {
        Resource { value: self.value(), item: self, member: None }
    }

    /// Returns the item itself or, for a List, the objects in it. A document that has only comments gives none.
    pub fn resources(&self) -> Vec<Resource<'_>> {
        fn collect<'a>(resource: Resource<'a>, out: &mut Vec<Resource<'a>>) {
            match list_items(resource.value) {
                Some(values) => {
                    for (index, value) in values.iter().enumerate() {
                        collect(Resource { value, member: resource.member.or(Some(index)), ..resource }, out);
                    }
                }
                None if resource.value.is_null() => {}
                None => out.push(resource),
            }
        }
        let mut out = Vec::new();
        collect(self.resource(), &mut out);
        out
    }
}

impl<'a> Resource<'a> {
    /// Returns the same resource with another value.
    pub fn with(self, value: &'a Json) -> Self {
        Self { value, ..self }
    }

    pub fn api_version(self) -> &'a str {
        self.value["apiVersion"].as_str().unwrap_or_default()
    }

    pub fn group(self) -> &'a str {
        self.api_version().split_once('/').map_or("", |(group, _)| group)
    }

    pub fn kind(self) -> &'a str {
        self.value["kind"].as_str().unwrap_or_default()
    }

    pub fn is(self, group: &str, kind: &str) -> bool {
        self.kind() == kind && self.group() == group
    }

    /// Returns `metadata.name`, or else `metadata.generateName`.
    pub fn name(self) -> &'a str {
        ["name", "generateName"].into_iter().find_map(|key| self.value["metadata"][key].as_str()).unwrap_or_default()
    }

    pub fn namespace(self) -> Option<&'a str> {
        self.value["metadata"]["namespace"].as_str().filter(|namespace| !namespace.is_empty())
    }

    pub fn annotation(self, key: &str) -> Option<&'a str> {
        annotations::get(self.value, key)
    }

    /// Returns the creation timestamp, which only an object that was read from a cluster has.
    pub fn created(self) -> Option<&'a str> {
        self.value["metadata"]["creationTimestamp"].as_str()
    }

    /// Whether the object is marked as local configuration, which orchestrators do not apply to the cluster.
    pub fn is_local(self) -> bool {
        match &self.value["metadata"]["annotations"][annotations::LOCAL_CONFIG] {
            Json::String(text) => text.as_str() != "false",
            other => *other == Json::Bool(true),
        }
    }

    /// Whether the object is an item of its own, and not inside a List.
    pub fn is_whole_item(self) -> bool {
        self.member.is_none()
    }

    pub fn id(self) -> Id {
        (self.group().into(), self.kind().into(), self.namespace().map(Into::into), self.name().into())
    }

    pub fn subject(self) -> Subject {
        Subject {
            api_version: self.api_version().into(),
            kind: self.kind().into(),
            name: self.name().into(),
            namespace: self.namespace().map(Into::into),
            file: self.item.file().map(Into::into),
            origin: Origin::Item(self.item.clone(), self.member),
        }
    }
}

/// Finds the first value at or below `value` that passes `wanted`, which also gets the key that the value is under.
/// `key` is the key of `value` itself.
pub fn find<'v>(value: &'v Json, key: &str, wanted: &impl Fn(&str, &'v Json) -> bool) -> Option<(Field, &'v Json)> {
    fn below<'v>(
        value: &'v Json,
        key: &str,
        at: &dyn Fn() -> Field,
        wanted: &impl Fn(&str, &'v Json) -> bool,
    ) -> Option<(Field, &'v Json)> {
        match value {
            _ if wanted(key, value) => Some((at(), value)),
            Json::Array(items) => {
                items.iter().enumerate().find_map(|(index, item)| below(item, key, &|| at().index(index), wanted))
            }
            Json::Object(fields) => fields.iter().find_map(|(key, field)| below(field, key, &|| at().key(key), wanted)),
            _ => None,
        }
    }
    below(value, key, &|| Field::new(key), wanted)
}
