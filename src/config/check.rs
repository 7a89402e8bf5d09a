//! The settings of an audit, from flags or from a RayAccessCheck.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::conform::conform;
use super::macros::section;
use super::spec::schema_of;
use super::{FailOn, Platform, names};
use crate::krm::{Item, Place};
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
        namespace: Option<String>,
        owner: Option<String>,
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
    pub fn is_in(item: &Item) -> bool {
        item.resource().is("raygate.fn", CHECK_KIND)
    }

    /// Reads a RayAccessCheck. Gives nothing if it reported an error.
    pub fn read(item: &Item, report: &mut Report) -> Option<Self> {
        let subject = item.resource().subject();
        let value = report.check(Code::InvalidInput, &subject.at(""), item.value_as_typed())?;
        report.add_doubts(item, Code::InvalidConfig, &subject);
        let value = conform(&(&value).into(), &schema_of::<RayAccessCheck>(), &subject.at(""), report)?;
        let read: RayAccessCheck = report.check(Code::InvalidConfig, &subject.at(""), serde_json::from_value(value))?;
        read.spec.validate(&subject.at("spec"), report);
        (!report.has_errors()).then_some(read.spec)
    }

    fn validate(&self, place: &Place, report: &mut Report) {
        for (key, text) in [("namespace", &self.namespace), ("rootNamespace", &self.root_namespace)] {
            if let Some(text) = text {
                report.check(Code::InvalidConfig, &place.key(key), names::namespace(text));
            }
        }
        report.check_each(Code::InvalidConfig, &place.key("ignore"), &self.ignore, |text| Code::ignorable(text));
    }
}
