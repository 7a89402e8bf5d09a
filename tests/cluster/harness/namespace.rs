//! A namespace that lasts as long as one test.

use serde_json::{Value, json};

use super::kubectl::{self, kubectl};
use super::pod::Pod;
use super::process::{command, wait_for, wait_up_to};
use super::{manifests, mode};
use crate::support::*;

/// It is deleted when dropped, unless `RAYGATE_KEEP` is set. If the test is failing, its events and logs are printed.
pub struct Namespace {
    pub name: String,
}

impl Namespace {
    /// A Kubeflow profile in the mesh mode of this run, whose name starts with `prefix`.
    pub fn profile(prefix: &str) -> Self {
        if mode::is_ambient() { Self::ambient_profile(prefix) } else { Self::sidecar_profile(prefix) }
    }

    pub fn ambient_profile(prefix: &str) -> Self {
        mode::put_operator_in_ambient_mesh();
        let profile = Self::sidecar_profile(prefix);
        kubectl(&format!("label namespace {} istio-injection- istio.io/dataplane-mode=ambient", profile.name), "").ok();
        profile
    }

    pub fn sidecar_profile(prefix: &str) -> Self {
        let namespace = Self::named(prefix);
        run(command("make-profile").arg(&namespace.name), "").ok();
        namespace.with_default_account()
    }

    /// A namespace with no policy of its own, whose pods get a sidecar only if they ask.
    pub fn plain(prefix: &str) -> Self {
        let namespace = Self::named(prefix);
        kubectl(&format!("create namespace {}", namespace.name), "").ok();
        namespace.with_default_account()
    }

    /// Until the controller manager has made that account, a pod that needs it is refused.
    fn with_default_account(self) -> Self {
        wait_for(|| self.get("serviceaccount/default"));
        self
    }

    fn named(prefix: &str) -> Self {
        Self { name: format!("{prefix}-{}", random_word()) }
    }

    /// The user who owns the profile.
    pub fn owner(&self) -> String {
        format!("{}@example.com", self.name)
    }

    pub fn kubectl(&self, line: &str, input: &str) -> Out {
        kubectl(&format!("--namespace {} {line}", self.name), input)
    }

    #[track_caller]
    pub fn apply(&self, manifests: &str) {
        // Without the separator kubectl would take YAML in flow style for JSON.
        self.kubectl("apply -f -", &format!("---\n{manifests}")).ok();
    }

    /// Builds `base` for this namespace, under a RayAccess whose `spec` has these entries, and applies it unchanged.
    #[track_caller]
    pub fn deploy(&self, base: &str, spec: &str) -> Out {
        let out = manifests::build(base, &[&self.name], spec);
        self.apply(&out.stdout);
        out
    }

    /// An object, such as `rayjob/train`, or a list, such as `pods --selector a=b`.
    pub fn get(&self, what: &str) -> Result<Value, String> {
        kubectl::get(&format!("{what} --namespace {}", self.name))
    }

    /// Waits up to five minutes until the object has `value` at the JSON pointer, and gives the object.
    #[track_caller]
    pub fn wait_until(&self, what: &str, pointer: &str, value: impl Into<Value>) -> Value {
        let value = value.into();
        wait_up_to(300, || {
            let object = self.get(what)?;
            let reason = format!("{what} lacks {value} at {pointer}. Its status is {}", object["status"]);
            (object.pointer(pointer) == Some(&value)).then_some(object).ok_or(reason)
        })
    }

    /// Waits until exactly `count` pods with these labels are ready, not counting any that are being deleted.
    #[track_caller]
    pub fn ready_pods(&self, selector: &str, count: usize) -> Vec<Pod> {
        Pod::ready(&self.name, selector, count)
    }

    /// A pod to make calls from, with a sidecar unless its namespace is ambient. The account is made if it is missing.
    pub fn caller(&self, account: &str) -> Pod {
        self.start_caller(account, true)
    }

    /// It is outside the mesh in either mode.
    pub fn caller_without_sidecar(&self) -> Pod {
        self.start_caller("default", false)
    }

    fn start_caller(&self, account: &str, in_mesh: bool) -> Pod {
        let name = format!("caller-{}", random_word());
        let own = json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": account}});
        let mut pod = Pod::idle(&name, account, in_mesh);
        if in_mesh && !manifests::ambient_namespace(&self.name).is_empty() {
            pod["metadata"]["labels"] = json!({"app": name});
        }
        self.apply(&stream(&[own, pod]));
        self.ready_pods(&format!("app={name}"), 1).remove(0)
    }
}

impl Drop for Namespace {
    fn drop(&mut self) {
        if std::thread::panicking() {
            kubectl::report(&self.name);
        }
        if std::env::var_os("RAYGATE_KEEP").is_some() {
            return eprintln!("kept the namespace {}", self.name);
        }
        kubectl(&format!("delete namespace {} --wait=false", self.name), "");
        // Ray ignores the signal to end, and would use the processors through its whole grace period.
        self.kubectl("delete pods --all --grace-period=1 --wait=false", "");
    }
}

pub fn random_word() -> String {
    std::iter::repeat_with(fastrand::lowercase).take(5).collect()
}
