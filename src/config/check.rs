//! Declares and reads the settings of an audit, which come from flags or from a RayAccessCheck.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::conform::conform;
use super::macros::section;
use super::name_types::Namespace;
use super::spec::schema_of;
use super::{FailOn, Platform};
use crate::krm::Item;
use crate::report::{Code, Report};

pub const CHECK_KIND: &str = "RayAccessCheck";

section! {
    RayAccessCheck {
        api_version: String,
        kind: String,
        metadata: BTreeMap<String, serde_json::Value>,
        spec: CheckSpec,
    }
}

section! {
    CheckSpec {
        platform: Option<Platform>,
        #[schemars(with = "Option<Namespace>")]
        namespace: Option<String>,
        owner: Option<String>,
        #[schemars(with = "Option<Namespace>")]
        root_namespace: Option<String>,
        trust_domains: Vec<String>,
        fail_on: FailOn,
        ignore: Vec<String>,
        inline_ignores: Option<bool>,
        #[serde(skip)]
        config_files: Vec<std::path::PathBuf>,
    }
}

impl CheckSpec {
    /// Whether `item` is a RayAccessCheck.
    pub fn is_in(item: &Item) -> bool {
        item.resource().is("raygate.fn", CHECK_KIND)
    }

    /// Reads a RayAccessCheck. Returns `None` if `report` then has an error.
    pub fn read(item: &Item, report: &mut Report) -> Option<Self> {
        let subject = item.resource().subject();
        let value = report.check(Code::InvalidInput, &subject.at(""), item.value_as_typed())?;
        report.add_doubts(item, Code::InvalidConfig, &subject);
        let value = conform(&(&value).into(), &schema_of::<RayAccessCheck>(), &subject.at(""), report)?;
        let read: RayAccessCheck = report.check(Code::InvalidConfig, &subject.at(""), serde_json::from_value(value))?;
        report.check_each(Code::InvalidConfig, &subject.at("spec.ignore"), &read.spec.ignore, |it| Code::ignorable(it));
        (!report.has_errors()).then_some(read.spec)
    }
}
