//! A change of policy leaves the connections between nodes alone, and closes those of a caller whose grant went.

use std::thread::ScopedJoinHandle;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde_json::{Value, json};

use crate::direct::run_job;
use crate::harness::kubectl::kubectl;
use crate::harness::mtls::mutual_tls;
use crate::harness::{Namespace, Pod, Ray, wait_for, workloads};
use crate::runtime::{as_editor, standing};
use crate::support::*;

const EXTRA_PORT: &str = "mesh: {extraPorts: [7100]}";
const A_MINUTE: Duration = Duration::from_secs(60);

/// Waits until `job`, which runs in `pod`, has opened its connections.
pub fn wait_until_held<T>(pod: &Pod, job: &ScopedJoinHandle<T>) {
    wait_for(|| {
        assert!(!job.is_finished(), "the job in {} ended early", pod.name);
        (pod.exec(&["test", "-e", "/tmp/held"], "").status == 0).then_some(()).ok_or("not all are open".into())
    });
}

/// A mesh-wide DENY for a third party. It goes with the namespace of `owner`.
pub fn deny_third_party(owner: &Namespace) {
    let uid = owner.get(&format!("namespace/{}", owner.name)).unwrap()["metadata"]["uid"].take();
    let owned = json!([{"apiVersion": "v1", "kind": "Namespace", "name": owner.name, "uid": uid}]);
    let policy = json!({
        "apiVersion": "security.istio.io/v1", "kind": "AuthorizationPolicy",
        "metadata": {"name": owner.name, "namespace": "istio-system", "ownerReferences": owned},
        "spec": {"action": "DENY", "rules": [{"from": [{"source": {"namespaces": ["third-party"]}}]}]},
    });
    kubectl("apply -f -", &policy.to_string()).ok();
}

/// Makes every sidecar of `namespace` ask the pod at `address` for the peers' server name on `port`, as any tenant can.
fn claim_to_be_a_peer(namespace: &Namespace, address: &String, port: u16, server_name: &Value) {
    let mut objects = mutual_tls("claim", &[address], [port]);
    objects[1]["spec"]["trafficPolicy"]["tls"]["sni"] = server_name.clone();
    namespace.apply(&stream(&objects));
}

