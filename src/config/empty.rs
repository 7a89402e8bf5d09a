//! Decides which fields may lack a value, as commented-out lines and unset variables leave them.
//!
//! Leaving a field out often selects or admits more than any value would. So a field without a value is an error unless
//! it is listed here, which makes a new field safe by default.

use serde_json::Value;

pub const EMPTY_ENTRY: &str = "this entry has no value. Write one, or remove the entry";
pub const EMPTY_FIELD: &str = "this has no value, and its default may admit or select more than you mean. Write a \
                               value, or remove the field to take the default";

/// Each entry has the key of a section, and the names of its fields separated by spaces.
type Fields = [(&'static str, &'static str)];

/// The fields whose default admits nobody whom a value would keep out. A null there stands for the default.
const HARMLESS_DEFAULT: &Fields = &[
    ("", "apiVersion kind metadata spec"),
    ("spec", "namespace labels replaces kuberayVersion kubernetesVersion runtimeClusters files clusters profiles"),
    ("spec", "kubeflow access mesh networkPolicy ingress kubeflowGateway httpRoute monitoring"),
    ("spec", "owner rootNamespace trustDomains ignore"),
    ("matchExpressions", "values"),
    ("kubeflow", "userHeader userPrefix sessionCookie gatewayAccount issuer jwksUri"),
    ("access", "allowAnyNamespace istioVersion metricsFrom grants"),
    ("grants", "role users groups accounts ipBlocks"),
    ("mesh", "enabled mode waypoint extraPorts externalPorts serviceRanges workerPorts nodeAddress clusterDomain"),
    ("networkPolicy", "from"),
    ("ingress", "controller className annotations host tls backend layout name auth source"),
    ("tls", "hosts secretName"),
    ("hosts", "host"),
    ("auth", "mode url signIn keepAuthorization provider jwksUri clientSecret scopes keysSecret header"),
    ("allow", "users groups everyone"),
    ("source", "serviceAccount ipBlocks trusted"),
    // This route grants nothing, so the policy alone decides who gets in by it.
    ("kubeflowGateway", "enabled gateway path servePath"),
    ("httpRoute", "parentRefs implementation host"),
    ("parentRefs", "group kind"),
    ("monitoring", "prometheusUrl grafanaUrl grafanaPublicUrl"),
    ("profiles", "names fromInput"),
    ("clusters", "dashboardPort"),
];

/// Further fields in which `""`, `[]` or `{}` has a meaning of its own, or gets an error of its own.
const MEANINGFUL_EMPTY: &Fields = &[
    ("spec", "selector"),
    ("access", "principals operator"),
    ("grants", "profiles"),
    ("ingress", "hosts path"),
    ("paths", "path"),
    ("auth", "allow"),
    ("kubeflowGateway", "endpoints"),
    ("httpRoute", "hosts path auth source"),
];

fn lists(fields: &Fields, section: &str, key: &str) -> bool {
    fields.iter().any(|(own, keys)| *own == section && keys.split(' ').any(|it| it == key))
}

/// Whether the field `key` of `section` lacks a value that it must have.
pub fn lacks_value(section: &str, key: &str, value: &Value) -> bool {
    let is_empty = match value {
        Value::String(text) => text.trim().is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        _ => false,
    };
    (value.is_null() || (is_empty && !lists(MEANINGFUL_EMPTY, section, key))) && !lists(HARMLESS_DEFAULT, section, key)
}
