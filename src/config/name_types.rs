//! Declares a type for each kind of name, which cannot hold a name that the API server would refuse.
//!
//! Each type gives its own name as the `format` of its schema. That lets `conform` report every invalid name with its
//! field, where serde would stop at the first.

use std::borrow::Cow;
use std::ops::Deref;
use std::str::FromStr;

use anyhow::Result;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::names;

macro_rules! name_types {
    ($($(#[$doc:meta])* $name:ident = $rule:expr;)*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize, derive_more::Display)]
            #[serde(try_from = "String")]
            pub struct $name(String);

            impl $name {
                #[allow(dead_code, reason = "each kind of name reads like a `String`, whether or not it is used so")]
                pub fn as_str(&self) -> &str {
                    &self.0
                }
            }

            impl FromStr for $name {
                type Err = anyhow::Error;

                fn from_str(text: &str) -> Result<Self> {
                    $rule(text).map(|text| Self(text.into()))
                }
            }

            impl TryFrom<String> for $name {
                type Error = anyhow::Error;

                fn try_from(text: String) -> Result<Self> {
                    text.parse()
                }
            }

            impl Deref for $name {
                type Target = str;

                fn deref(&self) -> &str {
                    &self.0
                }
            }

            impl JsonSchema for $name {
                fn schema_name() -> Cow<'static, str> {
                    stringify!($name).into()
                }

                fn json_schema(_: &mut SchemaGenerator) -> Schema {
                    json_schema!({"type": "string", "format": stringify!($name)})
                }
            }
        )*

        /// Checks `text` as the kind of name that `schema` asks for, if it asks for one.
        pub(super) fn check_format(text: &str, schema: &Value) -> Result<()> {
            match schema["format"].as_str() {
                $(Some(stringify!($name)) => text.parse::<$name>().map(drop),)*
                _ => Ok(()),
            }
        }
    };
}

name_types! {
    Namespace = names::namespace;
    /// The name of most kinds of object, such as a ServiceAccount, a Secret, an IngressClass or a Gateway.
    ObjectName = names::object;
    ServiceName = service;
    PortName = names::port;
    /// The name of a Gateway's listener.
    SectionName = names::object;
    DomainName = names::object;
    GroupName = names::group;
    KindName = names::kind;
    LabelKey = names::label_key;
    LabelValue = names::label_value;
    AnnotationKey = names::annotation_key;
    HeaderName = names::token;
    CookieName = names::token;
}

fn service(text: &str) -> Result<&str> {
    names::service(text, 63)
}

/// The schema of a mapping whose keys are checked as well as its values.
pub(super) fn mapping<K: JsonSchema, V: JsonSchema>(generator: &mut SchemaGenerator) -> Schema {
    let (keys, values) = (K::json_schema(generator), V::json_schema(generator));
    json_schema!({"type": "object", "propertyNames": keys, "additionalProperties": values})
}
