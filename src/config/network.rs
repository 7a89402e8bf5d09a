//! Declares the values of `mesh.mode` and of a role, and the section `networkPolicy`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::macros::{choice, section};
use super::name_types::{LabelKey, LabelValue, Namespace, mapping};
use crate::krm::Labels;

choice!(MeshMode { Sidecar = "sidecar", Direct = "direct", Ambient = "ambient" });
choice!(AccessRole { View = "view", Serve = "serve", Metrics = "metrics", Run = "run" });

section! {
    /// A NetworkPolicy for each workload, made from the same grants as the mesh's policy.
    NetworkPolicy {
        /// Default: on under `platform: none` and under `mesh.mode: direct`, else off. It works on every platform.
        enabled: Option<bool>,
        /// Further pods to admit. In a mesh, the sidecar's policy must admit them too.
        from: Vec<NetworkPeer>,
    }
}

section! {
    NetworkPeer {
        /// Default: the workload's own.
        namespace: Option<Namespace>,
        /// Default: every pod of that namespace.
        #[schemars(schema_with = "mapping::<LabelKey, LabelValue>")]
        pod_labels: Labels,
        /// Chooses the ports: `view` the dashboard, `serve`, `metrics`, or `run` for the dashboard and Ray Client.
        role: Option<AccessRole>,
    }
}
