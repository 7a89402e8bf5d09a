//! Reads a few facts from kinds that admit no caller, such as Kueue's and Prometheus's. Their other fields are
//! harmless.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;

use super::pod::{Metadata, Named};
use super::{Kind, Object, Reference, Typed};
use crate::config::ServicePort;
use crate::json::Text;

macro_rules! kind {
    ($name:ident, $group:expr, $kinds:expr) => {
        impl Kind for $name {
            const GROUPS: &[&str] = &[$group];
            const KINDS: &[&str] = &$kinds;
            const HARMLESS: &[&str] = &["*"];
        }
    };
}

fields!(Profile { owner: Named });
kind!(Profile, "kubeflow.org", ["Profile"]);

fields!(Certificate { secret_name: Text });
kind!(Certificate, "cert-manager.io", ["Certificate"]);

const MONITORING: &str = "monitoring.coreos.com";

fields!(Monitor {
    selector: Option<LabelSelector>,
    namespace_selector: NamespaceSelector,
    #[serde(alias = "podMetricsEndpoints")]
    endpoints: Vec<Endpoint>,
});
fields!(NamespaceSelector { any: bool, match_names: Vec<Text> });
fields!(Endpoint {
    port: Option<ServicePort>,
    port_number: Option<ServicePort>,
    target_port: Option<ServicePort>,
    path: Option<Text>,
    scheme: Text,
});
kind!(Monitor, MONITORING, ["PodMonitor", "ServiceMonitor"]);

fields!(Prometheus { pod_metadata: Metadata, service_account_name: Text });
kind!(Prometheus, MONITORING, ["Prometheus"]);

const KUEUE: &str = "kueue.x-k8s.io";

fields!(LocalQueue { cluster_queue: Text });
kind!(LocalQueue, KUEUE, ["LocalQueue"]);

fields!(ClusterQueue { admission_checks: Vec<Text>, admission_checks_strategy: CheckStrategy });
fields!(CheckStrategy { admission_checks: Vec<Named> });
kind!(ClusterQueue, KUEUE, ["ClusterQueue"]);

fields!(AdmissionCheck { controller_name: Text });
kind!(AdmissionCheck, KUEUE, ["AdmissionCheck"]);

fields!(RoleBinding { role_ref: Reference, subjects: Vec<Reference> });

impl Kind for RoleBinding {
    const GROUPS: &[&str] = &["rbac.authorization.k8s.io"];
    const KINDS: &[&str] = &["RoleBinding", "ClusterRoleBinding"];
    const ROOT: &str = "";
    const HARMLESS: &[&str] = &["*"];
}

impl<'o> Typed<'o, RoleBinding> {
    /// Returns the namespace and the name of each ServiceAccount among the binding's subjects.
    pub fn accounts(self) -> impl Iterator<Item = (Option<&'o str>, &'o str)> {
        let accounts = self.spec().subjects.iter().filter(|it| it.kind.as_deref() == Some("ServiceAccount"));
        accounts.map(move |it| (it.namespace.as_deref().or(self.object.namespace()), it.name.as_str()))
    }
}

pub const ADMISSION: &str = "admissionregistration.k8s.io";

impl<'a> Object<'a> {
    /// Returns the one namespace to which an admission policy, or its binding, applies.
    pub fn admitted_namespace(&self) -> Option<&'a str> {
        if self.group() != ADMISSION {
            return None;
        }
        let spec = &self.resource.value["spec"];
        let scopes = ["matchConstraints", "matchResources"].map(|key| &spec[key]["namespaceSelector"]["matchLabels"]);
        scopes.iter().find_map(|it| it["kubernetes.io/metadata.name"].as_str())
    }
}
