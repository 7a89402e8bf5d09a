//! Has a typed reader for each kind that raygate judges, so that planning and auditing never see a raw manifest.
//!
//! A reader accounts for every field. It reads the field, or lists it as harmless, or leaves it over. An object with a
//! left-over field is unknown, and so is an object of a kind that has no reader.

/// Defines a struct for a part of a manifest, in which every field is optional.
macro_rules! fields {
    ($(#[$doc:meta])* $name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, serde::Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        #[allow(clippy::struct_field_names, clippy::struct_excessive_bools, reason = "the fields are the API's")]
        pub struct $name {
            $($(#[$attribute])* pub $field: $type,)*
        }
    };
}

pub mod addons;
pub mod cloud;
pub mod core;
pub mod envoy_filter;
pub mod envoy_gateway;
mod foreign;
pub mod gateway_api;
pub mod istio;
pub mod networking;
mod object;
mod objects;
mod opaque;
pub mod pod;
mod read;
pub mod security;
pub mod traefik;

#[cfg(test)]
mod tests;

pub use foreign::{Scope, is_harmless};
pub use gateway_api::Reference;
pub use object::{Object, Typed};
pub use objects::{Attached, ByName, Objects, drop_replaced, in_cluster, may_share};
pub use opaque::Opaque;
pub use read::{Kind, LeftOver, Read};
