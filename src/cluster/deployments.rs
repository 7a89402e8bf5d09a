//! What the Deployments of the input show of KubeRay's operator and of istiod.

use super::OPERATOR_LABEL;
use crate::config::{Account, Config, Version};
use crate::json::Json;
use crate::krm::Resource;

#[derive(Default)]
pub struct Deployments {
    pub operator: Option<Account>,
    pub kuberay: Option<Version>,
    /// The oldest, where there are several revisions.
    pub istio: Option<Version>,
}

impl Deployments {
    pub fn read(resources: &[Resource]) -> Self {
        let labelled = |(key, value): (&'static str, &'static str)| {
            let all = resources.iter().copied().filter(|it| it.is("apps", "Deployment") && !it.is_local());
            all.filter(move |it| template(*it)["metadata"]["labels"][key] == value)
        };
        let istio = labelled(("app", "istiod")).filter_map(version).min();
        // Of several operators, nothing tells which one serves these workloads.
        let [operator] = labelled(OPERATOR_LABEL).collect::<Vec<_>>()[..] else {
            return Self { istio, ..Self::default() };
        };
        let account = template(operator)["spec"]["serviceAccountName"].as_str().unwrap_or("default");
        let account = operator.namespace().and_then(|namespace| format!("{namespace}/{account}").parse().ok());
        Self { operator: account.filter(|it| *it != Account::kubeflow_gateway()), kuberay: version(operator), istio }
    }

    /// `config` with these in the fields that it leaves unset. Manifests that may not override it have no say.
    pub fn complete(self, config: &Config) -> Config {
        let mut config = config.clone();
        if config.obeys_workloads() {
            if config.spec.access.operator.is_none() {
                config.operator = self.operator.or(config.operator);
            }
            if config.spec.access.istio_version.is_none() {
                config.istio = self.istio.unwrap_or(config.istio);
            }
            config.kuberay = config.kuberay.or(self.kuberay);
        }
        config
    }
}

fn template(deployment: Resource<'_>) -> &Json {
    &deployment.value["spec"]["template"]
}

/// By the tag of its first image, such as `v1.7.0` or `1.29.1-distroless`.
fn version(deployment: Resource) -> Option<Version> {
    let image = template(deployment)["spec"]["containers"][0]["image"].as_str()?.split('@').next()?;
    let (_, tag) = image.rsplit('/').next()?.split_once(':')?;
    tag.trim_start_matches('v').split('-').next()?.parse().ok()
}
