//! The autoscaler that KubeRay runs beside a head.

use super::Cluster;
use crate::config::Version;
use crate::krm::Field;

impl Cluster {
    pub fn autoscaler_has(&self, variable: &str) -> bool {
        self.spec.autoscaler_options.env.iter().any(|own| own.name == variable)
    }

    /// Whether the manifest shows that the autoscaler is v2.
    fn autoscaler_is_v2(&self, kuberay: Option<Version>) -> bool {
        let has_field = kuberay.is_none_or(|version| version >= Version(1, 4, 0));
        match (self.spec.autoscaler_options.version.as_str(), self.head.pod.env("RAY_enable_autoscaler_v2")) {
            (version @ ("v1" | "v2"), _) if has_field => version == "v2",
            (_, Some(variable)) => ["1", "true"].contains(&variable.value.to_lowercase().as_str()),
            _ => self.spec.ray_version.parse().is_ok_and(|version: Version| version >= Version(2, 48, 0)),
        }
    }

    /// What compares a node's address with its pod's, and so misses a node that goes by a DNS name.
    pub fn matches_nodes_by_address(&self, kuberay: Option<Version>) -> Option<(Field, &'static str)> {
        if self.spec.enable_in_tree_autoscaling && !self.autoscaler_is_v2(kuberay) {
            return Some((self.field.key("enableInTreeAutoscaling"), "autoscaler v1, the default up to Ray 2.47,"));
        }
        let history = self.spec.history_server_options.as_ref();
        history.map(|_| (self.field.key("historyServerOptions"), "the history collector"))
    }
}
