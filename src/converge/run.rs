//! The circumstances of one run.

use crate::config::Config;

/// What a run knows besides its items.
pub struct Run<'a> {
    pub config: &'a Config,
    /// For workloads that name none.
    pub namespace: Option<&'a str>,
    /// The `namespace:` of the kustomization that calls raygate as a generator. kustomize writes it on everything.
    pub imposed_namespace: Option<&'a str>,
    /// The output is stored and rendered again, as under kpt, so it keeps the templates of `profiles`.
    pub keeps_templates: bool,
    /// Nothing takes `local-config` objects out of the output before it is applied.
    pub applied_as_is: bool,
    pub hides_warnings: bool,
}