/// `demo` is rendered, and its head has an account of its own. `later` is created at run time, with one account.
fn work_goes_on_and_a_removed_caller_is_out(cluster: &str, held: &[&str]) {
    let (profile, other) = (standing(EXTRA_PORT), Namespace::profile("other"));
    let account = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: head}}\n";
    let base = joined(&[account, &with(cluster, &[("/spec/headGroupSpec/template/spec/serviceAccountName", "head")])]);
    let grant = |role: &str, whom: &str| format!("{{role: {role}, {whom}}}");
    let deploy = |grants: &[&str], more: &str| {
        profile.deploy(&base, &format!("{EXTRA_PORT}, access: {{grants: [{}], {more}}}", grants.join(", ")))
    };
    let removed = grant("run", &format!("accounts: [{}/default-editor]", other.name));
    let first = deploy(&[&removed], "");
    as_editor(&profile, "create", &named(cluster, "later")).ok();
    other.apply("{apiVersion: networking.istio.io/v1, kind: Sidecar, metadata: {name: default}, spec: {egress: [{hosts: ['*/*']}]}}");
    let (caller, neighbour) = (other.caller("default-editor"), profile.caller("default-viewer"));
    let [demo, later] = ["demo", "later"].map(|name| Ray::ready(&profile, name, 1));
    let head = format!("demo-head-svc.{}.svc.cluster.local", profile.name);
    wait_for(|| caller.request(&format!("http://{head}:8265/api/version"), &[]).json());

    // Kubeflow's policy admits the account `head` to the other cluster, whose own chains would refuse it.
    let listen = "nohup python -c \"$0\" job 45678 >/dev/null 2>&1 &";
    for ray in [&demo, &later] {
        ray.worker().pod.exec(&["sh", "-c", listen, include_str!("jobs/echo.py")], "").ok();
        wait_for(|| demo.head.pod.request(&format!("http://{}:45678/", ray.worker().pod.ip), &[]).with_status(200));
    }

    let held: Vec<_> = held.iter().map(ToString::to_string).collect();
    std::thread::scope(|scope| {
        let jobs = [&demo, &later].map(|ray| scope.spawn(|| run_job(&ray.head.pod, "held.py", &held)));
        let revoked = scope.spawn(|| run_job(&caller, "revoked.py", std::slice::from_ref(&head)));
        let stop = StopOnDrop(vec![&demo.head.pod, &later.head.pod]);
        wait_until_held(&caller, &revoked);
        stop.0.iter().zip(&jobs).for_each(|(pod, job)| wait_until_held(pod, job));

        let since = SystemTime::now();
        let (viewer, runner) = (grant("view", "users: [ana@example.com]"), grant("run", "accounts: [tools/ci]"));
        deploy(&[&viewer], "");
        deploy(&[&viewer, &runner], "");
        // These two change the listener itself, and not only its filter chains.
        deploy(&[&viewer, &runner], "metricsFrom: [monitoring/prometheus]");
        profile.apply("{apiVersion: security.istio.io/v1, kind: PeerAuthentication, metadata: {name: strict}, spec: {mtls: {mode: STRICT}}}");
        deny_third_party(&profile);
        let last = SystemTime::now();

        std::thread::sleep((since + A_MINUTE).duration_since(SystemTime::now()).unwrap_or_default());
        caller.exec(&["touch", "/tmp/late"], "").ok();
        let ended = revoked.join().unwrap();
        for kind in ["websocket", "client"] {
            let after = ended[kind].as_f64().unwrap() - since.duration_since(UNIX_EPOCH).unwrap().as_secs_f64();
            println!("the removed caller's {kind} ended after {after:.0} s");
            assert!((-2.0..60.0).contains(&after), "{kind} ended {after} s after the change");
        }
        std::thread::sleep((last + A_MINUTE).duration_since(SystemTime::now()).unwrap_or_default());
        drop(stop);
        for job in jobs {
            assert_eq!(job.join().unwrap(), json!({"call": true, "gcs": true}));
        }
    });

    if crate::harness::mode::is_ambient() {
        return;
    }
    // The chains admit the cluster's own accounts, and neither their namesake elsewhere nor another of the profile.
    let of_later = profile.get("destinationrule/runtime-peers-inbound").unwrap();
    let editor = profile.caller("default-editor");
    for (ray, rule) in [(&demo, first.get("DestinationRule", "demo-peers-inbound")), (&later, of_later)] {
        let (address, server_name) = (&ray.worker().pod.ip, &rule["spec"]["trafficPolicy"]["tls"]["sni"]);
        [&profile, &other].into_iter().for_each(|it| claim_to_be_a_peer(it, address, 45678, server_name));
        let call = |pod: &Pod| pod.request(&format!("http://{address}:45678/"), &[]);
        wait_for(|| call(&editor).with_status(200));
        for outsider in [&neighbour, &caller] {
            let denied = || denied_by_chains(&ray.worker().pod);
            let before = denied();
            wait_for(|| {
                assert_eq!(call(outsider).status, 0, "from {}", outsider.namespace);
                (denied() > before).then_some(()).ok_or("the call did not come by the peers' chain".into())
            });
        }
    }
}

/// How many connections the pod's chains for its peers have refused, by its sidecar's log.
fn denied_by_chains(pod: &Pod) -> usize {
    pod.request("http://localhost:15000/logging?rbac=debug", &["-XPOST"]).with_status(200).unwrap();
    let log = kubectl(&format!("logs --namespace {} {} --container istio-proxy", pod.namespace, pod.name), "").stdout;
    log.matches("enforced denied, matched policy none").count()
}

/// Ends the jobs in these pods, also after a failed assertion.
pub struct StopOnDrop<'p>(pub Vec<&'p Pod>);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.iter().for_each(|pod| drop(pod.exec(&["touch", "/tmp/stop"], "")));
    }
}

#[test]
#[ignore = "needs the test cluster: run .ci/e2e"]
fn connections_between_nodes_stay_and_those_of_a_removed_caller_end() {
    work_goes_on_and_a_removed_caller_is_out(&workloads::cluster(), &["0", "7100"]);
}

mod experiments {
    use super::*;

    #[test]
    #[ignore = "needs the test cluster and PyTorch: run .ci/experiments gloo"]
    fn gloo_goes_on_through_changes_of_policy() {
        let cluster =
            with(&workloads::cluster_with_pytorch(), &[("/spec/headGroupSpec/rayStartParams/num-cpus", "'0'")]);
        work_goes_on_and_a_removed_caller_is_out(&cluster, &["gloo", "0", "7100"]);
    }
}
