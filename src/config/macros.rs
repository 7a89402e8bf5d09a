//! Defines the macros that declare the mappings and the enums of a configuration.

/// Declares a mapping in which every field is optional and no other is allowed.
macro_rules! section {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
        #[serde(default, deny_unknown_fields, rename_all = "camelCase")]
        #[allow(clippy::struct_field_names, reason = "the names are those of the YAML")]
        pub struct $name { $($(#[$field_doc])* pub $field: $type,)* }
    };
}
pub(super) use section;

/// Declares a field that takes one of a few words, the first by default.
macro_rules! choice {
    ($name:ident { $($variant:ident = $word:literal),* }) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, JsonSchema)]
        #[derive(clap::ValueEnum, strum::Display, strum::EnumString)]
        pub enum $name {
            #[default]
            $(#[serde(rename = $word)] #[strum(serialize = $word)] $variant,)*
        }
    };
}
pub(super) use choice;
